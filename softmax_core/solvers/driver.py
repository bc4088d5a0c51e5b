"""Runs any solver, and names how it ended."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.objective import Differentiable, Objective, Point
from softmax_core.maths.parallel import single_threaded_blas
from softmax_core.solvers.minibatch import adam
from softmax_core.solvers.newton import newton, predicted_gap
from softmax_core.solvers.textbook import gradient_descent, scipy_method

Solver = Literal["auto", "lbfgs", "cg", "gd", "adam"]
Outcome = Literal["converged", "reached its iterations", "stopped", "diverged"]

SOFTMAX_SOLVERS: tuple[Solver, ...] = ("lbfgs", "cg", "gd", "auto")
DEFAULT_TOL = 1e-4
RUNAWAY_LOSS = 1e12
MARGIN = 0.01  # of the tolerance, for a gap that is predicted and not bounded


@dataclass(frozen=True)
class Method:
    solver: Solver = "auto"
    max_iter: int = 100
    tol: float = DEFAULT_TOL
    learning_rate: float = 0.5
    seed: int = 0


@dataclass(frozen=True)
class Fit:
    point: Point
    iterations: int
    outcome: Outcome


class _Ended(Exception):
    pass


def minimise(
    objective: Differentiable,
    method: Method,
    on_iteration: Callable[[int, Point], object] = lambda iteration, point: None,
    start: Floats | None = None,
) -> Fit:
    """Minimises J. "Converged" means that J is within `tol` (relative) of its minimum.

    `on_iteration` sees the start, as iteration 0, and every finite iterate. It may block, to pause.
    """
    convex = objective if isinstance(objective, Objective) else None
    iterations = -1
    last: Point

    def report(point: Point) -> None:
        nonlocal iterations, last
        if not (point.loss < RUNAWAY_LOSS and np.isfinite(point.gradient).all()):
            raise _Ended("diverged")
        iterations, last = iterations + 1, point
        on_iteration(iterations, point)
        if convex:
            gap = convex.gap_bound(convex.centred(point.gradient), point.loss)
            if gap <= method.tol * (point.loss - gap):
                raise _Ended("converged")
        if iterations >= method.max_iter:
            raise _Ended("reached its iterations")

    with single_threaded_blas(), np.errstate(all="ignore"):
        last = objective.at(objective.start() if start is None else start)
        try:
            report(last)
            _solve(objective, last, method, report)
        except _Ended as ended:
            return Fit(last, max(iterations, 0), ended.args[0])
        # The solver is stuck. The bound is silent at λ = 0 and loose near it, so ask Newton.
        close = (
            convex and predicted_gap(convex, last, method.tol) <= MARGIN * method.tol * last.loss
        )
        return Fit(last, iterations, "converged" if close else "stopped")


def _solve(
    objective: Differentiable, start: Point, method: Method, report: Callable[[Point], None]
) -> None:
    if method.solver == "auto":
        assert isinstance(objective, Objective)
        newton(objective, start, method.tol, report)
    elif method.solver == "gd":
        gradient_descent(objective, start, method.learning_rate, report)
    elif method.solver == "adam":
        adam(objective, start, method.learning_rate, method.max_iter, method.seed, report)
    else:
        scipy_method(objective, start, method.solver, report)
