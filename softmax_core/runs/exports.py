"""A run's results as CSV, and a script that repeats it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from math import isnan
from typing import TYPE_CHECKING, Any

from softmax_core.data.built_in import BUILT_IN
from softmax_core.data.encoding import TableEncoding
from softmax_core.digits.features import feature_names
from softmax_core.models.model import Model
from softmax_core.runs.run import Run
from softmax_core.runs.settings import Settings, differences
from softmax_core.solvers.snapshot import FIGURES

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?[0-9.]+")


def _csv(rows: Iterable[Sequence[object]]) -> str:
    """A spreadsheet would run a name such as =1+1, so such names get its mark for plain text."""

    def plain(cell: object) -> object:
        is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(plain, row) for row in rows)
    return text.getvalue()


def history_csv(run: Run) -> str:
    names = (*FIGURES, "loss")
    return _csv(
        [names, *([getattr(snapshot, name) for name in names] for snapshot in run.snapshots)]
    )


def weights_csv(model: Model) -> str:
    if isinstance(model.features, TableEncoding):
        names = model.features.feature_names
    else:
        names = feature_names(model.features)
    rows = zip(model.class_names, model.b.tolist(), model.W.tolist(), strict=True)
    return _csv([["class", "intercept", *names], *([name, b, *W] for name, b, W in rows)])


def predictions_csv(predictions: pd.DataFrame) -> str:
    """From `Model.predict_file`. For images it takes Kaggle's form."""
    if predictions.columns[0] == "ImageId":
        return _csv([("ImageId", "Label"), *predictions[["ImageId", "prediction"]].to_numpy()])
    rows = (
        [("" if isnan(c) else round(c, 6)) if isinstance(c, float) else c for c in row]
        for row in predictions.itertuples(index=False, name=None)
    )
    return _csv(chain([list(predictions.columns)], rows))


def script(run: Run, reading: dict[str, Any]) -> str:
    """`reading` holds `read_dataset`'s arguments, for uploads. `ascii` keeps names inert."""
    settings = run.settings
    values = {name: getattr(settings, name) for name in differences([settings, Settings()])}
    if run.outcome in (None, "stopped"):
        values["iterations"] = max(1, run.last.iteration)
    values.pop("data", None)
    if settings.data in BUILT_IN:
        module, reader, arguments = "built_in", "built_in", ascii(settings.data)
    else:
        module, reader = "uploads", "read_dataset"
        arguments = ", ".join(f"{name}={value!a}" for name, value in reading.items())
    return f'''"""Repeats a Softmax Lab run. Any data files are looked for in the current folder."""

from softmax_core.data.{module} import {reader}
from softmax_core.runs.settings import Settings
from softmax_core.runs.training import train

dataset = {reader}({arguments})
run = train(dataset, Settings({", ".join(f"{name}={value!a}" for name, value in values.items())}))
print(f"J = {{run.last.loss:.6f}}, test accuracy = {{run.test_accuracy:.2%}}")
'''
