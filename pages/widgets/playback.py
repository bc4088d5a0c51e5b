"""A run's status, its Pause, Step and Stop, and its timeline."""

from collections.abc import Callable
from html import escape
from typing import Any

from pages.live.channel import FAILED, Action, Slots, Values
from pages.live.jobs import Progress
from pages.state.visitor import Visitor
from pages.state.watch import Sight, Watch
from pages.widgets.form import button, named, row
from pages.widgets.text import summary
from softmax_core.runs.split import split_sizes

# Between frames. A fit on the browser's machine loses the time that they take to draw.
REPLAY_SECONDS, QUICKEST_SECONDS, LIVE_SECONDS, SLOWEST_SECONDS = 0.03, 0.06, 0.3, 5.0
SHARED_FRAMES_A_SECOND = 50  # among all who watch one fit
ENDINGS = {
    "converged": "converged after {iterations}",
    "reached its iterations": "reached its {iterations}",
    "stopped": "stopped after {iterations}",
    "diverged": "diverged after {iterations}. Lower the learning rate",
}


def queue_place(ahead: int) -> str:
    return f"Waiting for a turn: number {ahead} in the queue"


def status(headline: str, details: str) -> str:
    return f'<div class="status"><b>{escape(headline)}</b> <small>{escape(details)}</small></div>'


def task_pace(progress: Progress[Any], seconds: float = LIVE_SECONDS) -> float | None:
    """The further back in the queue, the less there is to see."""
    if not progress.working:
        return None
    shared = max(seconds, progress.audience / SHARED_FRAMES_A_SECOND)
    return min(0.5 * progress.ahead, SLOWEST_SECONDS) or shared


def tasks_pace(visitor: Visitor) -> float | None:
    paces = (task_pace(task.look()) for _, task in visitor.tasks.values())
    return min(filter(None, paces), default=None)


def pace(watch: Watch) -> float | None:
    sight = watch.look()
    if not sight.moving:
        return None
    seconds = REPLAY_SECONDS
    if sight.state != "paused" and (last := sight.run and sight.run.last):
        # Frames come fastest at the start, where most happens, and when the end is near.
        left = 0 if sight.settings.solver == "auto" else sight.settings.iterations - last.iteration
        to_come = left * last.seconds / max(1, last.iteration)
        seconds = min(QUICKEST_SECONDS + min(last.seconds / 2, to_come), LIVE_SECONDS)
    return task_pace(sight.progress, seconds) or REPLAY_SECONDS


def headline(sight: Sight) -> str:
    if sight.state == "finished" and sight.shown and sight.shown.outcome:
        count = f"{sight.iteration:,} iteration{'s' * (sight.iteration != 1)}"
        return "Finished: " + ENDINGS[sight.shown.outcome].format(iterations=count)
    place = f"iteration {sight.iteration:,} of {sight.last_iteration:,}"
    return {
        "finished": "Finished: stopped before it began",
        "failed": f"Finished. {FAILED}",
        "paused": f"Paused at {place}",
        "replaying": f"Replaying a computed run: {place}",
        "waiting": queue_place(sight.progress.ahead),
        "training": f"Training: {place}",
    }[sight.state]


def look(watch: Watch, values: Values) -> Sight:
    """At the place where the timeline is held, if it is."""
    return watch.look(float(values["_timeline"]) if "_timeline" in values else None)


def playback(sight: Sight) -> Slots:
    rows = "{:,} training and {:,} validation rows".format(
        *split_sizes(sight.dataset, sight.settings)
    )
    ended = sight.state in ("finished", "failed")
    label, icon = ("Resume", "play_arrow") if sight.state == "paused" else ("Pause", "pause")
    if ended:
        label, icon = "Replay", "replay"
    timeline = (
        f'<input class="timeline" type="range" max="{sight.last_iteration}" aria-label="Timeline" '
        f'{named("_timeline", sight.iteration)} aria-valuetext="iteration {sight.iteration}">'
    )
    return {
        "run-status": status(
            headline(sight), f"{sight.dataset.title}, {rows}; {summary(sight.settings)}"
        ),
        "playback": row(
            button("playback", label, label, icon=icon, disabled=ended and not sight.shown),
            button("playback", "Step", "Step", icon="skip_next", disabled=ended),
            button("playback", "Stop", "Stop", icon="stop", disabled=ended),
            timeline,
        ),
    }


def playback_actions(current: Callable[[], Watch]) -> dict[str, Action]:
    commands = {
        "Pause": Watch.pause,
        "Resume": Watch.play,
        "Replay": Watch.rewind,
        "Step": Watch.step,
        "Stop": Watch.stop,
    }
    return {
        "playback": lambda label: commands[label](current()),
        "_timeline": lambda iteration: current().scrub(float(iteration)),
    }
