"""Adds to a preconditioner how the classes pull on each other, for features with wild cells.

A row with a huge value ties the weights of two classes stiffly together, yet leaves them free to
move as one. Seen one class at a time, both just look stiff.
"""

from dataclasses import replace

import numpy as np

from softmax_core.solvers.auto.curvature import Curvature
from softmax_core.solvers.auto.preconditioner import Preconditioner


def with_wild(curvature: Curvature, plain: Preconditioner) -> Preconditioner:
    objective, p = curvature.objective, curvature.p
    columns, own = objective.wild_columns, np.arange(objective.classes)
    if not len(columns):
        return plain
    squares = np.square(curvature.X[:, columns], dtype=float)
    # (columns, K, K). Rows sum to zero, which gives the diagonal without any cancellation.
    blocks = -np.stack([squares.T @ (curvature.weighted[:, [k]] * p) for k in own], axis=1)
    blocks[:, own, own] = 0
    ridge = objective.lam + curvature.damping[:, columns].T + 1e-30
    blocks[:, own, own] = ridge - blocks.sum(axis=2) * (1 + 1e-14)
    return replace(plain, wild=(columns, np.linalg.inv(blocks)))
