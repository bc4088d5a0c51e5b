"""Trains rungs live. Library models have no callback, so they get a process that can be ended."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from softmax_core.ladder.rungs import OUR_RUNGS, Rung, climb
from softmax_core.runs.jobs import LADDER, Ticket

TRAINING_SIZE, TEST_SIZE = 8000, 2000  # All the rungs together then take about half a minute.


def rung_ticket(name: str, is_present: Callable[[], bool]) -> Ticket[Rung | None]:
    return Ticket(("rung", name), partial(_climb, name), is_present, remember=True, lane=LADDER)


def _climb(name: str, report: Callable[[None], None]) -> Rung:
    if name in OUR_RUNGS:
        return climb(name, TRAINING_SIZE, TEST_SIZE, lambda: report(None))
    command, root = [sys.executable, "-m", __name__, name], Path(__file__).parents[2]
    # Its own session keeps Ctrl-C from printing its traceback; it ends when our pipe closes.
    with (
        TemporaryFile() as result,
        subprocess.Popen(
            command, cwd=root, stdin=subprocess.PIPE, stdout=result, start_new_session=True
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


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # Pages and fits come first.
    pickle.dump(climb(sys.argv[1], TRAINING_SIZE, TEST_SIZE), sys.stdout.buffer)
