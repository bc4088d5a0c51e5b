"""`solver="auto"`: Newton's method, with H d = −∇J solved roughly by conjugate gradients.

Each iteration reads the whole training set once, for the true J and gradient. Everything else works
on a sample of the doubtful rows (`curvature.py`). `docs/solver.md` tells the story.
"""

from collections.abc import Callable
from dataclasses import replace

from softmax_core.maths.objective import Objective, Point
from softmax_core.solvers.curvature import curvature_at
from softmax_core.solvers.line_search import line_search
from softmax_core.solvers.newton_step import NewtonStep, newton_step

FIRST_SAMPLE = 4000
NOTHING_LEFT = 1e-3  # a predicted gain this far below the tolerance ends the fit
NO_LOSS = 1e-10  # at λ = 0 on separable data, J falls towards zero for ever


def newton(objective: Objective, point: Point, tol: float, report: Callable[[Point], None]) -> None:
    """Iterates until no step promises a gain."""
    # Far from the optimum a small sample steers well enough; near it, a few rows per parameter do.
    largest = max(len(objective.y) / 5, 2.5 * objective.free.size, FIRST_SAMPLE)
    sample_size = largest if point.params.any() else max(FIRST_SAMPLE, 2 * objective.X.shape[1])
    # A warm start is close already, where blocks are sure to pay.
    step = NewtonStep(point.params, 0, work=1e10) if point.params.any() else None
    while objective.lam > 0 or point.loss > NO_LOSS:
        sample_size = min(sample_size, largest)
        fresh = not (step and step.preconditioner) and sample_size == largest
        step = newton_step(curvature_at(objective, point, sample_size), point, tol, step)
        length, reached = line_search(objective, point, objective.uncentred(step.direction))
        fall = point.loss - reached.loss
        if fall > 0:
            report(point := reached)
        if not fall > 0 or max(step.gain, fall) < NOTHING_LEFT * tol * point.loss:
            if fresh:
                return
            step = replace(step, preconditioner=None)  # Stale blocks may be to blame.
        sample_size *= 2
        if length < 0.85 and sample_size > largest:  # It missed curvature that the whole set has.
            sample_size = largest = largest * 2


def predicted_gap(objective: Objective, point: Point, tol: float) -> float:
    """J − J* by Newton's quadratic model: undamped, and from every row that has any curvature."""
    curvature = curvature_at(objective, point, 100 * len(objective.y))
    return newton_step(replace(curvature, damping=0 * curvature.damping), point, tol, None).gain
