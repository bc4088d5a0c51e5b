"""A model with only two weights, so that all of J can be seen, and three ways down it.

It has two classes and two features. The second class is pinned at zero, and there is no intercept.
"""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.softmax import cost_and_gradient
from softmax_core.pictures.plane import GRID
from softmax_core.solvers.textbook import SCIPY_METHODS

STEPS, LAM = 40, 0.03
ARRIVED = 1e-3  # above the lowest J

# Features that mostly agree with each other make a long, narrow valley.
_rng = np.random.default_rng(3)
X = _rng.normal(size=(80, 2)) @ np.array([[0.8, 1.2], [0.5, -0.33]])
y = (_rng.logistic(size=80) > X @ np.array([2.2, -1.5])).astype(int)


def loss_and_slope(w: Floats) -> tuple[float, Floats]:
    """J and its gradient, for the two weights of the first class."""
    W, b = np.array([w, [0, 0]]), np.zeros(2)
    J, dW, _ = cost_and_gradient(W, b, X, y, LAM)
    return J, dW[0]


def gradient_descent(w: Floats, learning_rate: float, steps: int) -> list[Floats]:
    """Every place on the way, from the start."""
    path = [w]
    for _ in range(steps):
        _, slope = loss_and_slope(w)
        w = w - learning_rate * slope
        path.append(w)
    return path


def _scipy_path(w: Floats, solver: str) -> list[Floats]:
    from scipy.optimize import minimize  # slow to import

    path = [w]
    arguments: dict[str, Any] = {
        "method": SCIPY_METHODS[solver]["method"],
        "callback": lambda place: path.append(place.copy()),
        "options": {"maxiter": STEPS},
    }
    minimize(loss_and_slope, w, jac=True, tol=1e-7, **arguments)
    return path


def heights(places: Floats) -> Floats:
    """J at each row of `places`, all at once."""
    leads = places @ X.T * (1 - 2 * y)  # of the true class over the other
    return np.asarray(np.logaddexp(0, -leads).mean(axis=1) + LAM / 2 * (places**2).sum(axis=1))


@cache
def surface() -> Floats:
    return heights(GRID)


@cache
def bottom() -> Floats:
    return _scipy_path(np.zeros(2), "lbfgs")[-1]


def above_bottom(path: Floats) -> Floats:
    return np.asarray(heights(path) - loss_and_slope(bottom())[0])


@lru_cache(maxsize=256)
def walk(start: tuple[float, float], solver: str, learning_rate: float = 0) -> Floats:
    w = np.array(start)
    is_plain = solver == "gd"
    return np.array(
        gradient_descent(w, learning_rate, STEPS) if is_plain else _scipy_path(w, solver)
    )


def arrival(path: Floats) -> int | None:
    """The step from which the path stays at the bottom, if it does."""
    away = np.flatnonzero(above_bottom(path) > ARRIVED)
    step = int(away[-1]) + 1 if len(away) else 0
    return step if step < len(path) else None
