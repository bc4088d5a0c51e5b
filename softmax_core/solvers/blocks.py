"""Adds the correlations between features to a diagonal preconditioner, one block per class."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.parallel import parallel_map
from softmax_core.maths.products import dot, outer_sum
from softmax_core.solvers.cholesky import cholesky_factor, cholesky_solve
from softmax_core.solvers.curvature import Curvature, importance_sample
from softmax_core.solvers.preconditioner import Preconditioner

ROWS_PER_COLUMN = 4  # of a block's own sample
MOST_BLOCK_VALUES = 16_000_000  # over all classes
LEADING = 48  # directions kept, where whole blocks would be too large


def _widths(plain: Preconditioner) -> Floats:
    return np.array([len(columns) for columns in plain.coupled], float)


def _too_wide(plain: Preconditioner) -> bool:
    return bool(np.square(_widths(plain)).sum() > MOST_BLOCK_VALUES)


def block_cost(curvature: Curvature, plain: Preconditioner) -> float:
    """What `with_blocks` costs, in multiplications."""
    if _too_wide(plain):
        return 3 * LEADING * (curvature.X.size + LEADING * curvature.p.size)
    widths = _widths(plain)
    rows = np.minimum(ROWS_PER_COLUMN * widths, len(curvature.X))
    gathering = 100 * rows * widths
    return float((widths**2 * (rows + widths) / 2 + gathering).sum())


def with_blocks(curvature: Curvature, plain: Preconditioner) -> Preconditioner:
    build = _leading_blocks if _too_wide(plain) else _whole_blocks
    return replace(plain, blocks=build(curvature, plain))


def _whole_blocks(curvature: Curvature, plain: Preconditioner) -> Callable[[Floats], Floats]:
    """Each from a sample of the rows that are doubtful for its own class."""
    weights, coupled = curvature.class_weights, plain.coupled

    def factor(k: int) -> Floats:
        columns = coupled[k]
        rows, boost = importance_sample(weights[:, k], ROWS_PER_COLUMN * len(columns) + 100)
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


def _leading_blocks(curvature: Curvature, plain: Preconditioner) -> Callable[[Floats], Floats]:
    """Blocks along the directions in which the features vary most, and the diagonal across them."""
    scale, weights = np.sqrt(plain.diagonal.mean(axis=0))[:, None], curvature.class_weights
    row_weights = weights.sum(axis=1, keepdims=True)

    def along(basis: Floats) -> Floats:
        return np.vstack(
            parallel_map(lambda rows: dot(curvature.X[rows], basis / scale), curvature.chunks)
        )

    # One step of the power method, from a few of the rows, finds those directions well enough.
    some_rows = curvature.X[np.linspace(0, len(curvature.X) - 1, LEADING).astype(int)]
    pulls = row_weights * along(some_rows.T / scale)
    sums = parallel_map(lambda rows: outer_sum(pulls[rows], curvature.X[rows]), curvature.chunks)
    basis = np.linalg.qr(np.sum(sums, axis=0).T / scale).Q
    reduced, means = along(basis), plain.means @ (basis / scale)

    def factor(k: int) -> Floats:
        X = (reduced - means[k]) * np.sqrt(weights[:, k : k + 1])
        ridge = plain.ridge[k] @ np.square(basis / scale)
        return cholesky_factor(X.T @ X + np.diag(ridge))

    factors = parallel_map(factor, range(len(means)))

    def solve(by_W: Floats) -> Floats:
        scaled = by_W / scale.T
        leading = scaled @ basis
        rest = (scaled - leading @ basis.T) * np.square(scale.T) / plain.diagonal
        solved = np.array(list(map(cholesky_solve, factors, leading)))
        return np.asarray((rest + (solved - rest @ basis) @ basis.T) / scale.T)

    return solve
