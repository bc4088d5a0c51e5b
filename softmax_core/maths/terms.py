"""The terms of J, apart and arranged for speed: solvers reuse scores, and sum over chunks of rows.

`softmax.py` has the same in one plain function. `dot(X, A)` is `X @ A`, and `outer_sum(R, X)` is
`R.T @ X`.
"""

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.maths.products import dot, outer_sum


def class_scores(W: Floats, b: Floats, X: Floats) -> Floats:
    """zᵢ = W xᵢ + b: one score per example and class."""
    return dot(X, W.T) + b


def cross_entropy(scores: Floats, y: Ints, weights: Floats | None = None) -> tuple[float, Floats]:
    """The summed loss Σᵢ −log pᵢ[yᵢ], and its derivative by the scores: p − one_hot(y)."""
    true_class = np.arange(len(y)), y
    p = scores - scores.max(axis=1, keepdims=True)
    behind = p[true_class]  # p[y] may round to 0, so its log comes from its score.
    total = np.exp(p, out=p).sum(axis=1)
    losses = -(np.log(1 / total) + behind)
    p /= total[:, None]
    p[true_class] -= 1
    if weights is not None:
        losses *= weights
        p *= weights[:, None]
    return float(losses.sum()), p


def loss_and_gradient(
    scores: Floats, X: Floats, y: Ints, weights: Floats | None = None
) -> tuple[float, Floats, Floats]:
    """The summed loss, and its derivatives by W, Σᵢ (pᵢ − yᵢ) xᵢᵀ, and by b, Σᵢ (pᵢ − yᵢ)."""
    loss, residual = cross_entropy(scores, y, weights)
    return loss, outer_sum(residual, X), residual.sum(axis=0)


def weight_decay(W: Floats, lam: float) -> tuple[float, Floats]:
    """The penalty (λ/2) ‖W‖², and its derivative λW."""
    return lam / 2 * float(np.square(W).sum()), lam * W
