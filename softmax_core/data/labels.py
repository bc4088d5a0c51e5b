"""Which column holds the classes, and whether another gives them away."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from softmax_core.data.cells import folded
from softmax_core.data.columns import FEW_NUMBERS, Column
from softmax_core.data.limits import MOST_CLASSES
from softmax_core.data.pixels import PIXEL_NAME, is_grey, pixel_columns
from softmax_core.data.wording import listed

if TYPE_CHECKING:
    import pandas as pd

SURE_NAMES = ("label", "class", "target", "标签")
LABEL_NAMES = (*SURE_NAMES, "species", "outcome", "survived", "diagnosis", "类别", "labels", "y")
FEW_FRACTIONS = 5  # So few may be grades or versions.


def guess_label(columns: list[Column]) -> list[Column]:
    """The label, followed by the columns that would do as well."""
    by_name = {folded(column.name): column for column in columns}
    if "x" in by_name:
        by_name.pop("y", None)  # a coordinate, as likely as not
    named = {name: by_name[name] for name in LABEL_NAMES if name in by_name}
    if fitting := [c for name, c in named.items() if name in SURE_NAMES or _fitness(c)]:
        return fitting
    pixels = set(found) if all(map(is_grey, found := pixel_columns(columns))) else set()
    others = [c for c in reversed(columns) if c not in pixels and not PIXEL_NAME.fullmatch(c.name)]
    fitness = [_fitness(column) for column in others]
    if not any(fitness):
        raise ValueError(
            "This file has pixels but no labels. To label it, give it to a model to predict."
            if len(others) < len(columns)
            else f"No column looks like a label, with 2 to {MOST_CLASSES} values that repeat."
        )
    best = max(fitness)
    candidates = [column for column, fit in zip(others, fitness, strict=True) if fit == best]
    if group := _one_hot_group(candidates):
        raise ValueError(
            f"Which is the label? In each row just one of {listed(group)} is set. If those are "
            "the classes, put them in one column. If not, choose the label column."
        )
    further_right = zip(others[: fitness.index(best)], fitness, strict=False)
    return candidates + [column for column, fit in further_right if fit]


def _fitness(column: Column) -> int:
    """2 for what is typical of a label, 1 for what could be one at a pinch, and otherwise 0."""
    numbers = column.distinct_numbers
    if len(numbers) > (MOST_CLASSES if column.is_text or column.is_whole else FEW_FRACTIONS):
        return 0
    names = [name for name in column.classes() if name]
    rows, classes = len(names), len(set(names))
    if not 2 <= classes <= min(MOST_CLASSES, max(2, rows / 2)):
        return 0
    are_codes = set(np.diff(numbers)) == {1} and (numbers[0] in (0, 1) or classes <= FEW_NUMBERS)
    is_filled = rows > len(column.codes) / 2  # unlike a column of remarks
    return 1 + (is_filled and (column.is_text or are_codes or classes**2 <= rows))


def _one_hot_group(candidates: list[Column]) -> list[str]:
    """The first few, if they are one label spread over a column for each class."""
    ones = np.zeros(len(candidates[0].codes))
    for count, column in enumerate(candidates, 1):
        names = np.char.lower(column.classes().astype(str))
        if set(names) not in ({"0", "1"}, {"false", "true"}):
            break
        ones += np.isin(names, ("1", "true"))
        if (ones == 1).all():
            return [column.name for column in reversed(candidates[:count])]
    return []


def telltales(features: pd.DataFrame, labels: NDArray[Any]) -> list[str]:
    """The columns that, each on its own, put every row in its class."""
    classes, codes = np.unique(labels, return_inverse=True)

    def tells(cells: pd.Series) -> bool:
        if cells.isna().mean() > 0.5 or len(cells) < 2 * len(classes):
            return False
        if cells.dtype == object:
            per_value = cells.groupby(codes).unique().explode().dropna()
            return bool(per_value.is_unique and len(classes) <= len(per_value) <= len(cells) / 2)
        low, high = np.full(len(classes), np.inf), np.full(len(classes), -np.inf)
        np.fmin.at(low, codes, cells.to_numpy(float))
        np.fmax.at(high, codes, cells.to_numpy(float))
        order = np.argsort(low)
        return bool(np.isfinite(low).all() and (high[order][:-1] < low[order][1:]).all())

    return [str(name) for name, cells in features.items() if tells(cells)]
