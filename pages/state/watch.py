"""One visitor's place in a run that others may share: play, pause, step, stop and scrub."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from pages.live.jobs import Progress
from pages.state.tasks import run_task
from softmax_core.data.dataset import Dataset
from softmax_core.runs.run import Run
from softmax_core.runs.settings import Settings

REPLAY_SECONDS = 4
SLOWEST_REPLAY = 5  # iterations a second
SHORTEST_SECONDS = 0.5  # Even an instant fit is seen to move.

State = Literal["waiting", "training", "replaying", "paused", "finished", "failed"]


@dataclass(frozen=True)
class Sight:
    """How a watched run stood when it was looked at."""

    settings: Settings
    dataset: Dataset
    state: State
    run: Run | None  # all that is computed
    shown: Run | None  # the same, up to the visitor's place in it
    moving: bool  # whether `shown` will change by itself
    progress: Progress[Run]

    @property
    def iteration(self) -> int:
        return self.shown.last.iteration if self.shown else 0

    @property
    def last_iteration(self) -> int:
        ended = self.run and self.run.outcome
        return max(1, self.run.last.iteration) if self.run and ended else self.settings.iterations


@dataclass(frozen=True)
class _Playhead:
    position: float  # an iteration: where it is held, or where it began to play
    began: float | None  # None while it is held
    replay: bool = False
    furthest: int = 0  # that the visitor has seen
    end: int | None = None  # where the visitor stopped the run
    restored: bool = False  # It had finished before a reload, and is being computed again.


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
        self.is_timed = timed or settings != Settings()
        self._task = run_task(dataset, settings, is_present, timed=timed)
        self._head = _Playhead(0, time.monotonic(), replay=not self._task.look().working)
        self._cuts: dict[tuple[Run, float, bool], Run] = {}

    def look(self, held_at: float | None = None) -> Sight:
        """`held_at` is where a finger holds the timeline."""
        head, progress = self._head, self._task.look()
        if held_at is not None:
            head = replace(head, position=self._recorded(held_at), began=None)
        run = progress.value
        if run and head.end is not None and run.last.iteration >= head.end:
            run = self._cut(run, head.end, stopped=True)
        elif run and progress.state in ("stopped", "failed"):
            run = self._cut(run, math.inf, stopped=True)
        computing = progress.working and not (run and run.outcome)

        position = head.position
        if run and head.began is not None:
            length = run.last.iteration
            seconds = min(REPLAY_SECONDS, length / SLOWEST_REPLAY) if head.replay else 0
            position += length * (time.monotonic() - head.began) / max(seconds, SHORTEST_SECONDS)
        shown = run and (self._cut(run, position) if head.began is None else run.until(position))

        state: State
        if shown is run and not computing:
            state, moving = "failed" if progress.state == "failed" else "finished", False
        elif head.began is None:
            state, moving = "paused", computing and (not run or run.last.iteration < position)
        else:
            state = "replaying" if head.replay else "waiting" if progress.ahead else "training"
            moving = True
        return Sight(self.settings, self.dataset, state, run, shown, moving, progress)

    @property
    def is_stopped(self) -> bool:
        return self._head.end is not None

    def _cut(self, run: Run, iteration: float, *, stopped: bool = False) -> Run:
        """The same object each time, so that its model and test accuracy are worked out once."""
        key = run, iteration, stopped
        if (cut := self._cuts.get(key)) is None:
            cut = run.until(iteration)
            if stopped and not cut.outcome:
                cut = replace(cut, outcome="stopped")
            self._cuts = dict([*self._cuts.items(), (key, cut)][-3:])
        return cut

    def _recorded(self, wanted: float) -> int:
        """The snapshot at or beyond `wanted`, so that a key press always gets somewhere."""
        sight = self.look()
        recorded = [at.iteration for at in sight.run.snapshots] if sight.run else [0]
        if wanted < sight.iteration:
            return max((i for i in recorded if i <= wanted), default=0)
        return min((i for i in recorded if i >= wanted), default=recorded[-1])

    def pause(self) -> None:
        if (sight := self.look()).moving:
            self._move(sight.iteration, playing=False)

    def step(self) -> None:
        self._move(self.look().iteration + 1, playing=False)

    def scrub(self, iteration: float) -> None:
        self._move(self._recorded(iteration), playing=False)

    def play(self) -> None:
        """Resumes or, from the end, replays."""
        sight = self.look()
        self._move(sight.iteration if sight.state == "paused" else 0, playing=True)

    def rewind(self) -> None:
        self._move(0, playing=True)

    def skip_to_end(self) -> None:
        """Shows all that there is, and follows whatever is still to come."""
        self._move(math.inf, playing=True)

    def stop(self) -> None:
        """Ends the run at the furthest point seen. A run that has reached its end stays whole."""
        sight = self.look()
        if sight.progress.working and self._head.end is None:
            end = max(self._head.furthest, sight.iteration)
            self._head = replace(self._head, end=end)
            if end <= (sight.run.last.iteration if sight.run else 0):  # not so, after a reload
                self._task.stop()
        self.skip_to_end()

    def give_way(self) -> None:
        """Stops for another run's sake, unless it is only catching up with what was seen."""
        if self._head.restored:
            self.skip_to_end()
        else:
            self.stop()

    def _move(self, iteration: float, *, playing: bool) -> None:
        sight, head = self.look(), self._head
        self._head = replace(
            head,
            position=iteration,
            began=time.monotonic() if playing else None,
            replay=bool(sight.run and sight.run.outcome),
            furthest=max(head.furthest, sight.iteration),
        )
        wanted = math.inf if playing else max(iteration, self._head.furthest)
        self._task.want((wanted if head.end is None else head.end) + 1)  # Iteration 0 counts too.

    def memento(self) -> dict[str, Any]:
        sight, head = self.look(), self._head
        paused_at = sight.iteration if sight.state == "paused" else None
        place = {"paused_at": paused_at, "furthest": head.furthest, "end": head.end}
        place["finished"] = head.restored or bool(sight.run and sight.run.outcome)
        return {"settings": asdict(self.settings), "data": self.dataset.title, **place}

    def restore(self, memento: dict[str, Any]) -> None:
        """The same settings give the same run, so only the visitor's place in it was kept."""
        paused_at, end = memento["paused_at"], memento["end"]
        furthest, end = int(memento["furthest"]), None if end is None else int(end)
        self._head = _Playhead(0, None, furthest=furthest, end=end, restored=memento["finished"])
        self._move(math.inf if paused_at is None else int(paused_at), playing=paused_at is None)
