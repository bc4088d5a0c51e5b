"""Made-up points in the plane, where a model's regions can be seen."""

from collections.abc import Callable
from functools import cache

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.maths.objective import Objective, Parameterization, Point
from softmax_core.maths.softmax import softmax
from softmax_core.maths.terms import class_scores
from softmax_core.solvers.driver import Method, minimise

EXTENT = 4  # Points lie within ±EXTENT.
RESOLUTION = 200


def _clouds(classes: int, spread: float, y: Ints, rng: np.random.Generator) -> Floats:
    angle = 2 * np.pi * y / classes + 0.5
    centres = 2.1 * np.column_stack([np.cos(angle), np.sin(angle)])
    return np.asarray(rng.normal(centres, spread))


def _rings(y: Ints, rng: np.random.Generator) -> Floats:
    angle, radius = rng.uniform(0, 2 * np.pi, len(y)), 0.6 + 1.3 * y + rng.normal(0, 0.2, len(y))
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


POINT_SETS: dict[str, tuple[int, Callable[[Ints, np.random.Generator], Floats]]] = {
    "Three clouds": (3, lambda y, rng: _clouds(3, 0.7, y, rng)),
    "Five clouds": (5, lambda y, rng: _clouds(5, 0.55, y, rng)),
    "Overlapping": (3, lambda y, rng: _clouds(3, 1.4, y, rng) * 0.7),
    "Rings": (3, _rings),
}


@cache
def points(name: str) -> tuple[Floats, Ints]:
    classes, draw = POINT_SETS[name]
    y = np.arange(150) % classes
    return draw(y, np.random.default_rng(1)).clip(0.1 - EXTENT, EXTENT - 0.1), y


@cache
def descent(name: str) -> list[Point]:
    """Every iterate of gradient descent from zero."""
    path: list[Point] = []
    objective = Objective(*points(name), POINT_SETS[name][0], lam=1e-3)
    minimise(objective, Method("gd", 40, tol=0, learning_rate=0.2), lambda _, at: path.append(at))
    return path


def optimum(name: str, lam: float, parameterization: Parameterization) -> Point:
    objective = Objective(*points(name), POINT_SETS[name][0], lam, parameterization)
    return minimise(objective, Method(tol=1e-12)).point


def probability_map(params: Floats) -> Floats:
    """(rows, columns, K), with the top row first."""
    axis = np.linspace(-EXTENT, EXTENT, RESOLUTION)
    grid = np.stack(np.meshgrid(axis, axis[::-1]), axis=-1).reshape(-1, 2)
    return softmax(class_scores(params[:, :-1], params[:, -1], grid)).reshape(
        RESOLUTION, RESOLUTION, -1
    )
