"""Independent statements of the mathematics, and seeded problems to try them on."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logsumexp
from sklearn.linear_model import LogisticRegression


def true_loss(X, y, W, b, lam, weights=None):
    scores = np.asarray(X, float) @ W.T + b
    scores -= scores[np.arange(len(y)), y][:, None]
    return np.average(logsumexp(scores, axis=1), weights=weights) + lam / 2 * (W**2).sum()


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


def wild_problem(seed, m=300, n=4, classes=3):
    """Normal features, but for one of: a few wild cells, a code for missing, heavy tails."""
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=m)
    X = rng.standard_t(0.7, (m, n)) if seed % 3 == 2 else rng.normal(size=(m, n))
    X[:, 0] += 2 * y
    if seed % 3 == 0:
        X[rng.integers(m, size=3), [0, 0, 1]] = rng.choice([-1, 1], 3) * 10 ** rng.uniform(4, 9, 3)
    elif seed % 3 == 1:
        X[rng.random((m, n)) < 0.01] = 99_999_999
    return X, y


def binary_optimum(x, y, lam):
    """The least J for one feature and a reference class, by nested bisection on its slopes."""
    sign = 1 - 2 * y

    def pulls(w, b):
        return -sign * expit(-sign * (w * x + b))

    def best_b(w):
        return brentq(lambda b: pulls(w, b).sum(), -1e3, 1e3, xtol=1e-13)

    w = brentq(
        lambda w: np.mean(pulls(w, best_b(w)) * x) + lam * w, -50, 50, xtol=1e-30, maxiter=999
    )
    return np.logaddexp(0, -sign * (w * x + best_b(w))).mean() + lam / 2 * w**2


def random_problem(seed, m=200, n=5, classes=3, separation=1.0):
    rng = np.random.default_rng(seed)
    y = np.arange(m) % classes
    return separation * rng.normal(size=(classes, n))[y] + rng.normal(size=(m, n)), y
