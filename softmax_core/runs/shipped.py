"""Results for the default settings, shipped so that the app opens on them and λ answers at once."""

from dataclasses import replace
from functools import cache
from typing import Any, get_args

import numpy as np

from softmax_core.assets import asset
from softmax_core.data.mnist import mnist
from softmax_core.maths.objective import Parameterization
from softmax_core.runs.path import KNOTS, LambdaPath, fit_path, path_settings
from softmax_core.runs.run import Run
from softmax_core.runs.settings import Settings
from softmax_core.runs.training import train
from softmax_core.solvers.snapshot import FIGURES, Snapshot

RUN_FILE = asset("models", "opening_run.npz")
PATH_FILES = {
    path_settings(Settings(parameterization=kind)): asset("models", f"path_{kind}.npz")
    for kind in get_args(Parameterization)
}


def _as_arrays(snapshots: list[Snapshot]) -> dict[str, Any]:
    figures = [[getattr(snapshot, name) for name in FIGURES] for snapshot in snapshots]
    return {"figures": figures, "params": [snapshot.params for snapshot in snapshots]}


def _snapshots(saved: Any) -> tuple[Snapshot, ...]:
    return tuple(
        Snapshot(int(figures[0]), *figures[1:], params=params)  # type: ignore[misc]
        for figures, params in zip(saved["figures"].tolist(), saved["params"], strict=True)
    )


def build_opening_run() -> None:
    run = train(mnist(), Settings())
    np.savez_compressed(RUN_FILE, outcome=str(run.outcome), **_as_arrays(list(run.snapshots)))


def build_paths() -> None:
    for settings, file in PATH_FILES.items():
        path = fit_path(mnist(), settings)
        knots = _as_arrays([run.last for run in path.runs])
        np.savez_compressed(file, along=np.asarray(path.figures), **knots)


@cache
def opening_run() -> Run:
    with np.load(RUN_FILE) as saved:
        return Run(Settings(), mnist(), "pixels", _snapshots(saved), saved["outcome"].item())


@cache
def shipped_paths() -> dict[Settings, LambdaPath]:
    paths = {}
    for settings, file in PATH_FILES.items():
        with np.load(file) as saved:
            runs = tuple(
                Run(replace(settings, lam=lam), mnist(), "pixels", (snapshot,), "converged")
                for lam, snapshot in zip(KNOTS, _snapshots(saved), strict=True)
            )
            paths[settings] = LambdaPath(runs, saved["along"])
    return paths
