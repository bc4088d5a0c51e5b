"""Runs any solver, and names how it ended."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.objective import Differentiable, Objective, Point
from softmax_core.maths.parallel import single_threaded_blas
from softmax_core.solvers.auto.newton import newton
from softmax_core.solvers.judge import NOISE, Judge
from softmax_core.solvers.minibatch import adam
from softmax_core.solvers.textbook import gradient_descent, scipy_method

Solver = Literal["auto", "lbfgs", "cg", "gd", "adam"]
Outcome = Literal["converged", "reached its iterations", "stopped", "diverged"]

SOFTMAX_SOLVERS: tuple[Solver, ...] = ("lbfgs", "cg", "gd", "auto")
DEFAULT_TOL = 1e-4
RUNAWAY_LOSS = 1e12
DIVERGED = "The fit diverged, with steps so long that J rose: lower the learning rate."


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
    advice: str | None = None  # one sentence for a student, if the fit ended badly


class _Ended(Exception):
    pass


def minimise(
    objective: Differentiable,
    method: Method,
    on_iteration: Callable[[int, Point], object] = lambda iteration, point: None,
    start: Floats | None = None,
) -> Fit:
    """Minimises J. "Converged" means that J is proved within `tol` (relative) of its minimum.

    `on_iteration` sees the start, as iteration 0, and every finite iterate. It may block, to pause.
    """
    judge = (
        Judge(objective, method.tol, wary=method.solver != "auto")
        if isinstance(objective, Objective)
        else None
    )
    losses: list[float] = []
    last: Point

    def report(point: Point) -> None:
        nonlocal last
        if not (point.loss < RUNAWAY_LOSS and np.isfinite(point.gradient).all()):
            raise _Ended("diverged")
        last = point
        on_iteration(len(losses), point)
        losses.append(point.loss)
        if judge and judge.quick_proof(point):
            raise _Ended("converged")
        if len(losses) > method.max_iter:
            raise _Ended("reached its iterations")

    def on_stall() -> None:
        if judge and judge.ends_at_stall(last):
            raise _Ended("stopped" if judge.separable else "converged")

    with single_threaded_blas(), np.errstate(all="ignore"):
        last = objective.at(objective.start() if start is None else start)
        outcome: Outcome = "stopped"
        try:
            report(last)
            _solve(objective, last, method, report, on_stall)
        except _Ended as ended:
            outcome = ended.args[0]
        advice = None
        if outcome == "diverged" or (outcome != "converged" and last.loss > losses[0] * NOISE):
            outcome, advice = "diverged", DIVERGED
        elif judge and outcome != "converged":
            advice = judge.advice(last, losses, stuck=outcome == "stopped")
            outcome = outcome if advice else "converged"
        return Fit(last, max(len(losses) - 1, 0), outcome, advice)


def _solve(
    objective: Differentiable,
    start: Point,
    method: Method,
    report: Callable[[Point], None],
    on_stall: Callable[[], None],
) -> None:
    if method.solver == "auto":
        assert isinstance(objective, Objective)
        newton(objective, start, method.tol, report, on_stall)
    elif method.solver == "gd":
        gradient_descent(objective, start, method.learning_rate, report)
    elif method.solver == "adam":
        adam(objective, start, method.learning_rate, method.max_iter, method.seed, report)
    else:
        scipy_method(objective, start, method.solver, report)
