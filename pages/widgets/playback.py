"""A run's status, its Pause, Step and Stop, and its timeline."""

import itertools
import os
import time
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.live.jobs import Job
from pages.state.watch import Watch
from pages.widgets.frames import Frame, Screen
from pages.widgets.scripts import FRAME_SECONDS, slots, tick, timeline
from pages.widgets.text import summary
from softmax_core.runs.run import Run
from softmax_core.runs.split import split_sizes

Views = Callable[[Watch, Run | None], dict[str, str]]  # HTML, by the key of its place

# Between frames. A fit on the browser's machine loses the time that they take to draw.
REPLAY_SECONDS, LIVE_SECONDS, SLOWEST_SECONDS = 0.03, 0.8 / (os.cpu_count() or 1), 5.0
SHARED_FRAMES_A_SECOND = 50  # among all who watch one fit
RERUN_COST = 3  # in frames
STARTED, FRAME_NUMBERS = time.time(), itertools.count()
ENDINGS = {
    "converged": "converged after {iterations}",
    "reached its iterations": "reached its {iterations}",
    "stopped": "stopped after {iterations}",
    "diverged": "diverged after {iterations}. Try a smaller learning rate",
}


def queue_place(ahead: int) -> str:
    return f"Waiting for a turn: number {ahead} in the queue"


def _headline(watch: Watch, shown: Run | None) -> str:
    if watch.problem and (shown is None or shown.outcome):
        return f"Finished: {watch.problem}"
    if shown and shown.outcome:
        count = shown.last.iteration
        return "Finished: " + ENDINGS[shown.outcome].format(
            iterations=f"{count:,} iteration{'s' * (count != 1)}"
        )
    place = f"iteration {shown.last.iteration if shown else 0:,} of {last_iteration(watch):,}"
    if watch.paused:
        return f"Paused at {place}"
    if watch.replaying:
        return f"Replaying a computed run: {place}"
    return queue_place(watch.ahead) if watch.ahead else f"Training: {place}"


def last_iteration(watch: Watch) -> int:
    run = watch.run
    return max(1, run.last.iteration) if run and run.outcome else watch.settings.iterations


def _pace(ahead: int, seconds: float) -> float:
    """The further back in the queue, the less there is to see."""
    return min(0.5 * ahead, SLOWEST_SECONDS) if ahead else seconds


def job_pace(job: Job[Any]) -> float | None:
    """Ask before reading the job's value, so that its last one is never missed."""
    return None if job.ended else _pace(job.ahead, 3 * FRAME_SECONDS)


def _watch_pace(watch: Watch) -> float | None:
    if not watch.moving:
        return None
    seconds = REPLAY_SECONDS
    if watch.computing and not watch.paused:
        # Frames come fastest at the start, where most happens.
        so_far = run.last.seconds if (run := watch.run) else 0
        seconds = max(seconds, min(0.1 + so_far / 3, LIVE_SECONDS))
    return _pace(watch.ahead, max(seconds, watch.audience / SHARED_FRAMES_A_SECOND))


def _frame(watch: Watch, views: Views, shown: Run | None) -> Frame:
    rows = "{:,} training and {:,} validation rows".format(
        *split_sizes(watch.dataset, watch.settings)
    )
    details = f"{watch.dataset.title}, {rows}; {summary(watch.settings)}"
    status = (
        f'<div class="status"><b>{escape(_headline(watch, shown))}</b> '
        f"<small>{escape(details)}</small></div>"
    )
    count = len(run.snapshots) if (run := watch.run) else 1
    to_come = min(last_iteration(watch), count + 100) if watch.computing else 0
    return {
        "sheet": STARTED,
        "number": next(FRAME_NUMBERS),
        "delay": _watch_pace(watch),
        "timeline": {
            "position": len(shown.snapshots) - 1 if shown else 0,
            "last": max(count - 1, to_come),
            "iteration": shown.last.iteration if shown else 0,
        },
        "answers": {"run-status": status, **views(watch, shown)},
    }


def playback(
    watch: Watch,
    places: Mapping[str, DeltaGenerator] = {},
    views: Views = lambda watch, shown: {},
    *,
    rerun: bool = True,
) -> Run | None:
    """Shows the controls, keeps `views` moving in their places, and returns the run to show.

    Without `rerun`, the enclosing fragment runs again only when the run comes to rest, and `views`
    runs outside any script, so it cannot use Streamlit.
    """
    shown = watch.shown
    ended = bool(shown.outcome) if shown else not watch.computing
    frame = _frame(watch, views, shown)
    status, buttons, slider = st.columns([5.2, 2.9, 3.9], vertical_alignment="center")
    slots({"run-status": status, **places}, frame)
    with buttons.container(horizontal=True, gap="xsmall", wrap=False):
        label, icon = (
            ("Replay", "replay")
            if ended
            else ("Resume", "play_arrow")
            if watch.paused
            else ("Pause", "pause")
        )
        # One key each, so that a click on Pause as the run ends is never taken for Replay.
        action = watch.pause if label == "Pause" else watch.play
        st.button(
            label,
            f"playback-{label}",
            on_click=action,
            icon=f":material/{icon}:",
            width="stretch",
            disabled=ended and not shown,
        )
        st.button("Step", on_click=watch.step, icon=":material/skip_next:", disabled=ended)
        st.button("Stop", on_click=watch.stop, icon=":material/stop:", disabled=ended)
    with slider:
        timeline(frame["timeline"], watch.scrub)
        seconds = frame["delay"]
        if rerun:
            tick(seconds and min(RERUN_COST * seconds, SLOWEST_SECONDS))
        else:
            screen = st.session_state.setdefault("screen", Screen(watch, lambda _: {}))
            screen.watch, screen.draw = watch, lambda now: _frame(now, views, now.shown)
            tick(seconds, screen)
    return shown
