"""Points and weights that a hand can move, and gradient descent can take over."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.lessons import plane
from softmax_core.maths.softmax import cost_and_gradient


def with_distance(points: Floats) -> Floats:
    """A third feature beside x₁ and x₂: how far the point lies from the centre."""
    distance = np.sqrt(points[:, 0] ** 2 + points[:, 1] ** 2)
    return np.column_stack([points, distance])


def step_downhill(
    W: Floats, b: Floats, X: Floats, y: Ints, lam: float, learning_rate: float
) -> tuple[Floats, Floats]:
    """One step of gradient descent."""
    _, dW, db = cost_and_gradient(W, b, X, y, lam)
    return W - learning_rate * dW, b - learning_rate * db


@dataclass(frozen=True, eq=False)
class Board:
    points: Floats  # (m, 2)
    y: Ints
    params: Floats  # a row per class: w₁, w₂, the distance's weight if it is a feature, and b

    @property
    def W(self) -> Floats:
        return self.params[:, :-1]

    @property
    def b(self) -> Floats:
        return self.params[:, -1]

    @property
    def has_distance(self) -> bool:
        return bool(self.W.shape[1] == 3)

    def features(self, points: Floats) -> Floats:
        return with_distance(points) if self.has_distance else points

    def scores(self, points: Floats) -> Floats:
        return self.features(points) @ self.W.T + self.b

    def right(self) -> Floats:
        """1 for each point whose own class beats every other. A tie is no win."""
        scores = self.scores(self.points)
        own = scores[np.arange(len(self.y)), self.y]
        return np.asarray((scores >= own[:, None]).sum(axis=1) == 1, float)

    def losses(self) -> Floats:
        scores = self.scores(self.points)
        own = scores[np.arange(len(self.y)), self.y]
        return np.asarray(np.logaddexp.reduce(scores, axis=1) - own)

    def cost(self, lam: float) -> tuple[float, Floats]:
        """J, and its gradient in the shape of `params`. Without points there is neither."""
        if not len(self.y):
            return np.nan, np.zeros_like(self.params)
        J, dW, db = cost_and_gradient(self.W, self.b, self.features(self.points), self.y, lam)
        return J, np.column_stack([dW, db])

    def descended(self, lam: float, learning_rate: float, steps: int) -> Self:
        W, b, X = self.W, self.b, self.features(self.points)
        for _ in range(steps if len(X) else 0):
            W, b = step_downhill(W, b, X, self.y, lam, learning_rate)
        return replace(self, params=np.column_stack([W, b]))

    def using_distance(self, wanted: bool) -> Self:
        """A new feature starts with no weight."""
        if wanted == self.has_distance:
            return self
        params = np.insert(self.params, 2, 0, 1) if wanted else np.delete(self.params, 2, 1)
        return replace(self, params=params)

    def with_params(self, k: int, columns: int | slice, values: Floats | float) -> Self:
        params = self.params.copy()
        params[k, columns] = values
        return replace(self, params=params)

    def with_point(self, place: Floats, k: int) -> Self:
        return replace(self, points=np.vstack([self.points, place]), y=np.append(self.y, k))

    def with_point_at(self, i: int, place: Floats) -> Self:
        points = self.points.copy()
        points[i] = place
        return replace(self, points=points)

    def without(self, rows: int | slice) -> Self:
        return replace(self, points=np.delete(self.points, rows, 0), y=np.delete(self.y, rows))


def fresh_board(name: str) -> Board:
    classes, _ = plane.POINT_SETS[name]
    params = np.column_stack([plane.poor_weights(classes), np.zeros(classes)])
    return Board(*plane.points(name), params)
