"""Trains a rung that can be stopped. Library models have no callback, so they get a process."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import psutil

from softmax_core.ladder.rungs import OUR_RUNGS, Rung, climb

TRAINING_SIZE, TEST_SIZE = 8000, 2000  # All the rungs together then take about half a minute.


def climb_stoppably(name: str, report: Callable[[None], None]) -> Rung:
    """`report` is called often, and may raise to stop."""
    if name in OUR_RUNGS:
        return climb(name, TRAINING_SIZE, TEST_SIZE, lambda: report(None))
    command = [sys.executable, "-m", __name__, name, str(os.getpid())]
    root = Path(__file__).parents[2]
    # Its own session keeps Ctrl-C from printing its traceback.
    with (
        TemporaryFile() as result,
        subprocess.Popen(
            command, cwd=root, stdin=subprocess.DEVNULL, stdout=result, start_new_session=True
        ) as process,
    ):
        try:
            while process.poll() is None:
                report(None)
                time.sleep(0.1)
        finally:
            process.kill()
        result.seek(0)
        rung: Rung = pickle.load(result)  # written by the lines below, never by a visitor
        return rung


def _exit_with(server: psutil.Process) -> None:
    """By polling: on Windows, a thread blocked on a pipe would hang SciPy's import."""
    with suppress(psutil.Error):
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(
        target=_exit_with, args=[psutil.Process(int(sys.argv[2]))], daemon=True
    ).start()
    if hasattr(os, "nice"):
        os.nice(10)  # Pages and fits come first.
    pickle.dump(climb(sys.argv[1], TRAINING_SIZE, TEST_SIZE), sys.stdout.buffer)
