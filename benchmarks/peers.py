"""Times scikit-learn and PyTorch to the moment that their own J first comes within the gap.

Each is cut off at that very evaluation, so it gets exactly the iterations that it needs, and pays
for no stopping rule.
"""

import time
import warnings
from contextlib import suppress
from functools import partial
from unittest.mock import patch

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model._linear_loss import LinearModelLoss
from threadpoolctl import threadpool_limits


class _CutOff(Exception):
    pass


def trace(fit, target, most_seconds):
    """(seconds, J) at each evaluation that `fit` reports, up to the target or the time limit."""
    points, began = [], time.perf_counter()

    def report(loss):
        points.append((time.perf_counter() - began, float(loss)))
        if loss <= target or points[-1][0] > most_seconds:
            raise _CutOff

    with suppress(_CutOff), warnings.catch_warnings(action="ignore"):
        fit(report)
    return points


def _scikit_learn(solver, X, y, lam, parameterization, report):
    def reporting(method):
        def wrapped(*arguments, **keywords):
            result = method(*arguments, **keywords)
            report(result[0] if isinstance(result, tuple) else result)
            return result

        return wrapped

    halved = y.max() == 1 and parameterization == "full"
    model = LogisticRegression(
        C=(1 + halved) / (lam * len(y)), solver=solver, tol=0, max_iter=10**5
    )
    watched = {
        name: reporting(getattr(LinearModelLoss, name)) for name in ("loss", "loss_gradient")
    }
    with patch.multiple(LinearModelLoss, **watched):
        model.fit(X, y)


def _pytorch(history, X, y, lam, parameterization, report):
    X, y, pinned = torch.from_numpy(X), torch.from_numpy(y), int(parameterization == "reference")
    W = torch.zeros(int(y.max()) + 1 - pinned, X.shape[1], dtype=X.dtype, requires_grad=True)
    b = torch.zeros(len(W), dtype=X.dtype, requires_grad=True)
    optimiser = torch.optim.LBFGS(
        [W, b],
        max_iter=10**5,
        history_size=history,
        line_search_fn="strong_wolfe",
        tolerance_grad=0,
        tolerance_change=0,
    )

    def closure():
        optimiser.zero_grad()
        scores = torch.nn.functional.linear(X, W, b)
        scores = torch.nn.functional.pad(scores, (0, 1)) if pinned else scores
        loss = torch.nn.functional.cross_entropy(scores, y) + lam / 2 * W.square().sum()
        report(loss.item())
        loss.backward()
        return loss

    optimiser.step(closure)


def peer_traces(X, y, lam, parameterization, target, most_seconds, cut_losers=True):
    """Every setting of every peer that can fit this model. The leader gets three tries."""
    fits = {
        f"PyTorch L-BFGS, history {size}": (None, partial(_pytorch, size)) for size in (100, 10)
    }
    if parameterization == "full" or y.max() == 1:
        small = X.shape[1] * (1 if y.max() == 1 else y.max() + 1) < 1000
        for solver in ("newton-cholesky",) * int(small) + ("newton-cg", "lbfgs"):
            for threads in (None, 1):
                name = f"scikit-learn {solver}" + ", 1 BLAS thread" * bool(threads)
                fits[name] = threads, partial(_scikit_learn, solver)

    def run(name, seconds):
        threads, fit = fits[name]
        with threadpool_limits(threads, "blas"):
            return trace(partial(fit, X, y, lam, parameterization), target, seconds)

    def needed(points):
        return seconds_to(points, target)

    traces, best = {}, np.inf
    for name in fits:
        run(name, 0)  # PyTorch imports seconds' worth of modules on first use.
        traces[name] = run(name, min(most_seconds, 1.2 * best if cut_losers else np.inf))
        best = min(best, needed(traces[name]))
    for name, points in traces.items():
        if needed(points) == best < np.inf or needed(points) < min(1.2 * best, 1):
            traces[name] = min(points, run(name, best), run(name, best), key=needed)
    return traces


def seconds_to(points, target):
    return next((seconds for seconds, loss in points if loss <= target), np.inf)
