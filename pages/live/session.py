"""Ties a visitor and their live channel to a Streamlit session."""

from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from typing import Any, cast

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.live.channel import Action, Channel, Scene, Slots, Values
from pages.state.visitor import Visitor
from softmax_core.assets import asset

SCRIPTS = ("slots.js", "gestures.js", "channel.js")


def current_channel() -> Channel:
    if "channel" not in st.session_state:
        context = get_script_run_ctx()
        assert context
        is_present = partial(runtime.get_instance().is_active_session, context.session_id)
        st.session_state.channel = Channel(Visitor(is_present))
    return cast(Channel, st.session_state.channel)


def current_visitor() -> Visitor:
    return cast(Visitor, current_channel().owner)


@cache
def _component() -> Any:
    script = "\n".join(asset("web", name).read_text("utf-8") for name in SCRIPTS)
    html = '<div class="scene"></div>'
    return st.components.v2.component("scene", html=html, js=script, isolate_styles=False)


def live(
    name: str,
    paint: Callable[[Values], Slots],
    actions: Mapping[str, Action] = {},
    pace: Callable[[], float | None] = lambda: None,
    reruns: Collection[str] = (),
) -> None:
    """Shows a scene here, and keeps it live. Its HTML is not sanitised: escape every name in it.

    Each slot is an element of the class `st-key-SLOT`, as a keyed container is.
    """
    channel = current_channel()
    channel.scenes[name] = Scene(paint, actions, pace, reruns)
    _component()(key=f"scene-{name}", data=channel.frame({name: -1}))


def send_keepsakes() -> None:
    """Gives the browser the address and the memento, and a way to ask for a rerun."""
    channel = current_channel()
    with channel.lock:
        frame = channel.frame({}) | channel.keepsakes()
    _component()(key="keepsakes", data=frame, on_rerun_change=lambda: None)
