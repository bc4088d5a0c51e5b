"""Lessons: a formula, one thing to move, a question, and the source that does the work."""

import inspect
import tomllib
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

import streamlit as st

from pages.views.lessons import derivatives, generalisation, geometry, probabilities
from pages.widgets.text import refuse
from softmax_core.assets import asset

View = Callable[[], dict[str, object] | None]  # returns the reveal's figures, once it has them
VIEWS: dict[str, View] = {
    "scores": probabilities.scores,
    "overflow": probabilities.overflow,
    "boundaries": geometry.boundaries,
    "gradient": derivatives.gradient,
    "check": derivatives.check,
    "redundancy": geometry.redundancy,
    "overfitting": generalisation.overfitting,
    "leakage": generalisation.leakage,
}
LESSONS: dict[str, Any] = tomllib.loads(asset("lessons.toml").read_text("utf-8"))


@st.fragment
def lesson(name: str) -> None:
    text = LESSONS[name]
    words, lab = st.columns([2, 3], gap="large")
    with lab:
        figures = VIEWS[name]()
    with words:
        st.header(text["title"], anchor=False)
        st.markdown(text["idea"])
        st.markdown(f"**Before you look:** {text['question']}")
        with st.expander("Reveal", key=f"reveal-{name}"):
            st.markdown(text["reveal"].format(**figures) if figures else "Still measuring…")


def choose() -> None:
    st.query_params["lesson"] = st.session_state["lesson-choice"]


name = st.query_params.get("lesson", "scores").lower()
if name not in VIEWS:
    refuse(f"There is no lesson “{name[:40]}”. Here is the first.")
    name = "scores"
st.session_state["lesson-choice"] = name
labels = {key: f"{number} · {LESSONS[key]['short']}" for number, key in enumerate(VIEWS, 1)}
st.pills(
    "Lesson",
    list(VIEWS),
    format_func=labels.__getitem__,
    required=True,
    key="lesson-choice",
    on_change=choose,
    label_visibility="collapsed",
    wrap=True,
)
lesson(name)
st.subheader("The code that does it", anchor=False)
sources = (
    inspect.getsource(resolve_name(f"softmax_core.{path}")) for path in LESSONS[name]["source"]
)
st.code("\n\n".join(sources), "python", wrap_lines=True)
