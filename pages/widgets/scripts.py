"""The few browser scripts in `assets/web/`, as Streamlit components. They hold no mathematics."""

import time
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.frames import MOST_SECONDS, Frame, Screen, screens
from softmax_core.assets import asset

FRAME_SECONDS, WAITING_SECONDS = 0.1, 1.0


@cache
def component(name: str, html: str = "") -> Any:
    script = asset("web", f"{name}.js").read_text("utf-8")
    return st.components.v2.component(name, html=html or None, js=script, isolate_styles=False)


def tick(seconds: float | None, screen: Screen | None = None) -> None:
    """Reruns the enclosing fragment that long after this frame reaches the screen; None to rest.

    Unlike `run_every`, it waits for each reply, and can change its pace without a full rerun.
    With a `screen`, it shows that screen's frames instead, and reruns after the last.
    """
    data: Frame = {"frame": seconds and time.monotonic(), "delay": seconds}
    if screen:
        screens[screen.token] = screen
        data |= {"token": screen.token, "most": MOST_SECONDS}
    component("ticker")(key="ticker", data=data, on_tick_change=lambda: None)


def slots(places: Mapping[str, DeltaGenerator], frame: Frame) -> None:
    """Shows each of the frame's `answers`, unsanitised, in a container with that key.

    Frames are ordered by their `sheet`, and then by their `number`.
    """
    for key, html in frame["answers"].items():
        data = {"sheet": frame["sheet"], "number": frame["number"], "answers": {key: html}}
        with places[key].container(key=key):
            component("slot", '<div class="slot"></div>')(
                key=f"{key}-slot", data=data | {"place": key}
            )


def _on_number(key: str, event: str, handle: Callable[[int], None]) -> Callable[[], None]:
    def callback() -> None:
        if isinstance(number := st.session_state[key].get(event), int):
            handle(number)

    return callback


def timeline(place: Mapping[str, int], on_move: Callable[[int], None]) -> None:
    component("timeline", '<input class="timeline" type="range" min="0" aria-label="Timeline">')(
        key="timeline",
        data={**place, "frame": time.monotonic()},
        on_moved_change=_on_number("timeline", "moved", on_move),
    )


def picker(html: str, key: str, on_pick: Callable[[int], None]) -> None:
    """`html` is shown unsanitised, so every name in it must have been escaped."""
    component("picker", '<div class="picker"></div>')(
        key=key, data=html, on_picked_change=_on_number(key, "picked", on_pick)
    )
