"""Softmax regression, as on the textbook page.

For m examples, n features and K classes:

    X  (m, n)  the examples, one to a row      W  (K, n)  one weight vector per class
    y  (m,)    their classes, 0 to K − 1       b  (K,)    one intercept per class

    J(W, b) = (1/m) Σᵢ −log softmax(W xᵢ + b)[yᵢ]  +  (λ/2) ‖W‖²
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]


def softmax(scores: Floats) -> Floats:
    """pₖ = exp(zₖ) / Σⱼ exp(zⱼ), along the last axis: positive numbers that sum to 1."""
    # Shifting all scores alike changes no probability, and exp(z ≤ 0) cannot overflow.
    p: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    p /= p.sum(axis=-1, keepdims=True)
    return p


def cost_and_gradient(
    W: Floats, b: Floats, X: Floats, y: Ints, lam: float
) -> tuple[float, Floats, Floats]:
    """J, and its derivatives by W and by b."""
    m = len(X)
    Y = np.eye(len(W))[y]  # (m, K): one-hot labels
    Z = X @ W.T + b  # (m, K): scores
    Z = Z - Z.max(axis=1, keepdims=True)  # so that exp cannot overflow
    log_P = Z - np.log(np.exp(Z).sum(axis=1, keepdims=True))  # the log of softmax
    J = -(Y * log_P).sum() / m + lam / 2 * (W**2).sum()
    P = np.exp(log_P)
    dW = (P - Y).T @ X / m + lam * W
    db = (P - Y).sum(axis=0) / m  # The intercept is not penalised.
    return float(J), dW, db
