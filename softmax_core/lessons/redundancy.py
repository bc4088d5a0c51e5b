"""Many weights for one model, and two ways to choose among them."""

from functools import cache

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.lessons import plane
from softmax_core.lessons.playground import Board
from softmax_core.maths.objective import Objective, Parameterization
from softmax_core.maths.softmax import softmax
from softmax_core.solvers.driver import Method, minimise


def pinned(W: Floats) -> Floats:
    """The same model, with the last class's weights at zero."""
    return np.asarray(W - W[-1])


@cache
def optimum(lam: float, parameterization: Parameterization) -> Board:
    """On points that overlap, so that there is one even at λ = 0."""
    X, y = plane.points("Overlapping")
    fit = minimise(Objective(X, y, 3, lam, parameterization), Method(tol=1e-12))
    return Board(X, y, fit.point.params)


def disagreement(lam: float) -> float:
    """The largest gap between the two parameterizations' probabilities."""
    full, reference = optimum(lam, "full"), optimum(lam, "reference")
    gaps = softmax(full.scores(full.points)) - softmax(reference.scores(full.points))
    return float(np.abs(gaps).max())
