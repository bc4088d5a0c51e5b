"""Lessons: a formula, one thing to move, a question, and the source that does the work."""

import inspect
import tomllib
from collections.abc import Callable
from html import escape
from pkgutil import resolve_name
from typing import Any

import streamlit as st

from pages.live.channel import Slots, Values
from pages.live.session import current_visitor, live
from pages.state.visitor import Visitor
from pages.views.lessons import Lab, derivatives, generalisation, geometry, probabilities
from pages.widgets.form import Form, button, pressed, row
from pages.widgets.playback import tasks_pace
from softmax_core.assets import asset

VIEWS: dict[str, Callable[[Visitor, Form], Lab]] = {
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


visitor = current_visitor()
name = visitor.choices.get("lesson", "scores").lower()
if name not in VIEWS:
    visitor.notices.append(f"There is no lesson “{name[:40]}”. Here is the first.")
    name = visitor.choices["lesson"] = "scores"
text = LESSONS[name]


def menu(values: Values) -> Slots:
    chips = (
        button(
            "lesson",
            f"{number} · {LESSONS[key]['short']}",
            key,
            kind="chip",
            more=pressed(key == name),
        )
        for number, key in enumerate(VIEWS, 1)
    )
    return {"lessons": row(*chips)}


def lab(values: Values) -> Slots:
    html, figures = VIEWS[name](visitor, Form(values))
    reveal = escape(text["reveal"].format(**figures)) if figures else "Still measuring…"
    return {"lab": html, "reveal": f"<details><summary>Reveal</summary>{reveal}</details>"}


live("menu", menu, reruns=["lesson"])
words, pictures = st.columns([2, 3], gap="large")
with pictures:
    live("lesson", lab, pace=lambda: tasks_pace(visitor))
with words:
    st.header(text["title"], anchor=False)
    st.markdown(text["idea"])
    st.markdown(f"**Before you look:** {text['question']}")
st.subheader("The code that does it", anchor=False)
sources = (
    inspect.getsource(resolve_name(f"softmax_core.{path}")) for path in LESSONS[name]["source"]
)
st.code("\n\n".join(sources), "python", wrap_lines=True)
