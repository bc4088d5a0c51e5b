"""Softmax regression, as on the textbook page.

For m examples, n features and K classes:

    X  (m, n)  the examples, one to a row      W  (K, n)  one weight vector per class
    y  (m,)    their classes, 0 to K − 1       b  (K,)    one intercept per class

    J(W, b) = (1/m) Σᵢ −log softmax(W xᵢ + b)[yᵢ]  +  (λ/2) ‖W‖²

`dot(X, A)` is `X @ A`, and `outer_sum(R, X)` is `R.T @ X`, arranged for speed.
"""

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.maths.products import dot, outer_sum


def class_scores(W: Floats, b: Floats, X: Floats) -> Floats:
    """zᵢ = W xᵢ + b: one score per example and class."""
    return dot(X, W.T) + b


def softmax(scores: Floats) -> Floats:
    """pₖ = exp(zₖ) / Σⱼ exp(zⱼ), along the last axis: positive numbers that sum to 1."""
    # Shifting all scores alike changes no probability, and exp(z ≤ 0) cannot overflow.
    p: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    p /= p.sum(axis=-1, keepdims=True)
    return p


def cross_entropy(scores: Floats, y: Ints) -> tuple[float, Floats]:
    """The summed loss Σᵢ −log pᵢ[yᵢ], and its derivative by the scores: p − one_hot(y)."""
    true_class = np.arange(len(y)), y
    p = softmax(scores)
    # p[y] may round to 0, but the largest p cannot, and their logs differ as their scores do.
    log_p = np.log(p.max(axis=1)) + (scores[true_class] - scores.max(axis=1))
    p[true_class] -= 1
    return -float(log_p.sum()), p


def loss_and_gradient(scores: Floats, X: Floats, y: Ints) -> tuple[float, Floats, Floats]:
    """The summed loss, and its derivatives by W, Σᵢ (pᵢ − yᵢ) xᵢᵀ, and by b, Σᵢ (pᵢ − yᵢ)."""
    loss, residual = cross_entropy(scores, y)
    return loss, outer_sum(residual, X), residual.sum(axis=0)


def weight_decay(W: Floats, lam: float) -> tuple[float, Floats]:
    """The penalty (λ/2) ‖W‖², and its derivative λW."""
    return lam / 2 * float(np.square(W).sum()), lam * W
