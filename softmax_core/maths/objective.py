"""J on a training set: what every solver minimises.

Parameters are one (K, n + 1) array, W with b as its last column. Whatever is pinned (the reference
class, or the intercept) stays in that array at zero, with a zero gradient, so it never moves.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Protocol, Self

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.maths.parallel import chunks, parallel_map
from softmax_core.maths.products import layout
from softmax_core.maths.terms import class_scores, loss_and_gradient, weight_decay

Parameterization = Literal["full", "reference"]
EXP_COST = 24  # of one score's softmax, in features read
WILD = 1000  # times a column's usual distance from its median


class Rows(Protocol):
    """A matrix, or anything that hands out its rows like one."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    def __getitem__(self, rows: slice | Ints, /) -> Floats: ...


@dataclass(frozen=True)
class Point:
    """The objective, evaluated at `params`."""

    params: Floats
    data_loss: float
    penalty: float
    gradient: Floats
    scores: Floats = field(repr=False)

    @property
    def loss(self) -> float:
        return self.data_loss + self.penalty


@dataclass(frozen=True)
class Differentiable(ABC):
    """A loss on the examples (X, y), with its gradient: all that most solvers need."""

    X: Rows
    y: Ints
    classes: int
    lam: float

    @abstractmethod
    def start(self) -> Floats: ...

    @abstractmethod
    def scores(self, params: Floats) -> Floats: ...

    @abstractmethod
    def at(self, params: Floats) -> Point: ...

    def scores_at_each(self, several: list[Floats]) -> list[Floats]:
        return [self.scores(params) for params in several]

    def on_rows(self, rows: Ints) -> Self:
        return replace(self, X=self.X[rows], y=self.y[rows])


@dataclass(frozen=True)
class Objective(Differentiable):
    """Softmax regression. Products run in X's precision, everything else in float64."""

    parameterization: Parameterization = "full"
    fit_intercept: bool = True
    weights: Floats | None = None  # of the rows: positive, with a mean of 1

    @cached_property
    def free(self) -> Floats:
        """1 for each parameter that may move, 0 for each that is pinned."""
        mask = np.ones((self.classes, self.X.shape[1] + 1))
        mask[-1] = self.parameterization == "full"
        mask[:, -1] *= self.fit_intercept
        return mask

    @cached_property
    def chunks(self) -> list[slice]:
        return chunks(len(self.y), self.X.shape[1] + EXP_COST * self.classes)

    @cached_property
    def score_chunks(self) -> list[slice]:
        """For work on the scores alone."""
        return chunks(len(self.y), EXP_COST * self.classes)

    @cached_property
    def shares(self) -> Floats:
        """Each row's share of the mean."""
        return (np.ones(len(self.y)) if self.weights is None else self.weights) / len(self.y)

    @cached_property
    def class_shares(self) -> Floats:
        return np.asarray(np.bincount(self.y, self.shares, self.classes), float)

    def weights_of(self, rows: slice) -> Floats | None:
        return None if self.weights is None else self.weights[rows]

    @cached_property
    def typical_rows(self) -> Floats:
        """About 300 of the rows, with any wild cell replaced by its column's median."""
        rows, (median, usual) = self.X[self._typical], self._median_and_spread
        return np.where(np.abs(rows - median) > WILD * usual, median, rows)

    @cached_property
    def wild_columns(self) -> Ints:
        median, usual = self._median_and_spread
        farthest = parallel_map(lambda rows: np.abs(self.X[rows] - median).max(axis=0), self.chunks)
        return np.flatnonzero(np.max(farthest, axis=0) > WILD * usual)

    @cached_property
    def _median_and_spread(self) -> tuple[Floats, Floats]:
        few = self.X[:: max(1, len(self.y) // 15)]
        median = np.sort(few, axis=0)[len(few) // 2]
        usual = np.sort(np.abs(few - median), axis=0)[len(few) // 2]
        return median, usual + (usual == 0)

    @property
    def _typical(self) -> slice:
        return slice(None, None, max(1, len(self.y) // 300))

    @cached_property
    def centre(self) -> Floats:
        """A typical row. With an intercept, measuring features from it decouples W from b."""
        shares, rows = self.shares[self._typical], self.typical_rows
        return np.asarray(shares @ rows / shares.sum() * self.fit_intercept, rows.dtype)

    @cached_property
    def variance(self) -> Floats:
        return np.asarray(np.square(self.typical_rows - self.centre).mean(axis=0))

    @cached_property
    def reach(self) -> Floats:
        """How far each feature strays from the centre."""
        offsets = self.typical_rows - self.centre
        low, high = offsets.min(axis=0), offsets.max(axis=0)
        reach = np.maximum(high, -low).astype(float)
        # So few rows say little of a rare feature: take it to reach as far as the others.
        rare = (offsets == low).mean(axis=0) > 0.95
        return np.asarray(np.maximum(reach, rare * np.median(reach)))

    def start(self) -> Floats:
        return np.zeros_like(self.free)

    def scores(self, params: Floats) -> Floats:
        W, b = params[:, :-1], params[:, -1]
        return np.vstack(parallel_map(lambda rows: class_scores(W, b, self.X[rows]), self.chunks))

    def scores_at_each(self, several: list[Floats]) -> list[Floats]:
        return np.hsplit(self.scores(np.vstack(several)), len(several))

    def at(self, params: Floats, known_scores: Floats | None = None) -> Point:
        """Loss and gradient in one pass over X; half a pass, if the scores are known."""
        W, b, m = params[:, :-1], params[:, -1], len(self.y)
        unknown = known_scores is None and params.any()  # At the start, they are all zero.
        scores = (
            np.zeros((m, self.classes), order=layout(self.classes))
            if known_scores is None
            else known_scores
        )

        def chunk_sums(rows: slice) -> tuple[float, Floats, Floats]:
            X = self.X[rows]
            if unknown:
                scores[rows] = class_scores(W, b, X)
            return loss_and_gradient(scores[rows], X, self.y[rows], self.weights_of(rows))

        sums = zip(*parallel_map(chunk_sums, self.chunks), strict=True)
        data_loss, dW, db = (sum(parts) / m for parts in sums)
        penalty, decay = weight_decay(W, self.lam)
        gradient = np.column_stack([dW + decay, db]) * self.free
        return Point(params, data_loss, penalty, gradient, scores)

    def centred(self, gradient: Floats) -> Floats:
        """The same gradient, for features measured from `centre`."""
        return np.column_stack([gradient[:, :-1] - gradient[:, -1:] * self.centre, gradient[:, -1]])

    def uncentred(self, params: Floats) -> Floats:
        """Parameters for features measured from `centre`, as parameters for X."""
        return np.column_stack([params[:, :-1], params[:, -1] - params[:, :-1] @ self.centre])


def in_working_precision(X: Floats, tol: float) -> Floats:
    """X as float32, which is twice as fast, where that is worth having and cannot cost `tol`."""
    sample = X[:: max(1, len(X) // 100)]
    low, high = sample.min(axis=0), sample.max(axis=0)
    size, spread = np.maximum(high, -low), high - low
    hides_its_spread = (spread > 0) & (size > 20 * spread)
    safe = tol >= 1e-5 and size.max() < 1e4 and not hides_its_spread.any()
    dtype = np.float32 if safe and X.size > 200_000 else np.float64
    if X.dtype == dtype and X.flags.c_contiguous:
        return X
    converted = np.empty(X.shape, dtype)
    parallel_map(lambda rows: np.copyto(converted[rows], X[rows]), chunks(*X.shape))
    return converted
