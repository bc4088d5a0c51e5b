"""Decides when a proof of convergence is worth trying, and what to tell a student if none holds."""

from dataclasses import dataclass

import numpy as np

from softmax_core.maths.objective import Objective, Point
from softmax_core.solvers.certificate import proved_by_gradient, proved_by_newton
from softmax_core.solvers.separation import is_separable

NOISE = 1 + 1e-6  # A smaller rise in J may be rounding.
WITHIN_REACH = 1e4  # times the tolerance: a few more steps will satisfy the quick proof
SETTLED = 0.01  # of the tolerance: after a smaller fall in J, the costly proof is worth a try
SMALL = 100_000  # rows times weights, below which it always is

BOUNCING = "J is bouncing above its minimum instead of settling: lower the learning rate."
SEPARABLE = (
    "The classes are at least partly separable, so at λ = 0 the weights grow for ever and J has no "
    "minimum: raise λ above 0."
)
UNFINISHED = "The iterations ran out before J was shown to be at its minimum, so allow more."
STUCK = (
    "J stopped falling before it was shown to be at its minimum: raise λ, or look for features "
    "with huge values."
)
MAYBE_SEPARABLE = (
    "J has no minimum in sight, as happens at λ = 0 when the classes are partly separable: "
    "raise λ above 0."
)


@dataclass
class Judge:
    objective: Objective
    tol: float
    wary: bool  # whether to wait for the intercepts, which the textbook solvers are slow to settle
    separable: bool = False
    stalls: int = 0

    def quick_proof(self, point: Point) -> bool:
        allowed = self._allowed(point)
        return self._rough_gap(point) <= allowed and proved_by_gradient(
            self.objective, point, allowed
        )

    def ends_at_stall(self, point: Point) -> bool:
        """Whether J is proved to be at its minimum, or to have none."""
        if self._rough_gap(point) < WITHIN_REACH * self._allowed(point):
            return False
        self.stalls += 1
        due = self.stalls.bit_count() == 1  # ever more rarely
        return due and (self._has_no_minimum(point) or self._any_proof(point))

    def advice(self, point: Point, losses: list[float], stuck: bool) -> str | None:
        """For a fit that has ended unproved. None if it has converged after all."""
        if self._has_no_minimum(point):
            return SEPARABLE
        if point.loss > min(losses) * (NOISE + self.tol):
            return BOUNCING
        settled = stuck or losses[-2] - point.loss <= SETTLED * self._allowed(point)
        small = len(self.objective.y) * point.params.size < SMALL
        if (settled or small) and self._any_proof(point):
            return None
        return UNFINISHED if not stuck else STUCK if self.objective.lam else MAYBE_SEPARABLE

    def _allowed(self, point: Point) -> float:
        """The gap at which J = (1 + tol) J*."""
        return point.loss * self.tol / (1 + self.tol)

    def _has_no_minimum(self, point: Point) -> bool:
        if not self.objective.lam and not self.separable:
            self.separable = is_separable(self.objective, point)
        return self.separable

    def _any_proof(self, point: Point) -> bool:
        objective, allowed = self.objective, self._allowed(point)
        quick = objective.lam > 0 and proved_by_gradient(objective, point, allowed)
        return quick or proved_by_newton(objective, point, allowed)

    def _rough_gap(self, point: Point) -> float:
        """About what the quick proof would find, for next to nothing."""
        objective, gradient = self.objective, self.objective.centred(point.gradient)
        if not objective.lam:
            return np.inf
        by_W, by_b = np.square(gradient[:, :-1]).sum(), np.square(gradient[:, -1]).sum()
        gap = by_W / objective.lam
        if self.wary:
            rarest = max(objective.class_shares.min(), objective.shares.min())
            least_curvature = min(point.loss, 1) * rarest / 10 + 1e-300
            gap += by_b * (objective.variance.sum() / objective.lam + 1 / least_curvature)
        return float(gap / 2)
