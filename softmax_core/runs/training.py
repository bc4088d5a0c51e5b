"""From settings to a run."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.data.dataset import Dataset
from softmax_core.data.encoding import TableEncoding
from softmax_core.digits.features import ImageFeatures
from softmax_core.maths.network import NetworkObjective
from softmax_core.maths.objective import Differentiable, Objective, Point
from softmax_core.maths.parallel import parallel_map
from softmax_core.maths.terms import cross_entropy
from softmax_core.runs.run import Run
from softmax_core.runs.settings import Settings
from softmax_core.runs.split import split
from softmax_core.solvers.driver import DEFAULT_TOL, Method, minimise
from softmax_core.solvers.snapshot import Snapshot

MOST_SNAPSHOTS, FEWEST_SNAPSHOTS = 256, 16
MOST_SNAPSHOT_VALUES = 2_500_000
BATCH = 8  # of quick iterations, which share one pass over the validation rows


def objectives(
    dataset: Dataset, settings: Settings
) -> tuple[Differentiable, Differentiable, ImageFeatures | TableEncoding]:
    """J on the training rows and on the validation rows, and the features that both use."""
    parts, classes = split(dataset, settings), len(dataset.class_names)
    shared = parts.X, parts.y, classes, settings.lam
    objective: Differentiable = (
        NetworkObjective(*shared, settings.width, settings.activation, settings.seed)
        if settings.width
        else Objective(*shared, settings.parameterization, settings.intercept)
    )
    return objective, replace(objective, X=parts.validation_X, y=parts.validation_y), parts.features


def train(
    dataset: Dataset,
    settings: Settings,
    on_iteration: Callable[[Run], object] = lambda run: None,
    start: Floats | None = None,
    tol: float = DEFAULT_TOL,
) -> Run:
    """`on_iteration` gets the run so far. It may block, to pause, or raise, to stop."""
    settings = replace(settings, data=dataset.key)
    objective, validation, features = objectives(dataset, settings)
    run = Run(settings, dataset, features, ())
    seconds, since = 0.0, time.perf_counter()

    unvalidated: list[Snapshot] = []

    def publish() -> None:
        nonlocal run
        for snapshot in _validated(unvalidated, validation):
            run = replace(run, snapshots=(*_thinned(run.snapshots), snapshot))
            on_iteration(run)
        unvalidated.clear()

    def record(iteration: int, point: Point) -> None:
        nonlocal seconds, since
        seconds += time.perf_counter() - since
        figures = point.data_loss, point.penalty, _accuracy(point.scores, objective.y)
        params = point.params.astype(np.float32)
        unvalidated.append(Snapshot(iteration, seconds, *figures, None, None, params))
        if iteration < BATCH or iteration % BATCH == 0 or settings.solver in ("auto", "adam"):
            publish()
        since = time.perf_counter()

    method = Method(
        settings.solver, settings.iterations, tol, settings.learning_rate, settings.seed
    )
    fit = minimise(objective, method, record, start)
    publish()
    return replace(run, outcome=fit.outcome, advice=fit.advice)


def _accuracy(scores: Floats, y: Ints) -> float:
    """A tie counts as a fair guess, so that a run starts at 1/K."""
    best = scores == scores.max(axis=1, keepdims=True)
    right = best[np.arange(len(y)), y]
    return float(np.mean(right if np.count_nonzero(best) == len(y) else right / best.sum(axis=1)))


def measure(objective: Differentiable, several: list[Floats]) -> list[tuple[float, float]]:
    """The data loss and the accuracy of each set of parameters, in one pass over the rows."""
    y, each = objective.y, objective.scores_at_each(several)

    def figures(i: int) -> tuple[float, float]:
        scores = np.asfortranarray(each[i])
        return cross_entropy(scores, y)[0] / len(y), _accuracy(scores, y)

    return parallel_map(figures, range(len(several)))


def _validated(snapshots: list[Snapshot], validation: Differentiable) -> list[Snapshot]:
    if not (snapshots and len(validation.y)):
        return snapshots
    figures = measure(validation, [snapshot.params for snapshot in snapshots])
    return [
        replace(snapshot, validation_loss=loss, validation_accuracy=accuracy)
        for snapshot, (loss, accuracy) in zip(snapshots, figures, strict=True)
    ]


def _thinned(snapshots: tuple[Snapshot, ...]) -> tuple[Snapshot, ...]:
    """Keeps the early iterations, where most happens, and an ever wider stride of the rest."""
    if not snapshots:
        return snapshots
    most = int(
        np.clip(MOST_SNAPSHOT_VALUES // snapshots[0].params.size, FEWEST_SNAPSHOTS, MOST_SNAPSHOTS)
    )
    if len(snapshots) < most:
        return snapshots
    early = most // 4
    stride = 1 << ((snapshots[-1].iteration - early) // (most - early - 2)).bit_length()
    return tuple(s for s in snapshots if s.iteration < early or s.iteration % stride == 0)
