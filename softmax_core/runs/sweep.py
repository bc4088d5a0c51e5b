"""One fit per λ, from the largest down, each starting where the last ones point."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from softmax_core.data.dataset import Dataset
from softmax_core.runs.run import Run
from softmax_core.runs.settings import Settings
from softmax_core.runs.split import split_sizes
from softmax_core.runs.training import train

Sweep = tuple[Run, ...]  # each with only its last snapshot

LAMS = tuple(float(f"{lam:.1e}") for lam in np.logspace(-1, -6, 10))


def sweep_settings(settings: Settings) -> Settings:
    """What a sweep keeps of the visitor's settings: it always fits to the optimum."""
    return replace(
        settings, lam=LAMS[0], solver="auto", iterations=100, learning_rate=Settings().learning_rate
    )


def sweep(
    dataset: Dataset,
    settings: Settings,
    on_progress: Callable[[Sweep], object] = lambda runs: None,
    lams: Sequence[float] = LAMS,
) -> Sweep:
    """`lams` should fall by equal factors."""
    if not split_sizes(dataset, settings)[1]:
        raise ValueError("Choosing λ needs validation rows. Raise the validation size on Train.")
    runs: Sweep = ()
    for lam in lams:
        start = runs[-1].last.params.astype(float) if runs else None
        if start is not None and len(runs) > 1:  # Optima move smoothly with log λ: extend the line.
            start += start - runs[-2].last.params
        run = train(
            dataset,
            replace(sweep_settings(settings), lam=lam),
            lambda _, done=runs: on_progress(done),
            start,
        )  # type: ignore[misc]
        runs += (replace(run, snapshots=(run.last,)),)
    return runs


def best_on_validation(runs: Sweep) -> Run:
    return min(runs, key=lambda run: run.last.validation_loss or 0)
