"""Times the default fit beside scikit-learn and PyTorch, and draws gap against time."""

import argparse
import time
import tracemalloc
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import minimize
from sklearn.datasets import load_wine

from benchmarks.common import hardware, print_header, print_row
from benchmarks.peers import peer_traces, seconds_to, trace
from softmax_core import SoftmaxRegression, load_mnist
from softmax_core.data.idx import parse_idx
from softmax_core.files import read_bytes
from softmax_core.models.arrays_in import objective_from_arrays
from softmax_core.solvers.driver import Method, minimise

GAP = 1e-4


def pixels(images):
    return images.reshape(len(images), -1) / np.float32(255)


def clusters(m, n, classes):
    """Gaussian classes that overlap, with 30 shared directions of large variance."""
    rng = np.random.default_rng(7)
    y = rng.integers(classes, size=m)
    shared = rng.normal(size=(m, 30)) @ rng.normal(size=(30, n)) / 30**0.5
    centres = 3 * rng.normal(size=(classes, n)) / n**0.5
    return (centres[y] + rng.normal(size=(m, n)) + shared).astype(np.float32), y


def problems(X, y, fashion):
    if fashion:
        images, labels = (
            parse_idx(read_bytes(fashion / f"train-{name}-ubyte.gz", 100))
            for name in ("images-idx3", "labels-idx1")
        )
        yield "Fashion-MNIST", pixels(images), labels.astype(int), 1e-4, "full"
    for lam in (1, 1e-2, 1e-6):
        yield f"λ = {lam:g}", X, y, lam, "full"
    yield "Reference class", X, y, 1e-4, "reference"
    for rows in (1000, 5000):
        yield f"{rows:,} rows", X[:rows], y[:rows], 1e-4, "full"
    yield "float64", X.astype(float), y, 1e-4, "full"
    yield "2 classes (odd or even)", X, y % 2, 1e-4, "full"
    yield "100 classes, 20,000 × 200", *clusters(20_000, 200, 100), 1e-4, "full"
    yield "Wine, unscaled", *load_wine(return_X_y=True), 1e-4, "full"
    yield "5,000 features, 5,000 rows", *clusters(5000, 5000, 10), 1e-4, "full"


def timed(work, repeats=3):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def race(X, y, lam, kind, give_up):
    """Our default fit's seconds and final gap, the optimum, and the peers' traces."""
    optimum = SoftmaxRegression(lam, kind, tol=1e-7).fit(X, y).loss_curve_[-1]
    seconds, model = timed(lambda: SoftmaxRegression(lam, kind).fit(X, y))
    traces = peer_traces(X, y, lam, kind, optimum * (1 + GAP), give_up)
    return seconds, max(0, model.loss_curve_[-1] / optimum - 1), optimum, traces


def headline(X, y, figure_path):
    seconds, gap, optimum, traces = race(X, y, 1e-4, "full", lambda best: 60)
    for solver in ("auto", "lbfgs", "cg", "gd"):

        def fit(report, solver=solver):
            objective, _ = objective_from_arrays(X, y, 1e-4, "full", True, GAP)
            minimise(objective, Method(solver, 10**5), lambda _, at: report(at.loss))

        tries = [trace(fit, optimum * (1 + GAP), 15) for _ in range(3 if solver == "auto" else 1)]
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
    arguments = parser.parse_args()
    train, _ = load_mnist()
    X, y = pixels(train.images), train.labels.copy()
    print(hardware())
    headline(X, y, arguments.figure)

    print_header("Problem", "Ours (s)", "Our gap", "Fastest peer", "Peer (s)", "Ratio")
    for name, *problem in problems(X, y, arguments.fashion):
        seconds, gap, optimum, traces = race(*problem, lambda best: min(best, 40))
        needed, peer = min(
            (seconds_to(points, optimum * (1 + GAP)), peer) for peer, points in traces.items()
        )
        print_row(
            name, f"{seconds:.3f}", f"{gap:.0e}", peer, f"{needed:.3f}", f"{needed / seconds:.1f}"
        )

    ours, _ = timed(lambda: SoftmaxRegression(0, "reference", "cg").fit(X, y), 1)
    plain, _ = timed(lambda: plain_classic_recipe(X, y), 1)
    print(f"\nClassic recipe: {ours:.1f} s; plain float64: {plain:.1f} s ({plain / ours:.1f}×)")
    growth(X, y)
