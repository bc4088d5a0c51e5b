"""Whether the data is at least partly separable, in which case J has no minimum at λ = 0."""

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.objective import Objective, Point, Rows


def is_separable(objective: Objective, point: Point) -> bool:
    """True is certain. False means only that neither the scores nor a single feature show it."""
    scores, rows = point.scores, np.arange(len(objective.y))
    if ((scores >= scores[rows, objective.y, None]).sum(axis=1) == 1).all():
        return True
    leads: Floats = scores - scores.mean(axis=1, keepdims=True)
    return _a_column_splits(objective, leads) or _a_column_splits(objective, objective.X)


def _a_column_splits(objective: Objective, table: Rows) -> bool:
    """Whether, in some column, no class has values on both sides of a threshold."""
    classes = (table[np.flatnonzero(objective.y == k)] for k in np.unique(objective.y))
    low, high = np.stack([(rows.min(axis=0), rows.max(axis=0)) for rows in classes], axis=1)
    if not objective.fit_intercept:  # The threshold has to be zero.
        low, high = np.minimum(low, 0), np.maximum(high, 0)
    order = np.lexsort((high, low), axis=0)
    low, high = np.take_along_axis(low, order, 0), np.take_along_axis(high, order, 0)
    below = np.maximum.accumulate(high)
    return bool(((below[:-1] <= low[1:]) & (low[0] < below[-1])).any())
