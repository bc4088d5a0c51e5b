"""A run's status, its Pause, Step and Stop, and its timeline."""

import os
from html import escape
from typing import Any

import streamlit as st

from pages.widgets import markup
from pages.widgets.scripts import FRAME_SECONDS, tick, timeline
from pages.widgets.text import percent, summary
from softmax_core.runs.jobs import Job
from softmax_core.runs.run import Run
from softmax_core.runs.split import split_sizes
from softmax_core.runs.watch import Watch

# A frame costs a browser about a tenth of a core-second, which a fit on the same machine loses.
LIVE_SECONDS, SLOWEST_SECONDS = 1.2 / (os.cpu_count() or 1), 5.0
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


def pace(watch: Watch) -> float | None:
    """Frames take time from the fit, so those who share a run share its frames."""
    if not watch.moving:
        return None
    seconds = FRAME_SECONDS
    if watch.computing and not watch.paused and (run := watch.run) and run.last.iteration:
        # Frames come fastest at the start, where most happens.
        seconds = max(seconds, min(0.2 + run.last.seconds / 2, LIVE_SECONDS))
    return _pace(watch.ahead, min(seconds * watch.audience, SLOWEST_SECONDS))


def playback(watch: Watch) -> Run | None:
    """Shows the controls, keeps the enclosing fragment ticking, and returns the run to show."""
    shown, run = watch.shown, watch.run
    ended = bool(shown.outcome) if shown else not watch.computing
    status, buttons, slider = st.columns([5.2, 2.9, 3.9], vertical_alignment="center")
    rows = "{:,} training and {:,} validation rows".format(
        *split_sizes(watch.dataset, watch.settings)
    )
    details = f"{watch.dataset.title}, {rows}; {summary(watch.settings)}"
    status.container(key="run-status").html(
        f'<div class="status"><b>{escape(_headline(watch, shown))}</b> '
        f"<small>{escape(details)}</small></div>"
    )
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
        count = len(run.snapshots) if run else 1
        position = len(shown.snapshots) - 1 if shown else 0
        last = max(count - 1, min(last_iteration(watch), count + 100) if watch.computing else 0)
        timeline(position, last, shown.last.iteration if shown else 0, watch.scrub)
        tick(pace(watch), watch.job)
    return shown


def run_figures(shown: Run) -> str:
    last = shown.last
    return markup.figures(
        {
            "Loss J": f"{last.loss:.4f}" if 0.01 < last.loss < 1000 else f"{last.loss:.2e}",
            "Training accuracy": percent(last.accuracy),
            "Validation accuracy": percent(last.validation_accuracy),
            "Test accuracy": percent(shown.test_accuracy if shown.outcome else None),
        }
    )
