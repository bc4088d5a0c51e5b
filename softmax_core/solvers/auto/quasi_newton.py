"""Preconditioned L-BFGS, for problems with too few rows per weight for sampling to save work."""

from collections import deque
from collections.abc import Callable

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.objective import Objective, Point
from softmax_core.maths.parallel import parallel_map
from softmax_core.maths.products import outer_sum
from softmax_core.maths.softmax import softmax
from softmax_core.solvers.auto.blocks import MOST_BLOCK_VALUES
from softmax_core.solvers.auto.leading import leading_directions, with_leading
from softmax_core.solvers.auto.line_search import line_search
from softmax_core.solvers.auto.preconditioner import Preconditioner

MEMORY = 8
FLAT = 0.6  # L-BFGS needs no exact line search.
REFRESH = (0, 1, 2, 4, 8, 16, 32)  # iterations after which the preconditioner is made anew
PATIENCE, PROGRESS = 6, 5  # So many iterations must shrink the squared gradient so many times.
SHORTEST = 0.01  # A shorter step means wild cells, which are for Newton's method.
MOST_ITERATIONS = 60


def quasi_newton(objective: Objective, point: Point, report: Callable[[Point], None]) -> Point:
    """Iterates for as long as progress is quick."""
    directions = leading_directions(objective)
    # Where Newton's method could not afford its blocks, it has less to offer.
    patience = PATIENCE * (
        3 if objective.classes * len(objective.centre) ** 2 > MOST_BLOCK_VALUES else 1
    )
    history: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
    gradient, sizes = objective.centred(point.gradient), [np.inf] * patience
    for iteration in range(MOST_ITERATIONS):
        if iteration in REFRESH:
            preconditioner = with_leading(directions, _diagonal(objective, point))
        direction = _direction(gradient, history, preconditioner) * objective.free
        length, reached = line_search(objective, point, objective.uncentred(direction), FLAT)
        if length < SHORTEST or not reached.loss < point.loss:
            break
        report(point := reached)
        before, gradient = gradient, objective.centred(point.gradient)
        history.append((length * direction, gradient - before))
        sizes.append(min(sizes[-1], float(np.vdot(gradient, gradient))))
        if sizes[-1] * PROGRESS > sizes[-1 - patience]:
            break
    return point


def _direction(
    gradient: Floats, history: deque[tuple[Floats, Floats]], preconditioner: Preconditioner
) -> Floats:
    """The two-loop recursion, over past steps and the changes in gradient that they made."""
    pull, amounts = -gradient, []
    for step, change in reversed(history):
        amounts.append(np.vdot(step, pull) / np.vdot(step, change))
        pull -= amounts[-1] * change
    direction = preconditioner.solve(pull)
    if history:
        step, change = history[-1]
        direction *= np.vdot(step, change) / np.vdot(change, preconditioner.solve(change))
    for step, change in history:
        direction += (amounts.pop() - np.vdot(change, direction) / np.vdot(step, change)) * step
    return direction


def _diagonal(objective: Objective, point: Point) -> Preconditioner:
    """Each class has its own mass and mean, but all share the features' variances."""

    def moments(rows: slice) -> Floats:
        p = softmax(point.scores[rows])
        weights = objective.shares[rows, None] * p * (1 - p)
        return np.column_stack([outer_sum(weights, objective.X[rows]), weights.sum(axis=0)])

    if point.params.any():
        sums = objective.centred(np.sum(parallel_map(moments, objective.chunks), axis=0))
    else:
        sums = np.zeros_like(point.params)
        sums[:, -1] = 1 / objective.classes
    mass = sums[:, -1] + 1e-6 * sums[:, -1].max() + 1e-30
    means = sums[:, :-1] / mass[:, None] * objective.fit_intercept
    ridge = np.full_like(means, objective.lam)
    reference = objective.parameterization == "reference"
    if reference:
        ridge[-1] = ridge[:-1].sum(axis=0)
    return Preconditioner(reference, mass, means, np.outer(mass, objective.variance) + ridge, ridge)
