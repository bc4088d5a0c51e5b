"""The optimum for every λ: a fit at least every half decade, and a spline through them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.data.dataset import Dataset
from softmax_core.maths.terms import weight_decay
from softmax_core.runs.run import Run
from softmax_core.runs.settings import Settings
from softmax_core.runs.training import measure, objectives, train
from softmax_core.solvers.driver import DEFAULT_TOL
from softmax_core.solvers.snapshot import Snapshot

_STEPS = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.4, 2.7, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
LAMS = (*(float(f"{step}e{power}") for power in range(-6, 0) for step in _STEPS), 1.0)
# Fitted in this order, each from where the last ones point. Accuracy changes fastest at the top.
KNOTS = (1.0, 0.55, 0.3, 0.18, *LAMS[-1 - len(_STEPS) :: -len(_STEPS) // 2])
# Weights of the last one, two or three optima. The third bends half as far as a parabola.
EXTENSIONS = ([1.0], [-1.0, 2.0], [0.5, -2.0, 2.5])
SCORES_AT_ONCE = 4_000_000


def _spline(lams: Sequence[float], values: Any) -> Callable[[float], Floats]:
    """Optima move smoothly with log λ."""
    from scipy.interpolate import CubicSpline  # slow to import

    curve = CubicSpline(np.log(lams), np.array(values, float))
    return lambda lam: np.asarray(curve(np.log(lam)))


@dataclass(frozen=True, eq=False)
class LambdaPath:
    runs: tuple[Run, ...]  # at the knots fitted so far, each with only its last snapshot
    # For each of LAMS, the spline's own loss and accuracy in training and, if it has any rows, in
    # validation. None until every knot is fitted.
    figures: Floats | None = None

    @cached_property
    def _params(self) -> Callable[[float], Floats]:
        return _spline(KNOTS[::-1], [run.last.params for run in self.runs[::-1]])

    @cached_property
    def _figures(self) -> Callable[[float], Floats]:
        return _spline(LAMS, self.figures)

    def at(self, lam: float) -> Run:
        """The optimum, as a run of one snapshot, for any λ within LAMS on a whole path."""
        params = self._params(lam)
        loss, accuracy, *validation = self._figures(lam).tolist()
        penalty, _ = weight_decay(params[:, :-1], lam)
        validation = validation or [None, None]
        snapshot = Snapshot(0, 0, loss, penalty, accuracy, validation[0], validation[1], params)
        first = self.runs[0]
        settings = replace(first.settings, lam=lam)
        return Run(settings, first.dataset, first.features, (snapshot,), "converged")

    @property
    def best(self) -> float | None:
        """The λ with the lowest validation loss, once all are known."""
        if self.figures is None or self.figures.shape[1] < 3:
            return None
        return LAMS[self.figures[:, 2].argmin()]


def path_settings(settings: Settings) -> Settings:
    """What a path keeps of the visitor's settings: it always fits to the optimum."""
    rate = Settings().learning_rate
    return replace(settings, lam=KNOTS[0], solver="auto", iterations=100, learning_rate=rate)


def fit_path(
    dataset: Dataset,
    settings: Settings,
    on_progress: Callable[[LambdaPath], object] = lambda path: None,
) -> LambdaPath:
    path, settings = LambdaPath(()), path_settings(settings)

    def report(_: Run | None = None) -> None:
        on_progress(path)

    for lam in KNOTS:
        last = [run.last.params.astype(float) for run in path.runs[-3:]]
        start = np.tensordot(EXTENSIONS[len(last) - 1], last, 1) if last else None
        # Under a large λ, J is so flat that accuracy still moves when J has all but settled.
        tol = float(np.clip(1e-8 / lam, 1e-7, DEFAULT_TOL))
        run = train(dataset, replace(settings, lam=lam), report, start, tol)
        path = LambdaPath((*path.runs, replace(run, snapshots=(run.last,))))

    parts = [part for part in objectives(dataset, settings)[:2] if len(part.y)]
    batch, figures = max(1, SCORES_AT_ONCE // (len(parts[0].y) * parts[0].classes)), []
    for first in range(0, len(LAMS), batch):
        report()
        several = [path._params(lam) for lam in LAMS[first : first + batch]]
        figures.append(np.hstack([measure(part, several) for part in parts]))
    return replace(path, figures=np.vstack(figures))
