"""Made-up points in the plane, where a model's regions can be seen."""

from collections.abc import Callable
from functools import cache

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.pictures.plane import EXTENT

COUNT = 60


def _around(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _clouds(classes: int, spread: float, y: Ints, rng: np.random.Generator) -> Floats:
    return np.asarray(rng.normal(_around(2.3, 2 * np.pi * y / classes + 0.5), spread))


def _rings(y: Ints, rng: np.random.Generator) -> Floats:
    angle = np.linspace(0, 2 * np.pi, len(y), endpoint=False) + rng.normal(0, 0.08, len(y))
    return _around(0.8 + 1.3 * y + rng.normal(0, 0.15, len(y)), angle)


# By name: how many classes, and where points with those labels lie.
POINT_SETS: dict[str, tuple[int, Callable[[Ints, np.random.Generator], Floats]]] = {
    "Three clouds": (3, lambda y, rng: _clouds(3, 0.7, y, rng)),
    "Five clouds": (5, lambda y, rng: _clouds(5, 0.5, y, rng)),
    "Overlapping": (3, lambda y, rng: _clouds(3, 1.8, y, rng) * 0.65),
    "Rings": (3, _rings),
}


@cache
def points(name: str) -> tuple[Floats, Ints]:
    classes, draw = POINT_SETS[name]
    y = np.arange(COUNT) % classes
    return draw(y, np.random.default_rng(1)).clip(0.2 - EXTENT, EXTENT - 0.2).round(2), y


def poor_weights(classes: int) -> Floats:
    """Arrows that miss their clouds, so that there is something to mend."""
    return _around(1.2, 2 * np.pi * (np.arange(classes) + 0.45) / classes + 0.5).round(2)
