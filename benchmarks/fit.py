"""Times the default fit beside scikit-learn and PyTorch, and draws gap against time."""

import argparse
import time
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import minimize
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression

from benchmarks.common import hardware, print_header, print_row
from benchmarks.peers import peer_traces, seconds_to, trace
from softmax_core import SoftmaxRegression, load_mnist
from softmax_core.data.idx import parse_idx
from softmax_core.files import read_bytes
from softmax_core.models.arrays_in import objective_from_arrays
from softmax_core.solvers.driver import Method, minimise

GAP = 1e-4
CUT_OFF = 12  # times our fit: a peer that needs longer is stopped


def pixels(images):
    return images.reshape(len(images), -1) / np.float32(255)


def clusters(m, n, classes):
    """Gaussian classes that overlap, with 30 shared directions of large variance."""
    rng = np.random.default_rng(7)
    y = rng.integers(classes, size=m)
    shared = rng.normal(size=(m, 30)) @ rng.normal(size=(30, n)) / 30**0.5
    centres = 3 * rng.normal(size=(classes, n)) / n**0.5
    return (centres[y] + rng.normal(size=(m, n)) + shared).astype(np.float32), y


def mixed(m, n, classes):
    """Normal features, correlated by a random matrix, with labels drawn from a softmax model."""
    rng = np.random.default_rng(7)
    X = rng.standard_normal((m, n), np.float32) @ rng.standard_normal((n, n), np.float32) / n**0.5
    scores = X @ rng.normal(size=(n, classes)) * 3 / n**0.5
    return X, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


def fashion_mnist(folder):
    images, labels = (
        parse_idx(read_bytes(folder / f"train-{name}-ubyte.gz", 100))
        for name in ("images-idx3", "labels-idx1")
    )
    return pixels(images), labels.astype(int)


def problems(X, y, fashion):
    """Each one's name, a function that makes its data, its λ and its parameterization."""
    if fashion:
        yield "Fashion-MNIST", partial(fashion_mnist, fashion), 1e-4, "full"
    for lam in (1, 1e-2, 1e-6):
        yield f"λ = {lam:g}", lambda: (X, y), lam, "full"
    yield "Reference class", lambda: (X, y), 1e-4, "reference"
    for rows in (1000, 5000):
        yield f"{rows:,} rows", lambda rows=rows: (X[:rows], y[:rows]), 1e-4, "full"
    yield "float64", lambda: (X.astype(float), y), 1e-4, "full"
    yield "2 classes (odd or even)", lambda: (X, y % 2), 1e-4, "full"
    yield "Wine, unscaled", partial(load_wine, return_X_y=True), 1e-4, "full"
    for make, m, n, classes, lam in (
        (clusters, 20_000, 200, 100, 1e-4),
        (clusters, 5000, 5000, 10, 1e-4),
        (clusters, 2000, 4000, 5, 1e-2),
        (mixed, 2000, 4000, 5, 1e-2),
        (clusters, 15_000, 300, 60, 1e-3),
        (mixed, 15_000, 300, 60, 1e-3),
    ):
        name = f"{m:,} × {n:,} {make.__name__}, {classes} classes, λ = {lam:g}"
        yield name, partial(make, m, n, classes), lam, "full"


def timed(work, repeats=3):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def race(X, y, lam, kind, cut_losers=True):
    """Our default fit's seconds and final gap, the optimum, and the peers' traces."""
    optimum = SoftmaxRegression(lam, kind, tol=1e-6).fit(X, y).loss_curve_[-1]
    seconds, model = timed(lambda: SoftmaxRegression(lam, kind).fit(X, y))
    most_seconds = max(1, CUT_OFF * seconds * (1 if cut_losers else 2))
    traces = peer_traces(X, y, lam, kind, optimum * (1 + GAP), most_seconds, cut_losers)
    return seconds, max(0, model.loss_curve_[-1] / optimum - 1), optimum, traces


def our_solver(solver, X, y, lam, report):
    objective, _ = objective_from_arrays(X, y, lam, "full", True, GAP)
    minimise(objective, Method(solver, 10**5), lambda _, at: report(at.loss))


def headline(X, y, figure_path):
    seconds, gap, optimum, traces = race(X, y, 1e-4, "full", cut_losers=False)
    for solver in ("auto", "lbfgs", "cg", "gd"):
        fit = partial(our_solver, solver, X, y, 1e-4)
        tries = [trace(fit, optimum * (1 + GAP), 10) for _ in range(3 if solver == "auto" else 1)]
        traces[f"ours, {solver}"] = min(tries, key=lambda points: points[-1][0])
    print_header("Solver", "Seconds to the gap", "Times our whole fit")
    print_row(f"our whole default fit (ends at gap {gap:.0e})", f"{seconds:.2f}", "1.0")
    axes = (figure := Figure((9, 5), layout="constrained")).subplots()
    for name, points in traces.items():
        needed = seconds_to(points, optimum * (1 + GAP))
        print_row(name, f"{needed:.2f}", f"{needed / seconds:.1f}")
        times, losses = np.array(points).T
        gaps = np.maximum(np.minimum.accumulate(losses) / optimum - 1, GAP / 2)
        axes.loglog(
            times,
            gaps,
            "-" if "ours" in name else "--",
            label=name,
            linewidth=1 + 2 * ("auto" in name),
        )
    axes.axhline(GAP, color="grey", linewidth=0.8)
    axes.set(xlabel="Seconds", ylabel="(J − J*) / J*", title="All of MNIST, λ = 1e-4")
    axes.legend(fontsize=8, loc="lower left")
    figure.savefig(figure_path, dpi=110)


def against_peers(chosen):
    print_header("Problem", "Ours (s)", "Our gap", "Fastest peer", "Peer (s)", "Ratio")
    for name, make, lam, kind in chosen:
        seconds, gap, optimum, traces = race(*make(), lam, kind)
        needed, peer = min(
            (seconds_to(points, optimum * (1 + GAP)), peer) for peer, points in traces.items()
        )
        result = peer, f"{needed:.3f}", f"{needed / seconds:.1f}"
        if needed == np.inf:
            result = "none in time", "", f"over {CUT_OFF}"
        print_row(name, f"{seconds:.3f}", f"{gap:.0e}", *result)


def weak_penalty(X, y):
    """Beside the default fit, and beside the J that our `lbfgs` reaches in the same time."""
    default, _ = timed(lambda: SoftmaxRegression().fit(X, y))
    print_header("Problem", "Seconds", "Default fits", "Outcome", "J", "J of lbfgs")
    for name, rows, lam in (("λ = 0", X, 0), ("λ = 1e-8", X, 1e-8), ("0 to 255", X * 255, 1e-4)):
        with warnings.catch_warnings(action="ignore"):
            seconds, model = timed(partial(SoftmaxRegression(lam).fit, rows, y), 1)
        _, loss = trace(partial(our_solver, "lbfgs", rows, y, lam), 0, seconds)[-1]
        losses = f"{model.loss_curve_[-1]:.5f}", f"{loss:.5f}"
        print_row(name, f"{seconds:.1f}", f"{seconds / default:.1f}", model.outcome_, *losses)


def prediction(X, y):
    with warnings.catch_warnings(action="ignore"):
        models = SoftmaxRegression().fit(X, y), LogisticRegression(max_iter=3).fit(X, y)
    ours, peer = (timed(partial(model.predict_proba, X), 10)[0] for model in models)
    print(f"\npredict_proba: {ours:.3f} s; scikit-learn: {peer:.3f} s ({peer / ours:.1f}×)")


def classic_recipe(X, y):
    with warnings.catch_warnings(action="ignore"):
        ours, _ = timed(lambda: SoftmaxRegression(0, "reference", "cg").fit(X, y), 1)
    plain, _ = timed(lambda: plain_classic_recipe(X, y), 1)
    print(f"\nClassic recipe: {ours:.1f} s; plain float64: {plain:.1f} s ({plain / ours:.1f}×)")


def plain_classic_recipe(X, y):
    """As it is usually written: float64, with the cost and the gradient as separate functions."""
    X, one_hot = np.column_stack([X, np.ones(len(X))]), np.eye(10)[y]

    def probabilities(theta):
        scores = np.column_stack([X @ theta.reshape(9, -1).T, np.zeros(len(X))])
        exponentials = np.exp(scores - scores.max(axis=1, keepdims=True))
        return exponentials / exponentials.sum(axis=1, keepdims=True)

    minimize(
        lambda theta: -np.log(probabilities(theta)[np.arange(len(y)), y]).mean(),
        np.zeros(9 * X.shape[1]),
        jac=lambda theta: ((probabilities(theta) - one_hot)[:, :9].T @ X).ravel() / len(X),
        method="CG",
        options={"maxiter": 100},
    )


def growth(X, y):
    print_header("Rows", "Seconds", "Peak MB beyond the input")
    images = X.reshape(-1, 28, 28)
    shifts = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1), (0, 2)]
    for copies in (1, 3, 10):
        rows = np.vstack(
            [np.roll(images, shift, (1, 2)).reshape(X.shape) for shift in shifts[:copies]]
        )
        tracemalloc.start()
        seconds, _ = timed(
            lambda rows=rows, copies=copies: SoftmaxRegression().fit(rows, np.tile(y, copies)), 2
        )
        print_row(f"{len(rows):,}", f"{seconds:.2f}", tracemalloc.get_traced_memory()[1] // 10**6)
        tracemalloc.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fashion", type=Path, help="the folder of Fashion-MNIST's IDX files")
    parser.add_argument("--figure", default="docs/images/gap-against-time.png")
    parser.add_argument(
        "--only",
        nargs="+",
        default=[""],
        help="parts of problems' names, or of: headline, weak penalty, prediction, classic, growth",
    )
    arguments = parser.parse_args()
    train, _ = load_mnist()
    X, y = pixels(train.images), train.labels.copy()
    print(hardware())

    def wanted(name):
        return any(part.lower() in name.lower() for part in arguments.only)

    if wanted("headline"):
        headline(X, y, arguments.figure)
    if chosen := [problem for problem in problems(X, y, arguments.fashion) if wanted(problem[0])]:
        against_peers(chosen)
    for section in (weak_penalty, prediction, classic_recipe, growth):
        if wanted(section.__name__.replace("_", " ")):
            section(X, y)
