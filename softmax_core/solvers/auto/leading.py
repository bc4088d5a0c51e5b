"""Adds the features' strongest correlations to a diagonal preconditioner, alike for all classes."""

from dataclasses import replace

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.objective import Objective
from softmax_core.maths.parallel import chunks, parallel_map
from softmax_core.solvers.auto.preconditioner import Preconditioner

LEADING, PER_CLASS = 48, 2  # directions kept: with many classes, more cost little beside a pass
ROWS = 2000  # that they are found from
CORRELATED = 3  # features to each independent one; with fewer, the directions are not worth finding


def leading_directions(objective: Objective) -> Floats | None:
    """A narrow F such that F Fᵀ is much of the features' covariance, if there is one."""
    centre, typical = objective.centre, objective.typical_rows
    scale = np.sqrt(objective.variance + objective.lam + 1e-30)
    count = max(LEADING, PER_CLASS * objective.classes)
    probes = (typical[:: max(1, len(typical) // count)][:count] - centre) / scale
    overlaps = np.square(probes @ probes.T, dtype=float)
    correlated = (overlaps.sum() / overlaps.trace() - 1) * len(scale) / len(probes)
    if not correlated > (CORRELATED if count == LEADING else 1):
        return None

    # One step of the power method, from those few rows, finds the directions well enough.
    X = objective.X[:: max(1, len(objective.y) // ROWS)]
    pieces, along = chunks(*X.shape), (probes / scale).T
    pulls = np.vstack(parallel_map(lambda rows: X[rows] @ along, pieces)) - centre @ along
    pulls = pulls.astype(float)
    sizes, axes = np.linalg.eigh(pulls.T @ pulls)
    real = sizes > 1e-9 * sizes.max()
    basis = (pulls @ (axes[:, real] / np.sqrt(sizes[real] * len(X)))).astype(X.dtype)
    sums = parallel_map(lambda rows: basis[rows].T @ X[rows], pieces)
    F = (sum(sums) - np.outer(basis.sum(axis=0), centre)).T.astype(float)
    # The weakest of them stands for all that were left out, which the diagonal will cover.
    sizes, axes = np.linalg.eigh((scaled := F / scale[:, None]).T @ scaled)
    return np.asarray(F @ (axes * np.sqrt(np.clip(1 - sizes[0] / sizes, 0, 1))))


def with_leading(directions: Floats | None, plain: Preconditioner) -> Preconditioner:
    """Inverts F Fᵀ plus a diagonal by Woodbury's identity, which needs only a small inverse."""
    if directions is None:
        return plain
    diagonal, mass = plain.diagonal.mean(axis=0), plain.mass.mean()
    own = np.maximum(diagonal - mass * np.square(directions).sum(axis=1), diagonal / 50)
    F = directions / own[:, None]
    inverse = np.linalg.inv(np.eye(F.shape[1]) / mass + directions.T @ F)
    by_class = (plain.diagonal / diagonal).mean(axis=1, keepdims=True)

    def solve(by_W: Floats) -> Floats:
        return np.asarray((by_W / own - by_W @ F @ inverse @ F.T) / by_class)

    return replace(plain, blocks=solve)
