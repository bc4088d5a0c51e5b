"""The Hessian of J, estimated from the rows that matter.

    H = (1/m) Σᵢ (diag(pᵢ) − pᵢ pᵢᵀ) ⊗ xᵢ xᵢᵀ  +  λI

A row that is classified with confidence adds almost nothing. So a row is kept with a chance in
proportion to its error 1 − p[y], and weighted by the inverse of that chance. Features are measured
from `objective.centre`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.maths.objective import EXP_COST, Objective, Point
from softmax_core.maths.parallel import chunks, parallel_map
from softmax_core.maths.products import dot, outer_sum
from softmax_core.maths.softmax import softmax
from softmax_core.maths.terms import class_scores

STRIDE = 4  # a change in score
CHEAP_PRODUCT = 3_000_000  # multiplications; below this, sampling saves nothing


def importance_sample(importance: Floats, size: float) -> tuple[Ints, Floats]:
    """At most about `size` rows, and the weights that make sums over them unbiased."""
    chance = np.minimum(1, importance * (size / (importance.sum() + 1e-300)))
    # Every time the running total passes a whole number, take that row: even, and repeatable.
    rows = np.flatnonzero(np.diff(np.floor(np.cumsum(chance) + 0.5), prepend=0))
    return rows, 1 / chance[rows]


@dataclass(frozen=True)
class Curvature:
    objective: Objective
    X: Floats  # the kept rows, centred
    p: Floats  # their probabilities
    weighted: Floats  # the same, times each one's share of the mean over all rows
    damping: Floats  # (K, n): added to the diagonal, like λ
    leverage: Floats | None = None  # (rows, K): how much each class's block leans on each row

    @property
    def chunks(self) -> list[slice]:
        return chunks(len(self.X), self.X.shape[1] + EXP_COST // 3 * self.objective.classes)

    @cached_property
    def class_weights(self) -> Floats:
        """Each row's weight in each class's own block of H."""
        return self.weighted * (1 - self.p)

    def times(self, direction: Floats) -> Floats:
        """H · direction, in one pass over the kept rows."""
        W, b = direction[:, :-1], direction[:, -1]

        def chunk_sum(rows: slice) -> Floats:
            X, p = self.X[rows], self.p[rows]
            change = class_scores(W, b, X)
            change -= np.einsum("ik,ik->i", p, change)[:, None]
            change *= self.weighted[rows]
            return np.column_stack([outer_sum(change, X), change.sum(axis=0)])

        product: Floats = sum(parallel_map(chunk_sum, self.chunks), np.zeros_like(direction))
        product[:, :-1] += (self.objective.lam + self.damping) * W
        return product * self.objective.free

    def matrix(self) -> Floats:
        """H written out, undamped, one row and column per parameter: for small problems only."""
        classes, n = self.objective.free.shape
        H = np.zeros((classes, n, classes, n))
        for rows in chunks(len(self.X), classes * n // 4):
            root = np.sqrt(self.weighted[rows].sum(axis=1, keepdims=True))
            X = np.column_stack([self.X[rows] * root, root])
            pX = (self.p[rows, :, None] * X[:, None, :]).reshape(len(X), classes * n)
            H -= (pX.T @ pX).reshape(H.shape)
        # Each row of blocks sums to zero. Unlike p − p², that keeps its digits when p is near 1.
        own = np.arange(classes)
        H[own, :, own] = 0
        H[own, :, own] = np.diag([self.objective.lam] * (n - 1) + [0]) - H.sum(axis=2)
        return np.asarray(H.reshape(classes * n, -1))


def probabilities(objective: Objective, point: Point) -> Floats:
    p = np.empty_like(point.scores)
    parallel_map(
        lambda rows: np.copyto(p[rows], softmax(point.scores[rows])), objective.score_chunks
    )
    return p


def curvature_at(
    objective: Objective, point: Point, sample_size: float, unusual: Floats | None = None
) -> Curvature:
    """Given `unusualness`, half of the sample goes to the rows on which H leans most."""
    m, centre, every_p = len(objective.y), objective.centre, probabilities(objective, point)
    kept: Ints = np.arange(m)
    share, need = objective.shares, None
    if sample_size < np.inf and m * objective.free.size > CHEAP_PRODUCT:
        importance = share * (1 - every_p[kept, objective.y])
        if unusual is not None:
            need = unusual * share[:, None] * every_p * (1 - every_p)
            importance = importance / importance.sum() + need.sum(axis=1) / need.sum()
        kept, boost = importance_sample(importance, sample_size)
        share = share[kept] * boost
        need = None if need is None else need[kept] * boost[:, None]
    X = np.empty((len(kept), len(centre)), centre.dtype)
    p, weighted = (np.empty_like(every_p, shape=(len(kept), objective.classes)) for _ in range(2))

    def gather(rows: slice) -> None:
        np.subtract(objective.X[kept[rows]], centre, out=X[rows])
        p[rows] = every_p[kept[rows]]
        np.multiply(p[rows], share[rows, None], out=weighted[rows])

    parallel_map(gather, chunks(len(kept), 8 * (len(centre) + 2 * objective.classes)))
    # A rare feature can look flat, and send its weight flying. Curvature in proportion to the
    # gradient holds such a step to the weight's own size, or STRIDE, and fades at the optimum.
    pull = np.abs(objective.centred(point.gradient)[:, :-1])
    damping = pull * objective.reach / (STRIDE + np.abs(point.params[:, :-1]) * objective.reach)
    return Curvature(objective, X, p, weighted, damping, need)


def unusualness(objective: Objective, point: Point) -> Floats:
    """(m, K): each row's squared length, in units of each class's diagonal of H."""
    p = probabilities(objective, point)
    weights = objective.shares[:, None] * p * (1 - p)

    def squares(rows: slice) -> Floats:
        X = objective.X[rows] - objective.centre
        return np.square(X, out=X)

    parts = parallel_map(lambda rows: outer_sum(weights[rows], squares(rows)), objective.chunks)
    inverse = 1 / (np.sum(parts, axis=0).T + objective.lam + 1e-20)
    return np.vstack(parallel_map(lambda rows: dot(squares(rows), inverse), objective.chunks))
