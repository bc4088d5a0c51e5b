"""Adds the correlations between features to a diagonal preconditioner, one block per class."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.parallel import parallel_map
from softmax_core.solvers.auto.cholesky import cholesky_factor, cholesky_solve
from softmax_core.solvers.auto.curvature import Curvature, importance_sample
from softmax_core.solvers.auto.leading import LEADING, leading_directions, with_leading
from softmax_core.solvers.auto.preconditioner import Preconditioner

ROWS_PER_COLUMN = 4  # of a block's own sample
MOST_BLOCK_VALUES = 16_000_000  # over all classes


def _widths(plain: Preconditioner) -> Floats:
    return np.array([len(columns) for columns in plain.coupled], float)


def _too_wide(plain: Preconditioner) -> bool:
    return bool(np.square(_widths(plain)).sum() > MOST_BLOCK_VALUES)


def block_cost(curvature: Curvature, plain: Preconditioner) -> float:
    """What `with_blocks` costs, in multiplications."""
    if _too_wide(plain):
        return 2 * LEADING * curvature.X.size
    widths = _widths(plain)
    rows = np.minimum(ROWS_PER_COLUMN * widths, len(curvature.X))
    gathering = 100 * rows * widths
    return float((widths**2 * (rows + widths) / 2 + gathering).sum())


def with_blocks(curvature: Curvature, plain: Preconditioner) -> Preconditioner:
    if _too_wide(plain):
        return with_leading(leading_directions(curvature.objective), plain)
    return replace(plain, blocks=_whole_blocks(curvature, plain))


def _whole_blocks(curvature: Curvature, plain: Preconditioner) -> Callable[[Floats], Floats]:
    """Each from a sample of the rows that are doubtful for its own class."""
    weights, coupled = curvature.class_weights, plain.coupled

    def factor(k: int) -> Floats:
        columns = coupled[k]
        importance = weights[:, k]
        if (lev := curvature.leverage) is not None:
            importance = importance / importance.sum() + lev[:, k] / lev[:, k].sum()
        rows, boost = importance_sample(importance, ROWS_PER_COLUMN * len(columns) + 100)
        X = curvature.X[rows].take(columns, axis=1)
        X -= plain.means[k, columns].astype(X.dtype)
        X *= np.sqrt(weights[rows, k] * boost).astype(X.dtype)[:, None]
        block = X.T @ X
        # The block's small sample misses rare features, which the diagonal has seen.
        own = block.diagonal() + curvature.objective.lam + curvature.damping[k, columns]
        np.fill_diagonal(block, np.maximum(own, plain.diagonal[k, columns]))
        return cholesky_factor(block)

    return partial(_solve_whole, plain, parallel_map(factor, range(len(coupled))))


def _solve_whole(plain: Preconditioner, factors: list[Floats], by_W: Floats) -> Floats:
    W = by_W / plain.diagonal
    for k, columns in enumerate(plain.coupled):
        if len(columns):
            W[k, columns] = cholesky_solve(factors[k], by_W[k, columns])
    return W
