"""A model's answer for each line of a file, a block of lines at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.data.cells import joined
from softmax_core.data.encoding import TableEncoding
from softmax_core.data.layout import column_names
from softmax_core.data.unlabelled import Remarks, unlabelled_blocks
from softmax_core.digits.features import ImageFeatures
from softmax_core.files import Source

if TYPE_CHECKING:
    import pandas as pd

MOST_DOUBLES = 10_000_000  # More probabilities than this are kept in single precision.


def predict_file(
    source: Source,
    features: ImageFeatures | TableEncoding,
    class_names: tuple[str, ...],
    predict_proba: Callable[[Any], Floats],
) -> pd.DataFrame:
    """The row's number, the columns that the model does not read, its answer and probabilities."""
    import pandas as pd  # slow to import

    encoding = features if isinstance(features, TableEncoding) else None
    remarks, carried, answers, chances = Remarks(), [], [], []
    names, size = np.array([*class_names, ""], object), 0
    for block in unlabelled_blocks(source, encoding, remarks):
        p = np.full((len(block.answerable), len(class_names)), np.nan)
        if block.answerable.any():
            p[block.answerable] = predict_proba(block.inputs)
        answers.append(names[np.where(block.answerable, p.argmax(axis=1), -1)])
        size += p.size
        chances.append(p if size <= MOST_DOUBLES else p.astype(np.float32))
        carried.append(block.others)
    if not answers:
        raise ValueError("This file has a header but no rows.")

    p = np.concatenate(chances, dtype=chances[-1].dtype)
    frame = pd.DataFrame(p, columns=[f"p({name})" for name in class_names], copy=False)
    frame.insert(0, "prediction", np.concatenate(answers))
    frame.insert(0, "row" if encoding else "ImageId", np.arange(1, len(frame) + 1))
    for name in carried[0]:
        cells = joined([others[name] for others in carried]).to_pandas()
        if not encoding and name.casefold() in ("id", "imageid"):
            frame["ImageId"] = cells
        elif (cells != "").any():
            free_name = column_names([*frame.columns, name])[-1]
            frame.insert(frame.shape[1] - len(class_names) - 1, free_name, cells)
    frame.attrs["notes"] = remarks.sentences()
    return frame
