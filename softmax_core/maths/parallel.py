"""Spreads rows over the cores.

Our own threads do it, with BLAS held to one thread: that way the exponentials run in parallel too,
and the separate thread pools of NumPy and SciPy do not fight. Chunks depend on the data's shape
alone and are summed in order, so the number of cores never changes a result.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

CHUNK_VALUES = 3_000_000  # fits the last-level cache, and dwarfs the cost of a Python call
FEWEST_VALUES_TO_SHARE = 500_000
MOST_THREADS = 8  # beyond this, memory is the limit

Item = TypeVar("Item")
Result = TypeVar("Result")

_blas = ThreadpoolController().select(user_api="blas")
_blas_lock = threading.Lock()
_blas_limit = ExitStack()
_blas_users = 0


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """The limit is process-wide, so the first fit to start sets it and the last to end lifts it."""
    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _keeper(os.getpid()).submit(_hold_blas).result()
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _keeper(os.getpid()).submit(_blas_limit.close).result()


def _hold_blas() -> None:
    _blas_limit.enter_context(_blas.limit(limits=1))


@cache
def _keeper(process: int) -> ThreadPoolExecutor:
    """Only the thread that set a limit can lift it, so one thread does both for every fit."""
    return ThreadPoolExecutor(1, "blas-limit")


def cores() -> int:
    """Those that this process may use, within its affinity and its container's CPU quota."""
    from joblib import cpu_count  # type: ignore[import-untyped]  # slow to import

    return int(cpu_count())


@cache
def _pool(process: int, niceness: int) -> ThreadPoolExecutor:
    """A forked child inherits a pool without its threads, and threads their creator's priority."""
    hold_mkl = partial(_blas.select(internal_api="mkl").limit, limits=1)  # Its limit is per thread.
    return ThreadPoolExecutor(min(cores(), MOST_THREADS), "softmax", hold_mkl)


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    if len(items) == 1:
        return [work(items[0])]
    handling = np.geterr()  # which is per thread

    def work_as_caller(item: Item) -> Result:
        with np.errstate(**handling):
            return work(item)

    with single_threaded_blas():
        pool = _pool(os.getpid(), os.nice(0) if hasattr(os, "nice") else 0)
        return list(pool.map(work_as_caller, items))


def chunks(rows: int, width: int) -> list[slice]:
    """Equal runs of rows; an even number of them, unless one is too small to share."""
    values = rows * width
    count = 1 if values < FEWEST_VALUES_TO_SHARE else 2 * -(-values // (2 * CHUNK_VALUES))
    size = max(1, -(-rows // count))
    return [slice(start, start + size) for start in range(0, max(rows, 1), size)]
