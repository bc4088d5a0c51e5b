"""Gradient descent, and SciPy's conjugate gradient and L-BFGS, with nothing added."""

from collections.abc import Callable
from typing import Any

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.objective import Differentiable, Point

# The driver decides when to stop, so SciPy's own rules are switched off.
NEVER = 10**9
SCIPY_METHODS: dict[str, dict[str, Any]] = {
    "cg": {"method": "CG", "options": {"maxiter": NEVER, "gtol": 0}},
    "lbfgs": {
        "method": "L-BFGS-B",
        "options": {"maxiter": NEVER, "maxfun": NEVER, "gtol": 0, "ftol": 0},
    },
}


def gradient_descent(
    objective: Differentiable, point: Point, learning_rate: float, report: Callable[[Point], None]
) -> None:
    while True:
        point = objective.at(point.params - learning_rate * point.gradient)
        report(point)


def scipy_method(
    objective: Differentiable, point: Point, name: str, report: Callable[[Point], None]
) -> None:
    """Iterates until the line search finds no lower J."""
    from scipy.optimize import minimize  # slow to import, and `auto` does without it

    best = reached = point

    def point_at(flat: Floats) -> Point:
        nonlocal point, best
        if not np.array_equal(flat, point.params.ravel()):
            point = objective.at(flat.reshape(point.params.shape).copy())
            best = point if point.loss < best.loss else best
        return point

    def loss_and_gradient(flat: Any) -> Any:
        return point_at(flat).loss, point.gradient.ravel()

    def on_iteration(flat: Any) -> None:
        nonlocal reached
        report(reached := point_at(flat))

    arguments: dict[str, Any] = {"jac": True, "callback": on_iteration, **SCIPY_METHODS[name]}
    while True:
        start = np.asarray(reached.params, np.float64).ravel()
        minimize(loss_and_gradient, start, **arguments)
        # On separable data the line search may give up after seeing a far lower J: restart there.
        if not best.loss < reached.loss * (1 - 1e-6):
            return
        report(reached := best)
