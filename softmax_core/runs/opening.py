"""The finished run of the default settings, shipped so that the app opens on a result."""

from functools import cache

import numpy as np

from softmax_core.assets import asset
from softmax_core.data.mnist import mnist
from softmax_core.runs.run import FIGURES, Run, Snapshot
from softmax_core.runs.settings import Settings

FILE = asset("models", "opening_run.npz")


def save_opening_run(run: Run) -> None:
    figures = [[getattr(snapshot, name) for name in FIGURES] for snapshot in run.snapshots]
    params = [snapshot.params for snapshot in run.snapshots]
    np.savez_compressed(FILE, figures=figures, params=params, outcome=str(run.outcome))


@cache
def opening_run() -> Run:
    with np.load(FILE) as saved:
        snapshots = tuple(
            Snapshot(int(figures[0]), *figures[1:], params=params)  # type: ignore[misc]
            for figures, params in zip(saved["figures"].tolist(), saved["params"], strict=True)
        )
        return Run(Settings(), mnist(), Settings().features, snapshots, saved["outcome"].item())
