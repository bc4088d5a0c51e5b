"""A cheap stand-in for the inverse Hessian, which lets conjugate gradients finish in few steps.

It ignores how classes pull on each other, leaving one n × n block per class. Within a block, only
the features whose curvature rivals λ are coupled; the rest need just their diagonal entry.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from softmax_core.arrays import Floats, Ints
from softmax_core.maths.parallel import parallel_map
from softmax_core.maths.products import outer_sum
from softmax_core.solvers.curvature import Curvature, importance_sample

COUPLED_ABOVE = 0.3  # times λ
ROWS_PER_COLUMN = 4  # of a block's own sample
MOST_BLOCK_VALUES = 16_000_000  # over all classes


def cholesky_factor(matrix: Floats) -> Floats:
    """Of a symmetric matrix that rounding, or duplicate features, may have left just singular."""
    limits, diagonal = np.finfo(matrix.dtype), matrix.diagonal().copy()
    jitter = 100 * limits.eps
    while True:
        np.fill_diagonal(matrix, np.where(diagonal > 0, diagonal * (1 + jitter), limits.max))
        upper, failed = get_lapack_funcs("potrf", (matrix,))(matrix.T, clean=False)
        if not failed or jitter > 1:
            return np.asarray(upper)
        jitter *= 100


def cholesky_solve(upper: Floats, vector: Floats) -> Floats:
    solve = get_blas_funcs("trsv", (upper,))
    return np.asarray(solve(upper, solve(upper, vector, trans=1)))


@dataclass(frozen=True)
class Preconditioner:
    reference: bool
    mass: Floats  # (K,): the curvature of each intercept
    means: Floats  # (K, n): where each class's curvature is centred
    diagonal: Floats  # (K, n)
    coupled: list[Ints]  # per class, the features worth a block
    factors: tuple[Floats, ...] = ()  # per class, its block's Cholesky factor, if built

    def solve(self, residual: Floats) -> Floats:
        """Roughly H⁻¹ · residual."""
        if self.reference:  # Moving the pinned class is moving all the others the opposite way.
            residual = np.vstack([residual[:-1], -residual.sum(axis=0)])
        by_b = residual[:, -1]
        by_W = residual[:, :-1] - by_b[:, None] * self.means
        W = by_W / self.diagonal
        for k, factor in enumerate(self.factors):
            if len(columns := self.coupled[k]):
                W[k, columns] = cholesky_solve(factor, by_W[k, columns])
        step = np.column_stack([W, by_b / self.mass - (W * self.means).sum(axis=1)])
        # A shift common to all classes changes no probability: remove it.
        step -= step[-1].copy() if self.reference else step.mean(axis=0)
        return step


def diagonal_preconditioner(curvature: Curvature) -> Preconditioner:
    """Undoes each feature's offset and scale, for the price of one Hessian product."""
    objective, weights = curvature.objective, curvature.class_weights

    def moments(rows: slice) -> Floats:
        X = curvature.X[rows]
        return np.stack([outer_sum(weights[rows], X), outer_sum(weights[rows], np.square(X))])

    first, second = np.sum(parallel_map(moments, curvature.chunks), axis=0)
    # The floors keep a class without doubtful rows from getting a boundless step.
    mass = weights.sum(axis=0)
    mass += 1e-6 * mass.max() + 1e-30
    means = first / mass[:, None] * objective.fit_intercept
    spread = np.maximum(second - first * means, 0) + 1e-6 * second.max(axis=0)
    # A weight that is idle now may be pulled later, so none gets far less than the usual damping.
    square_reach = np.square(objective.reach, dtype=float)
    usual = np.median(curvature.damping.mean(axis=0) / (square_reach + 1e-300)) * square_reach
    ridge = objective.lam + np.maximum(curvature.damping, usual / 10)
    reference = objective.parameterization == "reference"
    if reference:
        ridge[-1] = ridge[:-1].sum(axis=0)
    diagonal = spread + ridge
    diagonal[diagonal == 0] = np.inf  # a constant feature at λ = 0: leave its weights alone
    coupled = [np.flatnonzero(row) for row in spread > COUPLED_ABOVE * ridge]
    return Preconditioner(reference, mass, means, diagonal, coupled)


def block_cost(curvature: Curvature, plain: Preconditioner) -> float:
    """What `with_blocks` costs, in multiplications; infinite if the blocks would be too large."""
    widths = np.array([len(columns) for columns in plain.coupled], float)
    if (widths**2).sum() > MOST_BLOCK_VALUES:
        return np.inf
    rows = np.minimum(ROWS_PER_COLUMN * widths, len(curvature.X))
    gathering = 100 * rows * widths
    return float((widths**2 * (rows + widths) / 2 + gathering).sum())


def with_blocks(curvature: Curvature, plain: Preconditioner) -> Preconditioner:
    """Also undoes the correlations between features."""
    weights = curvature.class_weights

    def factor(k: int) -> Floats:
        columns = plain.coupled[k]
        rows, boost = importance_sample(weights[:, k], ROWS_PER_COLUMN * len(columns) + 100)
        X = curvature.X[rows].take(columns, axis=1)
        X -= plain.means[k, columns].astype(X.dtype)
        X *= np.sqrt(weights[rows, k] * boost).astype(X.dtype)[:, None]
        block = X.T @ X
        # The block's small sample misses rare features, which the diagonal has seen.
        ridge = curvature.objective.lam + curvature.damping[k, columns]
        np.fill_diagonal(block, np.maximum(block.diagonal() + ridge, plain.diagonal[k, columns]))
        return cholesky_factor(block)

    return replace(plain, factors=tuple(parallel_map(factor, range(len(plain.coupled)))))
