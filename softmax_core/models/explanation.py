"""Why a softmax model answered as it did, for one input."""

from dataclasses import dataclass

from softmax_core.arrays import Floats
from softmax_core.maths.softmax import softmax
from softmax_core.models.model import Model


@dataclass(frozen=True)
class Explanation:
    parts: Floats  # (K, n): each feature times its weight
    intercepts: Floats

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


def explain(model: Model, x: Floats) -> Explanation:
    """`x` is one row of features."""
    return Explanation(model.W * x.astype(float), model.b)
