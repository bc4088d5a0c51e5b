"""Right answers, in the many ways that students write them."""

import math

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax


def one_hot(W, b, X, y, lam):
    Y = np.eye(len(b))[y]
    P = softmax(X @ W.T + b, axis=1)
    J = -np.sum(Y * np.log(P)) / len(X) + lam / 2 * np.sum(W * W)
    return J, (P - Y).T @ X / len(X) + lam * W, (P - Y).mean(axis=0)


def loops(W, b, X, y, lam):
    (K, n), m = W.shape, len(X)
    J, dW, db = 0, [[lam * W[k][j] for j in range(n)] for k in range(K)], [0] * K
    for i in range(m):
        z = [b[k] + sum(W[k][j] * X[i][j] for j in range(n)) for k in range(K)]
        e = [math.exp(score - max(z)) for score in z]
        for k in range(K):
            p = e[k] / sum(e)
            J -= (y[i] == k) * math.log(p) / m
            db[k] += (p - (y[i] == k)) / m
            for j in range(n):
                dW[k][j] += (p - (y[i] == k)) * X[i][j] / m
    return J + lam / 2 * sum(w**2 for row in W for w in row), dW, db


def with_logsumexp(W, b, X, y, lam):
    Z, rows = X @ W.T + b, np.arange(len(y))
    total = logsumexp(Z, axis=1)
    errors = np.exp(Z - total[:, None])
    errors[rows, y] -= 1
    J = np.mean(total - Z[rows, y]) + 0.5 * lam * np.linalg.norm(W) ** 2
    return J, np.einsum("ik,ij->kj", errors, X) / len(y) + lam * W, errors.mean(0)


def in_columns(W, b, X, y, lam):
    log_P = log_softmax(W @ X.T + b[:, None], axis=0)
    truth = np.arange(len(W))[:, None] == y
    J = -log_P[truth].mean() + lam * (W**2).sum() / 2
    return [J, -(truth - np.exp(log_P)) @ X / y.size + lam * W, (np.exp(log_P) - truth).mean(1)]


def in_float32(W, b, X, y, lam):
    return with_logsumexp(*(array.astype(np.float32) for array in (W, b, X)), y, lam)


def in_place(W, b, X, y, lam):
    J, dW, db = with_logsumexp(W, b, X, y, lam)
    W[:], b[:], X[:], y[:] = dW, db, 0, 0
    return J, W, b


def chatty(W, b, X, y, lam):
    print("W is", W)
    J, dW, db = one_hot(W, b, X, y, lam)
    return np.array(J), dW, db


def by_differences(W, b, X, y, lam):
    def slopes(J, at):
        steps = 1e-5 * np.eye(at.size).reshape(-1, *at.shape)
        return np.reshape([(J(at + step) - J(at - step)) / 2e-5 for step in steps], at.shape)

    def J(W, b):
        return -log_softmax(X @ W.T + b, 1)[range(len(y)), y].mean() + lam / 2 * (W**2).sum()

    return J(W, b), slopes(lambda W: J(W, b), W), slopes(lambda b: J(W, b), b)


RIGHT = [one_hot, loops, with_logsumexp, in_columns, in_float32, in_place, chatty, by_differences]

SOURCE = """
def mine(W, b, X, y, lam):
    m, n = X.shape
    K = len(b)
    Y = np.eye(K)[y]
    Z = X @ W.T + b
    Z = Z - Z.max(axis=1, keepdims=True)
    P = np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)
    loss = -np.log(P[np.arange(m), y]).sum() / m
    J = loss + lam / 2 * (W**2).sum()
    dW = (P - Y).T @ X / m + lam * W
    db = (P - Y).sum(axis=0) / m
    return J, dW, db
"""


def edited(*edits):
    """SOURCE with each "old => new" carried out, or None if one edit removes another's text."""
    source, names = SOURCE, {"np": np, "math": math}
    for old, new in (edit.split(" => ") for edit in edits):
        assert old in SOURCE, old
        if old not in source:
            return None
        source = source.replace(old, new)
    exec(source, names)
    return names["mine"]
