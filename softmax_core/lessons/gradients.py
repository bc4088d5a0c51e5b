"""Gradient descent, and the gradient check, on a few digits."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.data.mnist import mnist
from softmax_core.maths.gradient_check import GradientCheck, compare_gradients
from softmax_core.maths.objective import Objective, Point
from softmax_core.solvers.driver import Method, minimise

RATES = {"too small": 0.02, "about right": 0.5, "too large": 30.0}
RATE_DIGITS, CHECK_DIGITS = 1000, 20
PASS_BELOW = 1e-7
CHECK_STEPS = tuple(10.0**power for power in range(-12, 1))


def _digits(count: int) -> Objective:
    return Objective(mnist().features("pixels")[:count], mnist().labels[:count], 10, lam=0)


def _descent(objective: Objective, rate: float, steps: int) -> list[Point]:
    path: list[Point] = []
    minimise(objective, Method("gd", steps, learning_rate=rate), lambda _, at: path.append(at))
    return path


@cache
def one_digit_steps() -> list[Point]:
    """Gradient descent on the first training digit alone, where the gradient is just (p − y) x."""
    return _descent(_digits(1), 0.01, 10)


@cache
def losses_by_rate() -> dict[str, list[float]]:
    paths = {name: _descent(_digits(RATE_DIGITS), rate, 30) for name, rate in RATES.items()}
    return {name: [point.loss for point in path] for name, path in paths.items()}


@dataclass(frozen=True)
class BuggyObjective(Objective):
    def at(self, params: Floats, known_scores: Floats | None = None) -> Point:
        """The bug: the summed gradient is divided by n features, and not by m examples."""
        point, (m, n) = super().at(params), self.X.shape
        return replace(point, gradient=point.gradient * m / n)


@cache
def gradient_check(step: float, buggy: bool) -> GradientCheck:
    digits = _digits(CHECK_DIGITS)
    kind = BuggyObjective if buggy else Objective
    return compare_gradients(kind(np.asarray(digits.X, float), digits.y, 10, lam=0), step)
