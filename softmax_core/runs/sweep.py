"""One fit per λ, from the largest down, each starting where the last ones point."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.data.dataset import Dataset
from softmax_core.runs.run import Run
from softmax_core.runs.settings import Settings
from softmax_core.runs.split import split_sizes
from softmax_core.runs.training import train

Sweep = tuple[Run, ...]  # each with only its last snapshot

LAMS = tuple(float(f"{lam:.1e}") for lam in np.logspace(-1, -6, 10))
# Weights of the last one, two or three optima. The third bends half as far as a parabola.
EXTENSIONS = ([1.0], [-1.0, 2.0], [0.5, -2.0, 2.5])
TOL = 1e-3  # What is guaranteed. Proving ten times more would double the time, and move no point.


def sweep_settings(settings: Settings) -> Settings:
    """What a sweep keeps of the visitor's settings: it always fits to the optimum."""
    return replace(
        settings, lam=LAMS[0], solver="auto", iterations=100, learning_rate=Settings().learning_rate
    )


def sweep(
    dataset: Dataset,
    settings: Settings,
    on_progress: Callable[[Sweep], object] = lambda runs: None,
) -> Sweep:
    if not split_sizes(dataset, settings)[1]:
        raise ValueError("Choosing λ needs validation rows. Raise the validation size on Train.")
    runs: Sweep = ()

    def report(_: Run) -> None:
        on_progress(runs)

    for lam in LAMS:
        this = replace(sweep_settings(settings), lam=lam)
        run = train(dataset, this, report, _next_start(runs), TOL)
        runs += (replace(run, snapshots=(run.last,)),)
    return runs


def _next_start(runs: Sweep) -> Floats | None:
    """Optima move smoothly with log λ, so extend the curve through the last three."""
    last = [run.last.params.astype(float) for run in runs[-3:]]
    return np.tensordot(EXTENSIONS[len(last) - 1], last, 1) if last else None


def best_on_validation(runs: Sweep) -> Run:
    return min(runs, key=lambda run: run.last.validation_loss or 0)
