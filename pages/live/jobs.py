"""Background work for many visitors on few cores.

A job is a thread that reports through one callback. That callback is also where it waits while
nobody wants more, gives way to others in the queue, and ends when nobody is left. Visitors hold
a `Task`, never the job itself, so that several can share one job and none can stop another's.
"""

import logging
import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar
from weakref import WeakSet, WeakValueDictionary

Value = TypeVar("Value")
Work = Callable[[Callable[[Value], None]], Value]  # reports as it goes, and returns its result

RECHECK_SECONDS = 0.5  # Nothing announces that a visitor has left or come back.
MOST_REMEMBERED = 24
NICENESS = 5  # so that pages and pens come before fits
LATER_TURNS = 0.25  # of the first: most fits end in their first turn, and the rest are long

_changed = threading.Condition()


class Lane:
    """A queue in which one job works at a time, since one job can keep every core busy."""

    def __init__(self, turn_seconds: float, patience_seconds: float) -> None:
        self.turn_seconds = turn_seconds  # Infinite for work that cannot be suspended.
        self.patience_seconds = patience_seconds  # before a job whose visitors are all away ends
        self.queue: list[_Job[Any]] = []


FITS = Lane(turn_seconds=8, patience_seconds=150)
QUICK_FITS = Lane(turn_seconds=0.5, patience_seconds=150)  # so as not to wait behind long ones
LADDER = Lane(turn_seconds=math.inf, patience_seconds=15)


@dataclass(frozen=True)
class Progress(Generic[Value]):
    """How a task stood when it was looked at."""

    state: Literal["working", "done", "stopped", "failed"]
    value: Value | None = None  # the latest report, or the result
    ahead: int = 0  # jobs before it in the queue
    audience: int = 1  # visitors who share it

    @property
    def working(self) -> bool:
        return self.state == "working"


class _Abandoned(Exception):
    pass


class _Job(Generic[Value]):
    def __init__(self, work: Work[Value], lane: Lane) -> None:
        self.progress: Progress[Value] = Progress("working")
        self.tasks: WeakSet[Task[Value]] = WeakSet()
        self._reports = 0
        self._lane, self._turn_seconds = lane, lane.turn_seconds
        self._turn_began = self._last_seen = time.monotonic()
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)

    def look(self) -> Progress[Value]:
        with _changed:
            ahead = self._lane.queue.index(self) if self in self._lane.queue else 0
            return replace(self.progress, ahead=ahead, audience=len(self.tasks))

    def start(self) -> None:
        self._lane.queue.append(self)
        self._thread.start()

    def _run(self, work: Work[Value]) -> None:
        if sys.platform == "linux":  # where priority is per thread
            os.nice(NICENESS)
        try:
            self._wait_for_turn()
            self.progress = Progress("done", work(self._report))
        except _Abandoned:
            pass
        except Exception:  # Never the visitor's: settings are checked before they are queued.
            logging.getLogger(__name__).exception("A job failed")
            self.progress = replace(self.progress, state="failed")
        with _changed:
            self._leave_queue()

    def _report(self, value: Value) -> None:
        self.progress, self._reports = Progress("working", value), self._reports + 1
        self._wait_for_turn()

    def _leave_queue(self) -> None:
        if self in self._lane.queue:
            self._lane.queue.remove(self)
            _changed.notify_all()

    def _wait_for_turn(self) -> None:
        lane = self._lane
        with _changed:
            if time.monotonic() - self._turn_began > self._turn_seconds and len(lane.queue) > 1:
                self._turn_seconds = lane.turn_seconds * LATER_TURNS
                self._leave_queue()
            while True:
                if not self._is_wanted():
                    self._leave_queue()
                elif self not in lane.queue:
                    lane.queue.append(self)
                if lane.queue[:1] == [self]:
                    return
                _changed.wait(RECHECK_SECONDS)
                self._turn_began = time.monotonic()

    def _is_wanted(self) -> bool:
        wanted = [task.wanted for task in self.tasks if task.is_present()]
        if wanted:
            self._last_seen = time.monotonic()
        if not self.tasks or time.monotonic() - self._last_seen > self._lane.patience_seconds:
            self.progress = replace(self.progress, state="stopped")
            raise _Abandoned
        return self._lane.turn_seconds == math.inf or max(wanted, default=0) > self._reports


_shared: WeakValueDictionary[Hashable, _Job[Any]] = WeakValueDictionary()
_remembered: deque[_Job[Any]] = deque(maxlen=MOST_REMEMBERED)


class Task(Generic[Value]):
    """One visitor's handle on the work named `key`, which is done once for all who ask."""

    def __init__(
        self,
        key: Hashable,
        work: Work[Value],
        is_present: Callable[[], bool],
        *,
        remember: bool = False,  # whether to keep the result for later visitors
        lane: Lane = FITS,
        result: Value | None = None,  # if it is known already
    ) -> None:
        self.is_present = is_present
        self.wanted = math.inf  # how many reports
        self._source: _Job[Value] | Progress[Value] = Progress("done", result)
        if result is not None:
            return
        with _changed:
            job = _shared.get(key)
            if job is None or job.progress.state in ("stopped", "failed"):
                _shared[key] = job = _Job(work, lane)
                job.start()
            if remember and job not in _remembered:
                _remembered.append(job)
            self._source = job
            job.tasks.add(self)
            _changed.notify_all()

    def look(self) -> Progress[Value]:
        source = self._source
        return source if isinstance(source, Progress) else source.look()

    def want(self, reports: float) -> None:
        """The job waits after that many reports, unless somebody else wants more."""
        with _changed:
            self.wanted = reports
            _changed.notify_all()

    def stop(self) -> None:
        """Keeps what there is. The job goes on only if somebody else wants it."""
        with _changed:
            if isinstance(job := self._source, _Job) and job.progress.working:
                self._source = Progress("stopped", job.progress.value)
                job.tasks.discard(self)
                _changed.notify_all()
