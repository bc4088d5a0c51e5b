"""One visitor's view of a run that others may share: play, pause, step, stop and scrub."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pages.live.jobs import FITS, QUICK_FITS, Job, Ticket, Value
from softmax_core.data.built_in import BUILT_IN
from softmax_core.data.dataset import Dataset
from softmax_core.runs.opening import opening_run
from softmax_core.runs.run import Run
from softmax_core.runs.settings import Settings
from softmax_core.runs.split import split_sizes
from softmax_core.runs.training import train

QUICK_VALUES = 500_000_000  # read in the whole fit: about half a second's work
REPLAY_SECONDS = 4
SLOWEST_REPLAY = 5  # iterations a second
SHORTEST_SECONDS = 0.5  # Even an instant fit is seen to move.


def ticket_for(
    work: Callable[[Dataset, Settings, Callable[[Value], None]], Value],
    dataset: Dataset,
    settings: Settings,
    is_present: Callable[[], bool],
) -> Ticket[Value]:
    """Queues a run or a sweep. Each upload is its own data set, so its jobs are never shared."""
    rows, _ = split_sizes(dataset, settings)  # Refuses at once what the job would refuse later.
    is_quick = rows * dataset.inputs[:1].size * settings.iterations < QUICK_VALUES
    return Ticket(
        (work, dataset, settings),
        partial(work, dataset, settings),
        is_present,
        remember=dataset.key in BUILT_IN,
        lane=QUICK_FITS if is_quick else FITS,
    )


class Watch:
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        is_present: Callable[[], bool],
        *,
        timed: bool = False,
    ) -> None:
        """A `timed` run is never the shipped one, whose seconds are from another machine."""
        self.dataset, self.settings = dataset, settings
        self.problem: str | None = None
        self._ticket: Ticket[Run] | None = None
        self._run = opening_run() if settings == Settings() and not timed else None
        if self._run is None:
            self._ticket = ticket_for(train, dataset, settings, is_present)
        self._seen_whole = False
        self._held_at: float | None = None  # the iteration shown, while paused or scrubbing
        self._shown: Run | None = None
        self._play_from(0)

    @property
    def run(self) -> Run | None:
        """All that is computed so far."""
        if ticket := self._ticket:
            ended = ticket.job.ended  # read first: the value is final once this is set
            self._run = ticket.job.value
            if ended:
                self._ticket, self.problem = None, ticket.job.problem
                self._end()
        return self._run

    @property
    def shown(self) -> Run | None:
        """The run up to the visitor's place in it."""
        if (run := self.run) is None:
            return None
        position = self._held_at
        if position is None:
            seconds = (
                min(REPLAY_SECONDS, run.last.iteration / SLOWEST_REPLAY)
                if self.replaying
                else SHORTEST_SECONDS
            )
            share = (time.monotonic() - self._began) / max(seconds, 0.01)
            position = self._origin + share * run.last.iteration
        self._shown = run.until(position)
        self._seen_whole |= self._shown.outcome is not None
        return self._shown

    @property
    def computing(self) -> bool:
        _ = self.run  # notices a job that has ended
        return self._ticket is not None

    @property
    def paused(self) -> bool:
        return self._held_at is not None

    @property
    def moving(self) -> bool:
        """Whether what is shown will change by itself."""
        if self._held_at is not None:
            return self.computing and (
                self._run is None or self._run.last.iteration < self._held_at
            )
        return self.computing or self._shown is not self._run

    @property
    def job(self) -> Job[Run] | None:
        return self._ticket.job if self._ticket else None

    @property
    def ahead(self) -> int:
        """Runs before this one in the queue."""
        return self._ticket.job.ahead if self._ticket else 0

    @property
    def audience(self) -> int:
        """How many visitors share the computation."""
        return len(self._ticket.job.tickets) if self._ticket else 1

    def pause(self) -> None:
        self._go_to(shown.last.iteration if (shown := self.shown) else 0)

    def step(self) -> None:
        self._go_to(shown.last.iteration + 1 if (shown := self.shown) else 0)

    def scrub(self, snapshot: int) -> None:
        if run := self.run:
            self._go_to(run.snapshots[min(snapshot, len(run.snapshots) - 1)].iteration)

    def skip_to_end(self) -> None:
        """Shows all that there is, and follows whatever is still to come."""
        self._play_from(math.inf)
        self._seen_whole = not self.computing

    def _go_to(self, iteration: float) -> None:
        self._held_at = iteration
        if self._ticket:
            self._ticket.want(iteration + 1)  # The first report is iteration 0.

    def play(self) -> None:
        """Resumes or, from the end, replays."""
        shown = self.shown
        self._play_from(shown.last.iteration if shown and not shown.outcome else 0)

    def stop(self) -> None:
        """Ends the run where it is shown or, if it has been seen to its end, skips there."""
        shown = self.shown
        if self._ticket:
            self._ticket.release()
        if not self._seen_whole:
            self._ticket, self._run = None, shown
            self.problem = None if shown else "Stopped before it began."
            self._end()
        self.skip_to_end()

    def _play_from(self, iteration: float) -> None:
        self.replaying = not self.computing
        self._held_at, self._origin, self._began = None, iteration, time.monotonic()
        if self._ticket:
            self._ticket.want(math.inf)

    def _end(self) -> None:
        if self._run and not self._run.outcome:
            self._run = replace(self._run, outcome="stopped")
