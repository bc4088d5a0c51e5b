"""A labelled table: which column holds the classes, and which columns are worth learning from."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softmax_core.data.cells import as_text, folded
from softmax_core.data.sheets import (
    MOST_CELLS,
    MOST_COLUMNS,
    MOST_MEGABYTES,
    Sheet,
    counted,
    parse_sheet,
)
from softmax_core.files import Source, read_bytes

MOST_CLASSES = MOST_CATEGORIES = 100
LABEL_NAMES = ("label", "class", "target", "species", "outcome", "survived", "diagnosis", "y")
ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|index|no\.?|nr\.?|row|#))|.*[a-z]I[dD]")


@dataclass(frozen=True)
class Table:
    features: pd.DataFrame  # numbers as numbers and text as text, NaN where missing
    labels: NDArray[Any]  # integers if every class name is one, else text
    label: str  # the column that they came from
    notes: tuple[str, ...]  # what was skipped, dropped or left out


def read_table(
    source: Source, label: str | None = None, leave_out: Collection[str] | None = None
) -> Table:
    """Reads CSV, TSV or xlsx. By default the label is guessed, and ID-like columns left out."""
    return labelled(parse_sheet(read_bytes(source, MOST_MEGABYTES)), label, leave_out)


def labelled(sheet: Sheet, label: str | None, leave_out: Collection[str] | None) -> Table:
    cells, notes = sheet.cells, list(sheet.notes)
    if label is None:
        label = guess_label(cells)
        notes.append(f"Took “{label}” for the label.")
    label = _column(cells, label)
    ids = [name for name in id_like_columns(cells) if name != label]
    leave_out = ids if leave_out is None else [_column(cells, name) for name in leave_out]
    if ids := [name for name in ids if name in leave_out]:
        notes.append(f"Left out as ID-like: {_listed(ids)}.")
    names = as_text(cells[label])
    if not 2 <= names.nunique() <= MOST_CLASSES:
        raise ValueError(
            f"“{label}” has {counted(names.nunique(), 'different value')}, and a label needs 2 to "
            f"{MOST_CLASSES}. Choose another label column."
        )
    features = cells.drop(columns=list({label, *leave_out}))
    if names.isna().any():
        notes.append(f"Dropped {counted(int(names.isna().sum()), 'row')} without a label.")
        features, names = features[names.notna()].reset_index(drop=True), names.dropna()
    if lone := sorted(names.drop_duplicates(keep=False)):
        notes.append(f"Classes of a single row, which may be slips: {_listed(lone)}.")
    _check_size(features)
    if missing := int(features.isna().to_numpy().sum()):
        notes.append(
            f"{counted(missing, 'missing cell')}: a number becomes its column's training median, "
            "and text a category of its own."
        )
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) for name in names.unique())
    return Table(features, names.to_numpy(int if whole else object), label, tuple(notes))


def guess_label(cells: pd.DataFrame) -> str:
    """A column with a label's usual name; else text or whole numbers, best at an edge."""
    names = list(cells.columns)
    edges = [names[0], names[-1]] if len(names) == 785 else [names[-1], names[0]]
    named = [name for usual in LABEL_NAMES for name in names if folded(name) == usual]
    text = [name for name in names if cells[name].dtype == object]
    for name in [
        *named,
        *(name for name in edges if name in text),
        *edges,
        *text,
        *reversed(names),
    ]:
        values = cells[name].dropna()
        discrete = name in text or (values % 1 == 0).all()
        if discrete and 2 <= values.nunique() <= min(MOST_CLASSES, max(2, len(values) / 2)):
            return name
    raise ValueError(f"No column looks like a label, with 2 to {MOST_CLASSES} values that repeat.")


def id_like_columns(cells: pd.DataFrame) -> list[str]:
    """Columns that only tell rows apart. In a file sorted by class they give the answer away."""

    def is_id(name: str, values: pd.Series) -> bool:
        if values.dtype == object:
            return values.nunique() > min(MOST_CATEGORIES, max(5, 0.9 * values.count()))
        if not values.iloc[:50].dropna().is_unique or values.count() < 5:
            return False
        numbers = np.sort(values.dropna().to_numpy())
        steps = np.diff(numbers)
        counting = np.mean(steps == 1) > 0.9 and (len(numbers) > 100 or numbers[0] in (0, 1))
        return bool(
            steps.all() and (numbers % 1 == 0).all() and (counting or ID_NAME.fullmatch(name))
        )

    return [str(name) for name, values in cells.items() if is_id(str(name), values)]


def _column(cells: pd.DataFrame, name: str) -> str:
    for column in cells.columns:
        if folded(column) == folded(str(name)):
            return column
    raise ValueError(
        f"There is no column “{name}”. The columns are {_listed(list(cells.columns))}."
    )


def _listed(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:12]) + " and more" * (len(names) > 12)


def _check_size(features: pd.DataFrame) -> None:
    if features.columns.empty:
        raise ValueError("No columns are left to learn from.")
    categories = features.select_dtypes(exclude="number").nunique()
    width = features.shape[1] + int(categories.sum()) - len(categories)
    if len(categories) and (width > MOST_COLUMNS or width * len(features) > MOST_CELLS):
        raise ValueError(
            "With one feature for each text value, "
            f"this table is past the limits ({MOST_COLUMNS:,} "
            f"features, {MOST_CELLS:,} cells). Leave out “{categories.idxmax()}”."
        )
