"""Solves H d = −∇J for Newton's direction d, by the cheapest means that is good enough."""

from dataclasses import dataclass

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.solvers.auto.blocks import block_cost, with_blocks
from softmax_core.solvers.auto.cholesky import cholesky_factor, cholesky_solve
from softmax_core.solvers.auto.curvature import Curvature
from softmax_core.solvers.auto.preconditioner import Preconditioner, diagonal_preconditioner
from softmax_core.solvers.auto.wild import with_wild

ROUGHLY, TIGHTLY = 0.06, 1e-4  # how far conjugate gradients shrink their squared residual
MOST_ROUGH_STEPS = 40  # A fit that needs more is zigzagging, which tight solves cure.
EAGERNESS = 2  # how many times cheaper a multiplication is in building blocks than in a step
KEEP, WARY_KEEP = 3, 1.5  # times their cost: stale blocks still do most of the good of fresh ones
MOST_CG_STEPS = 200
STEP_OVERHEAD = 1e7  # Python's share of a step, in multiplications
MOST_EXACT = 3200  # weights, for H to be written out


@dataclass(frozen=True)
class NewtonStep:
    direction: Floats  # for features measured from the objective's centre
    gain: float  # the fall in J that the quadratic model predicts
    work: float  # multiplications spent since blocks were last built
    preconditioner: Preconditioner | None = None
    number: int = 0
    spent: float = 0  # on conjugate gradients, in the whole fit


def newton_step(
    curvature: Curvature,
    downhill: Floats,
    enough: float,
    last: NewtonStep,
    tightly: bool = False,
) -> NewtonStep:
    """Rent or buy: pay for a better solve once the steps taken without it have cost as much.

    `downhill` is −∇J, centred. A gap of `enough` would end the fit.
    """
    objective = curvature.objective
    step_cost = 3 * curvature.X.size * objective.classes + STEP_OVERHEAD
    work, number, spent = last.work, last.number + 1, last.spent

    size = downhill.size
    if size <= MOST_EXACT and (len(curvature.X) + size) * size**2 / 2 < spent + 2 * step_cost:
        direction = _solve_exactly(curvature, downhill)
        return NewtonStep(
            direction, float((downhill * direction).sum()) / 2, work, None, number, spent
        )

    preconditioner, wary = last.preconditioner, curvature.leverage is not None
    if (
        not preconditioner
        or not preconditioner.blocks
        or work > (WARY_KEEP if wary else KEEP) * block_cost(curvature, preconditioner)
    ):
        preconditioner = diagonal_preconditioner(curvature)
        if EAGERNESS * (work + 3 * step_cost) > block_cost(curvature, preconditioner):
            preconditioner, work = with_blocks(curvature, preconditioner), 0.0
    if tightly or wary:
        preconditioner = with_wild(curvature, preconditioner)
    # Wild cells' rows swamp the residual, so a rough solve would see nothing else.
    tightly = tightly or number > MOST_ROUGH_STEPS or preconditioner.wild is not None
    shrink = TIGHTLY if tightly else ROUGHLY
    direction, gain, steps = _conjugate_gradients(
        curvature, preconditioner, downhill, enough, shrink
    )
    cost = steps * step_cost
    return NewtonStep(direction, gain, work + cost, preconditioner, number, spent + cost)


def _solve_exactly(curvature: Curvature, downhill: Floats) -> Floats:
    free = np.flatnonzero(curvature.objective.free)
    H = curvature.matrix()[np.ix_(free, free)]
    # With dependent features, the gradient's rounding would otherwise buy a boundless step.
    np.fill_diagonal(H, H.diagonal() * (1 + float(np.finfo(curvature.X.dtype).eps)))
    direction = np.zeros_like(downhill)
    direction.flat[free] = cholesky_solve(cholesky_factor(H), downhill.ravel()[free])
    if curvature.objective.parameterization == "full":
        direction -= direction.mean(axis=0)
    return direction


def _conjugate_gradients(
    curvature: Curvature,
    preconditioner: Preconditioner,
    downhill: Floats,
    enough: float,
    shrink: float,
) -> tuple[Floats, float, int]:
    """The direction, its predicted gain, and the steps that it took."""
    objective, residual = curvature.objective, downhill.copy()
    search = preconditioner.solve(residual) * objective.free
    size = first_size = float((residual * search).sum())
    direction, gain, steps = np.zeros_like(search), 0.0, 0
    while (steps := steps + 1) < MOST_CG_STEPS:
        bend = curvature.times(search)
        along = float((search * bend).sum())
        if not (along > 0 and size > 0):
            break
        direction += size / along * search
        residual -= size / along * bend
        gain += size / along * size / 2
        guess = preconditioner.solve(residual) * objective.free
        size, last_size = float((residual * guess).sum()), size
        if size <= first_size * shrink:
            break
        if np.square(residual[:, :-1]).sum() < objective.lam * enough / 4:
            break
        search = guess + size / last_size * search
    return direction, gain, steps
