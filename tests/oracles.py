"""Independent statements of the mathematics, and seeded problems to try them on."""

import numpy as np
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression


def true_loss(X, y, W, b, lam):
    scores = np.asarray(X, float) @ W.T + b
    scores -= scores[np.arange(len(y)), y][:, None]
    return logsumexp(scores, axis=1).mean() + lam / 2 * (W**2).sum()


def fitted_loss(model, X, y):
    return true_loss(X, y, model.coef_, model.intercept_, model.lam)


def scikit_learn_optimum(X, y, lam, fit_intercept=True):
    """The least J of the full parameterization."""
    binary = y.max() == 1
    peer = LogisticRegression(
        C=(1 + binary) / (lam * len(y)),
        solver="newton-cholesky",
        tol=1e-12,
        max_iter=500,
        fit_intercept=fit_intercept,
    ).fit(X, y)
    W, b = peer.coef_, peer.intercept_
    if binary:
        W, b = np.vstack([-W, W]) / 2, np.append(-b, b) / 2
    return true_loss(X, y, W, b, lam)


def random_problem(seed, m=200, n=5, classes=3, separation=1.0):
    rng = np.random.default_rng(seed)
    y = np.arange(m) % classes
    return separation * rng.normal(size=(classes, n))[y] + rng.normal(size=(m, n)), y
