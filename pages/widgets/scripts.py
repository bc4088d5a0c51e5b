"""The few browser scripts in `assets/web/`, as Streamlit components. They hold no mathematics."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from pages.widgets.waiting import MOST_MILLISECONDS, watched
from softmax_core.assets import asset
from softmax_core.runs.jobs import Job

FRAME_SECONDS, WAITING_SECONDS = 0.1, 1.0


@cache
def component(name: str, html: str = "") -> Any:
    script = asset("web", f"{name}.js").read_text("utf-8")
    return st.components.v2.component(name, html=html or None, js=script, isolate_styles=False)


def tick(seconds: float | None, job: Job[Any] | None = None) -> None:
    """Reruns the enclosing fragment that long after this frame reaches the screen; None to rest.

    Unlike `run_every`, it waits for each reply, and can change its pace without a full rerun.
    The end of `job` cuts a short wait shorter.
    """
    delay = seconds and round(seconds * 1000)
    data: dict[str, object] = {"frame": seconds and time.monotonic(), "delay": delay}
    if job and delay and 1000 * FRAME_SECONDS < delay <= MOST_MILLISECONDS:
        watched[job.name], data["job"] = job, job.name
    component("ticker")(key="ticker", data=data, on_tick_change=lambda: None)


def _on_number(key: str, event: str, handle: Callable[[int], None]) -> Callable[[], None]:
    def callback() -> None:
        if isinstance(number := st.session_state[key].get(event), int):
            handle(number)

    return callback


def timeline(position: int, last: int, iteration: int, on_move: Callable[[int], None]) -> None:
    component("timeline", '<input class="timeline" type="range" min="0" aria-label="Timeline">')(
        key="timeline",
        data={
            "position": position,
            "last": last,
            "iteration": iteration,
            "frame": time.monotonic(),
        },
        on_moved_change=_on_number("timeline", "moved", on_move),
    )


def picker(html: str, key: str, on_pick: Callable[[int], None]) -> None:
    """`html` is shown unsanitised, so every name in it must have been escaped."""
    component("picker", '<div class="picker"></div>')(
        key=key, data=html, on_picked_change=_on_number(key, "picked", on_pick)
    )
