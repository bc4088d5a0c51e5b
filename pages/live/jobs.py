"""Background work for many visitors on few cores.

A job is a thread that reports through one callback. That callback is also where it waits while
nobody wants more, gives way to others in the queue, and ends when nobody is left. Visitors hold
tickets, never the job itself, so that several can share one job and none can stop another's.
"""

import logging
import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar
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
        self.queue: list[Job[Any]] = []


FITS = Lane(turn_seconds=8, patience_seconds=150)
QUICK_FITS = Lane(turn_seconds=0.5, patience_seconds=150)  # so as not to wait behind long ones
LADDER = Lane(turn_seconds=math.inf, patience_seconds=15)


class _Abandoned(Exception):
    pass


class Job(Generic[Value]):
    def __init__(self, work: Work[Value], lane: Lane) -> None:
        self.value: Value | None = None  # the latest report
        self.reports = 0
        self.ended = False
        self.problem: str | None = None
        self.tickets: WeakSet[Ticket[Value]] = WeakSet()
        self._lane, self._turn_seconds = lane, lane.turn_seconds
        self._turn_began = self._last_seen = time.monotonic()
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)

    @property
    def ahead(self) -> int:
        """How many jobs come first."""
        with _changed:
            return self._lane.queue.index(self) if self in self._lane.queue else 0

    def start(self) -> None:
        self._lane.queue.append(self)
        self._thread.start()

    def _run(self, work: Work[Value]) -> None:
        if sys.platform == "linux":  # where priority is per thread
            os.nice(NICENESS)
        try:
            self._wait_for_turn()
            self.value = work(self._report)
        except _Abandoned:
            pass
        except ValueError as problem:
            self.problem = str(problem)
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.problem = "This run failed unexpectedly. The server's log has the details."
        with _changed:
            self.ended = True
            self._leave_queue()

    def _report(self, value: Value) -> None:
        self.value, self.reports = value, self.reports + 1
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
        wanted = [ticket.wanted for ticket in self.tickets if ticket.is_present()]
        if wanted:
            self._last_seen = time.monotonic()
        if not self.tickets or time.monotonic() - self._last_seen > self._lane.patience_seconds:
            self.problem = "Stopped before its end."
            raise _Abandoned
        return self._lane.turn_seconds == math.inf or max(wanted, default=0) > self.reports


_shared: WeakValueDictionary[Hashable, Job[Any]] = WeakValueDictionary()
_remembered: deque[Job[Any]] = deque(maxlen=MOST_REMEMBERED)


class Ticket(Generic[Value]):
    """One visitor's claim on the work named `key`, which is done once for all who ask."""

    def __init__(
        self,
        key: Hashable,
        work: Work[Value],
        is_present: Callable[[], bool],
        *,
        remember: bool,  # whether to keep the result for later visitors
        lane: Lane = FITS,
    ) -> None:
        self.is_present = is_present
        self.wanted = math.inf  # how many reports
        with _changed:
            job = _shared.get(key)
            if job is None or job.problem:
                _shared[key] = job = Job(work, lane)
                job.start()
            if remember and job not in _remembered:
                _remembered.append(job)
            self.job: Job[Value] = job
            job.tickets.add(self)
            _changed.notify_all()

    def want(self, reports: float) -> None:
        with _changed:
            self.wanted = reports
            _changed.notify_all()

    def release(self) -> None:
        with _changed:
            self.job.tickets.discard(self)
            _changed.notify_all()
