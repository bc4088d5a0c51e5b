"""The lessons in their order, and what surrounds each: its words, its question and its code."""

import base64
import inspect
import re
import tomllib
from functools import cache
from html import escape
from pkgutil import resolve_name
from typing import Any

from pages.live.channel import Scene, Slots, Values
from pages.state.visitor import Visitor
from pages.views.lessons import (
    boundaries,
    check,
    derivation,
    descent,
    generalisation,
    probabilities,
    redundancy,
)
from pages.views.lessons.formulas import prose
from pages.views.lessons.lesson import is_revealed
from pages.widgets.form import Form, button, link, pressed, row, select
from softmax_core.assets import asset

START = "start"  # the walk-through, which is a scene of its own
TEXTS: dict[str, Any] = tomllib.loads(asset("lessons.toml").read_text("utf-8"))  # in order
LESSONS = {
    "scores": probabilities.SCORES,
    "boundaries": boundaries.LESSON,
    "gradient": descent.LESSON,
    "derivation": derivation.LESSON,
    "check": check.LESSON,
    "overflow": probabilities.OVERFLOW,
    "redundancy": redundancy.LESSON,
    "overfitting": generalisation.OVERFITTING,
    "leakage": generalisation.LEAKAGE,
}
HOMEWORK = "softmax_homework.ipynb"


def current(values: Values) -> str:
    return Form(values).option("lesson", list(TEXTS))


def open_lesson(visitor: Visitor, name: str) -> None:
    """Afresh, so that a link holds the choices of its own lesson only."""
    visitor.choices.clear()
    visitor.choose("lesson", name)


@cache
def _homework() -> str:
    notebook = base64.b64encode(asset("homework", HOMEWORK).read_bytes()).decode()
    return (
        f'<a class="button chip file" download="{HOMEWORK}" aria-label="Homework notebook" '
        'title="A notebook in which you write J and its gradient yourself" '
        f'href="data:application/x-ipynb+json;base64,{notebook}">'
        '<span aria-hidden="true" data-icon="download"></span>Homework</a>'
    )


def _save(name: str) -> str:
    return (
        f'<button class="button chip file" data-save="softmax-{name}.png" '
        'aria-label="Save picture for a slide" title="As a PNG, for a slide">'
        '<span aria-hidden="true" data-icon="image"></span><span>Save picture</span></button>'
    )


def menu(values: Values) -> Slots:
    """Chips where they fit on a line, and a list elsewhere."""
    name, order = current(values), list(TEXTS)
    titles = {key: f"{i} " * (key != START) + TEXTS[key]["short"] for i, key in enumerate(order)}
    chips = (
        button("lesson", title, key, kind="chip", more=pressed(key == name))
        for key, title in titles.items()
    )
    onward = link("Go beyond", "beyond", "button primary")
    if name != order[-1]:
        key = order[order.index(name) + 1]
        kind = "primary" * (name != START)  # The walk-through's own stages come first.
        onward = button("lesson", "Next", key, kind=kind, more=f'title="{titles[key]}"')
    return {
        "lessons": row(*chips) + select("lesson", "Lesson", titles, name),
        "save": _save(name),
        "homework": _homework(),
        "onward": onward,
    }


@cache
def _idea(name: str) -> str:
    return f"<h2>{TEXTS[name]['title']}</h2>{prose(TEXTS[name]['idea'])}"


def _question(visitor: Visitor, name: str, values: Values) -> str:
    text, is_open, answer = TEXTS[name], is_revealed(values), ""
    if is_open:
        figures = LESSONS[name].figures(visitor)
        answer = escape(text["reveal"].format(**figures)) if figures else "Still measuring…"
    state = f'aria-expanded="{str(is_open).lower()}"'
    reveal = button(
        "_reveal", "Reveal", "" if is_open else values["lesson"], kind="chip", more=state
    )
    return (
        f'<div class="question"><p><b>Before you look:</b> {text["question"]}</p>{reveal}'
        f'<p class="reply" aria-live="polite">{answer}</p></div>'
    )


def _ending(name: str) -> str:
    label, page = TEXTS[name]["try"]
    return link(f"{label}\N{NO-BREAK SPACE}→", page, "try")


@cache
def _code(name: str) -> str:
    functions = (resolve_name(f"softmax_core.{path}") for path in TEXTS[name]["source"])
    source = escape("\n\n".join(map(inspect.getsource, functions)), quote=False)
    source = re.sub(r'(?s:""".*?""")|#.*', r"<i>\g<0></i>", source)
    source = re.sub(r"(?m)(?<=^def )\w+", r"<b>\g<0></b>", source)
    return f'<details><summary>The code</summary><pre tabindex="0">{source}</pre></details>'


def lesson_scene(visitor: Visitor) -> Scene:
    """One scene serves every lesson, so that opening another needs no rerun."""

    def paint(values: Values) -> Slots:
        if (name := current(values)) == START:
            return {"ending": _ending(name)}
        return {
            "words": _idea(name) + _question(visitor, name, values),
            # Slots named for their lesson are made anew, with nothing left unfolded or held.
            f"lab-{name}": LESSONS[name].lab(visitor, Form(values)),
            "ending": _ending(name),
            f"code-{name}": _code(name),
        }

    def pace() -> float | None:
        lesson = LESSONS.get(current(visitor.choices))
        return lesson.pace(visitor) if lesson else None

    actions = (pair for lesson in LESSONS.values() for pair in lesson.actions(visitor).items())
    return Scene(paint, dict(actions), pace)
