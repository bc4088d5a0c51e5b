"""Lets the browser save a lesson's main picture, as it is on screen."""

from functools import cache
from typing import Any

import streamlit as st

from softmax_core.assets import asset


@cache
def _component() -> Any:
    return st.components.v2.component("slides", js=asset("web", "slide.js").read_text("utf-8"))


def offer_slides() -> None:
    _component()(key="slides")
