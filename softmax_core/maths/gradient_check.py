"""Compares an objective's analytic gradient with central differences."""

from dataclasses import dataclass

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.objective import Differentiable, Objective

MOST_PARAMETERS = (
    100  # Each costs two passes over the data; beyond this, a seeded choice stands in.
)


@dataclass(frozen=True)
class GradientCheck:
    analytic: Floats
    numeric: Floats

    @property
    def error(self) -> float:
        size = np.linalg.norm(self.analytic + self.numeric)
        return float(np.linalg.norm(self.analytic - self.numeric) / size) if size else 0.0


def compare_gradients(objective: Differentiable, step: float = 1e-5) -> GradientCheck:
    """At a random point: at zero, the penalty's gradient would vanish and go unchecked."""
    rng, params = np.random.default_rng(0), objective.start()
    unit = np.ones_like(params)  # per parameter: a change that moves the scores by about 1
    if isinstance(objective, Objective):
        unit[:, :-1] /= np.maximum(1, np.abs(objective.X[:1000]).max(axis=0))
        unit *= objective.free
    params = params + unit * rng.normal(size=params.shape) / objective.X.shape[1] ** 0.5
    chosen = rng.permutation(np.flatnonzero(unit))[:MOST_PARAMETERS]

    def central_difference(index: int) -> float:
        nudge = np.zeros_like(params)
        nudge.flat[index] = h = step * unit.flat[index]
        rise = objective.at(params + nudge).loss - objective.at(params - nudge).loss
        return float(rise / (2 * h))

    numeric = np.array([central_difference(index) for index in chosen])
    return GradientCheck(objective.at(params).gradient.ravel()[chosen], numeric)
