"""Newton's method, with H d = −∇J solved roughly by conjugate gradients.

Each iteration reads the whole training set once, for the true J and gradient. Everything else works
on a sample of the doubtful rows (`curvature.py`).
"""

from collections.abc import Callable
from dataclasses import replace

from softmax_core.maths.objective import Objective, Point
from softmax_core.solvers.auto.curvature import CHEAP_PRODUCT, curvature_at, unusualness
from softmax_core.solvers.auto.line_search import line_search
from softmax_core.solvers.auto.newton_step import NewtonStep, newton_step
from softmax_core.solvers.auto.quasi_newton import quasi_newton

FIRST_SAMPLE = 2500
ROWS_PER_WEIGHT = 2.5  # of the largest sample
STALLED = 1e-3  # of the tolerance: a smaller gain means the minimum, or a wild cell in the way
MOST_IDLE_STEPS = 3
RESURVEY = 3  # iterations between searches for unusual rows, which cost two passes
MOST_PASSES = 100  # After this much work at λ = 0, a gain within the tolerance ends the fit.
NO_LOSS = 1e-10  # at λ = 0 on separable data, J falls towards zero for ever


def newton(
    objective: Objective,
    point: Point,
    tol: float,
    report: Callable[[Point], None],
    on_stall: Callable[[], None],
) -> None:
    """Iterates until J falls no more. `report` and `on_stall` raise, if the fit may end sooner."""
    m, size, warm = len(objective.y), objective.free.size, point.params.any()
    if objective.lam and not warm and m < ROWS_PER_WEIGHT * size and m * size > CHEAP_PRODUCT:
        point = quasi_newton(objective, point, report)
    # Far from the optimum a small sample steers well enough; near it, a few rows per weight do.
    largest = max(m / 5, ROWS_PER_WEIGHT * size, FIRST_SAMPLE)
    sample_size = largest if point.params.any() else max(FIRST_SAMPLE, 2 * objective.X.shape[1])
    # A warm start is close already, where blocks are sure to pay.
    step = NewtonStep(point.params, 0, work=1e10 if point.params.any() else 0)
    budget = MOST_PASSES * (8 if objective.lam else 1) * max(3 * m * size, 1e9)
    unusual, wary, stalled, idle, lowest = None, False, False, 0, point.loss
    while idle < MOST_IDLE_STEPS and (objective.lam > 0 or point.loss > NO_LOSS):
        sample_size = min(sample_size, largest)
        if wary and (unusual is None or step.number % RESURVEY == 0 or len(objective.wild_columns)):
            unusual = unusualness(objective, point)
        curvature = curvature_at(objective, point, sample_size, unusual)
        step = newton_step(curvature, -objective.centred(point.gradient), tol * point.loss, step)
        # A wild cell's row makes J look curved until its error is gone, so go to the very bottom.
        flat = 0.1
        if stalled and len(objective.wild_columns):
            flat = 1e-3 if step.preconditioner else 1e-9
        length, point = line_search(objective, point, objective.uncentred(step.direction), flat)
        fall = lowest - point.loss
        if fall > 0:
            lowest, idle = point.loss, 0
            report(point)
        else:
            idle, step = idle + 1, replace(step, preconditioner=None)  # Stale blocks may be why.
        if stalled := max(step.gain, fall) < STALLED * tol * lowest:
            on_stall()
        if fall < tol * lowest and step.spent > budget:
            return
        sample_size *= 2
        missed = length < 0.85 and sample_size > largest  # curvature that the whole set has
        if missed and wary and length < 0.5:
            sample_size = largest = largest * 2
        if (missed or stalled or idle or length < 0.1) and m * size > CHEAP_PRODUCT:
            wary = True
