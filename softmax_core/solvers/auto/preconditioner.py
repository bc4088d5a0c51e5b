"""A cheap stand-in for the inverse Hessian, which lets conjugate gradients finish in few steps.

It ignores how classes pull on each other, leaving one n × n block per class. At its simplest it
keeps only their diagonals; `blocks.py` adds more.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.maths.parallel import parallel_map
from softmax_core.maths.products import outer_sum
from softmax_core.solvers.auto.curvature import Curvature

COUPLED_ABOVE = 0.3  # times λ


@dataclass(frozen=True)
class Preconditioner:
    reference: bool
    mass: Floats  # (K,): the curvature of each intercept
    means: Floats  # (K, n): where each class's curvature is centred
    diagonal: Floats  # (K, n)
    ridge: Floats  # (K, n): λ and the damping, which are part of the diagonal
    blocks: Callable[[Floats], Floats] | None = None  # a better solve than by `diagonal`
    wild: tuple[Ints, Floats] | None = None  # some features, and a K × K inverse for each

    @cached_property
    def coupled(self) -> list[Ints]:
        """Per class, the features whose curvature rivals λ: the others need no block."""
        return [np.flatnonzero(row) for row in self.diagonal > (1 + COUPLED_ABOVE) * self.ridge]

    def solve(self, residual: Floats) -> Floats:
        """Roughly H⁻¹ · residual."""
        if self.reference:  # Moving the pinned class is moving all the others the opposite way.
            residual = np.vstack([residual[:-1], -residual.sum(axis=0)])
        by_b = residual[:, -1]
        by_W = residual[:, :-1] - by_b[:, None] * self.means
        W = self.blocks(by_W) if self.blocks else by_W / self.diagonal
        if self.wild:
            columns, inverses = self.wild
            W[:, columns] += np.einsum("jkl,lj->kj", inverses, by_W[:, columns])
        step = np.column_stack([W, by_b / self.mass - (W * self.means).sum(axis=1)])
        # A shift common to all classes changes no probability: remove it.
        step -= step[-1].copy() if self.reference else step.mean(axis=0)
        return step


def diagonal_preconditioner(curvature: Curvature) -> Preconditioner:
    """Undoes each feature's offset and scale, for the price of one Hessian product."""
    objective, weights = curvature.objective, curvature.class_weights

    def moments(rows: slice) -> Floats:
        X = curvature.X[rows]
        return np.stack([outer_sum(weights[rows], X), outer_sum(weights[rows], np.square(X))])

    first, second = np.sum(parallel_map(moments, curvature.chunks), axis=0)
    # The floors keep a class without doubtful rows from getting a boundless step.
    mass = weights.sum(axis=0)
    mass += 1e-6 * mass.max() + 1e-30
    means = first / mass[:, None] * objective.fit_intercept
    square_reach = np.square(objective.reach)
    floor = 1e-6 * np.minimum(second.max(axis=0), mass.max() * square_reach)
    spread = np.maximum(second - first * means, 1e-6 * second) + floor
    # A weight that is idle now may be pulled later, so none gets far less than the usual damping.
    usual = np.median(curvature.damping.mean(axis=0) / (square_reach + 1e-300)) * square_reach
    ridge = objective.lam + np.maximum(curvature.damping, usual / 10)
    reference = objective.parameterization == "reference"
    if reference:
        ridge[-1] = ridge[:-1].sum(axis=0)
    diagonal = spread + ridge
    idle = diagonal == 0  # a constant feature at λ = 0: leave its weights alone
    diagonal[idle] = ridge[idle] = 1
    return Preconditioner(reference, mass, means, diagonal, ridge)
