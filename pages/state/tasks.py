"""The background work that several pages ask for: runs, and paths of optima."""

from collections.abc import Callable
from functools import partial

from pages.live.jobs import FITS, QUICK_FITS, Task, Value
from softmax_core.data.built_in import BUILT_IN
from softmax_core.data.dataset import Dataset
from softmax_core.runs.path import LambdaPath, fit_path, path_settings
from softmax_core.runs.run import Run
from softmax_core.runs.settings import Settings
from softmax_core.runs.shipped import opening_run, shipped_paths
from softmax_core.runs.split import split_sizes
from softmax_core.runs.training import train

QUICK_VALUES = 500_000_000  # read in the whole fit: about half a second's work


def _task(
    work: Callable[[Dataset, Settings, Callable[[Value], None]], Value],
    dataset: Dataset,
    settings: Settings,
    is_present: Callable[[], bool],
    result: Value | None,
) -> Task[Value]:
    rows, _ = split_sizes(dataset, settings)  # Refuses at once what the job would refuse later.
    is_quick = rows * dataset.inputs[:1].size * settings.iterations < QUICK_VALUES
    return Task(
        (work, dataset, settings),
        partial(work, dataset, settings),
        is_present,
        remember=dataset.key in BUILT_IN,
        lane=QUICK_FITS if is_quick else FITS,
        result=result,
    )


def run_task(
    dataset: Dataset, settings: Settings, is_present: Callable[[], bool], *, timed: bool = False
) -> Task[Run]:
    shipped = opening_run() if settings == Settings() and not timed else None
    return _task(train, dataset, settings, is_present, shipped)


def path_task(
    dataset: Dataset, settings: Settings, is_present: Callable[[], bool]
) -> Task[LambdaPath]:
    settings = path_settings(settings)
    return _task(fit_path, dataset, settings, is_present, shipped_paths().get(settings))
