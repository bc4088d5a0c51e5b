"""Proofs that J is near its minimum, by duality.

Take any table Q of probabilities, one row per example, that predicts each class as often as it
occurs (which is what a free intercept demands). With P the model's own probabilities,

    J − J*  ≤  mean KL(Qᵢ ‖ Pᵢ)  +  ‖mean (Qᵢ − yᵢ) xᵢᵀ + λW‖² / 2λ.

Every such Q gives a true bound, so a poor choice can only fail to prove.
"""

import numpy as np
from scipy.special import xlog1py

from softmax_core.arrays import Floats
from softmax_core.maths.objective import Objective, Point
from softmax_core.maths.parallel import chunks, parallel_map
from softmax_core.maths.products import outer_sum
from softmax_core.maths.softmax import softmax
from softmax_core.solvers.auto.curvature import curvature_at
from softmax_core.solvers.auto.newton_step import NewtonStep, newton_step

ROWS_PER_CLASS = 300  # that are tilted at first: Q may equal P on all the others
ROUNDING = 1e-11  # of the size of a sum's terms
MOST_REFINEMENTS = 8


def proved_by_gradient(objective: Objective, point: Point, allowed: float) -> bool:
    """For λ > 0. Q is P, tilted just enough to get the classes' shares right."""
    strides = {1, max(1, len(objective.y) // (ROWS_PER_CLASS * objective.classes))}
    return any(_gap(objective, point, stride) <= allowed for stride in sorted(strides)[::-1])


def _gap(objective: Objective, point: Point, stride: int) -> float:
    gradient, divergence = point.gradient, 0.0
    if objective.fit_intercept:
        shares, p = objective.shares[::stride], softmax(point.scores[::stride])
        by_b = np.append(gradient[:-1, -1], -gradient[:-1, -1].sum())
        # Q can give nothing to a class that has no rows.
        absent = objective.class_shares == 0
        lost, base = p[:, absent].sum(axis=1), p
        if absent.any():
            base = np.where(absent, 0, p) / (1 - lost[:, None])
        weighted = shares[:, None] * base
        by_b_twice = np.diag(weighted.sum(axis=0)) - weighted.T @ base
        if not np.isfinite(by_b_twice).all():
            return np.inf
        tilt = np.linalg.lstsq(by_b_twice, shares @ (p - base) - by_b, rcond=1e-13)[0]
        q, divergences = _tilted(base, tilt)
        divergence = shares @ (divergences - np.log1p(-lost))
        moved = shares[:, None] * (q - p)
        if np.abs(by_b + moved.sum(axis=0)).max() > ROUNDING / 1000:
            return np.inf
        X = objective.X[::stride]
        sums = parallel_map(lambda rows: outer_sum(moved[rows], X[rows]), chunks(*X.shape))
        gradient = gradient + np.column_stack([sum(sums), moved.sum(axis=0)]) * objective.free
    return float(divergence + np.square(gradient[:, :-1]).sum() / (2 * objective.lam))


def proved_by_newton(objective: Objective, point: Point, allowed: float) -> bool:
    """For any λ, at a higher price. Q is where Newton's step would take P, were softmax linear.

    At λ = 0 the second term has to vanish, so the step is refined until only rounding is left.
    """
    curvature = curvature_at(objective, point, np.inf)
    curvature.damping.fill(0)
    direction, left = np.zeros_like(point.params), np.inf
    step = NewtonStep(direction, 0, work=1e10)
    for refinement in range(MOST_REFINEMENTS):
        divergence, gradient, rounding = _dual_terms(objective, point, curvature.p, direction)
        excess = np.square(np.maximum(np.abs(gradient) - rounding, 0))
        by_W = excess[:, :-1].sum()
        if not excess[:, -1].any() and 0 <= 2 * objective.lam * (allowed - divergence) >= by_W:
            return bool(divergence <= allowed)
        gradient[:, :-1] += objective.lam * direction[:, :-1]
        before, left = left, float(np.vdot(gradient, gradient))
        if not divergence <= allowed or (refinement > 1 and not left < before / 10):
            break
        step = newton_step(curvature, -gradient, 0, step, tightly=True)
        direction = direction + step.direction
    return False


def _dual_terms(
    objective: Objective, point: Point, p: Floats, direction: Floats
) -> tuple[float, Floats, Floats]:
    """The mean KL, J's centred gradient with Q in place of P, and the rounding error of that."""

    def chunk_sums(rows: slice) -> tuple[float, Floats, Floats]:
        shares = objective.shares[rows]
        X = np.column_stack([objective.X[rows], np.ones(len(shares))])
        X[:, :-1] -= objective.centre
        residual, divergences = _tilted(p[rows], X @ direction.T)
        true_class = np.arange(len(X)), objective.y[rows]
        residual[true_class] = 0
        residual[true_class] = -residual.sum(axis=1)  # q − 1, without its rounding
        residual *= shares[:, None]
        return float(shares @ divergences), residual.T @ X, np.abs(residual).T @ np.abs(X)

    sums = zip(*parallel_map(chunk_sums, objective.chunks), strict=True)
    divergence, gradient, size = (np.sum(parts, axis=0) for parts in sums)
    gradient[:, :-1] += objective.lam * point.params[:, :-1]
    return divergence, gradient * objective.free, ROUNDING * size


def _tilted(p: Floats, change: Floats) -> tuple[Floats, Floats]:
    """Q, as a change in the scores moves P to first order, and each row's KL(Q ‖ P)."""
    growth = np.maximum(change - (p * change).sum(axis=1, keepdims=True), -1)
    total = 1 + (p * growth).sum(axis=1, keepdims=True)  # 1, unless a probability was cut off at 0
    q = p * (1 + growth) / total
    return q, xlog1py(q, growth).sum(axis=1) - np.log(total[:, 0])
