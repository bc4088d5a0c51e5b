"""Why a softmax model answered as it did, for one input."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.digits.ink import Ink
from softmax_core.maths.softmax import softmax
from softmax_core.models.model import Model


@dataclass(frozen=True)
class Explanation:
    x: Floats
    W: Floats
    intercepts: Floats

    @cached_property
    def parts(self) -> Floats:
        """(K, n): each feature times its weight."""
        return np.asarray(self.W * self.x.astype(float))

    @property
    def scores(self) -> Floats:
        scores: Floats = self.parts.sum(axis=1) + self.intercepts
        return scores

    @property
    def probabilities(self) -> Floats:
        return softmax(self.scores)

    def evidence(self, winner: int, rival: int) -> tuple[Floats, float]:
        """Each feature's share of the winner's lead in score, and the intercepts' share."""
        return self.parts[winner] - self.parts[rival], float(
            self.intercepts[winner] - self.intercepts[rival]
        )


def explain(model: Model, one: Any) -> Explanation:
    """`one` holds one image or one table row. A pen's path counts as further features."""
    x, W = model.encode(one)[0], model.W
    if isinstance(one, Ink) and one.paths.any() and model.path_weights is not None:
        x, W = np.append(x, one.paths), np.hstack([W, model.path_weights[: len(W)]])
    return Explanation(x, W, model.b)
