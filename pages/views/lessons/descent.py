"""The loss surface over two weights, and three solvers' ways down it."""

import time
from functools import cache
from typing import Any

import numpy as np

from pages.live.channel import Action, Values
from pages.state.visitor import Visitor
from pages.views.lessons.lesson import Figures, Lesson, from_link, slide, to_link
from pages.widgets.form import Form, button
from pages.widgets.text import SOLVERS
from softmax_core.lessons import valley
from softmax_core.pictures import markup, plane
from softmax_core.pictures.axes import Axis
from softmax_core.pictures.charts import Series, chart
from softmax_core.pictures.numbers import lam_text
from softmax_core.pictures.png import PENALTY, class_colour

START = (-3.0, -1.5)
RATES, RATE = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 8), 0.5
GOOD_RATE, WILD_RATE = 2.5, 6
COLOURS = {"gd": class_colour(1), "cg": class_colour(2), "lbfgs": class_colour(0)}
STEP_SECONDS = 0.2


@cache
def _contours() -> str:
    heights = valley.surface()
    levels = heights.min() + np.geomspace(0.01, 3, 12)
    shapes = "".join(plane.area(heights, level, PENALTY, "contour") for level in levels)
    return shapes + plane.mark(
        valley.bottom(), '<path class="cross" d="M-14-14 14 14M-14 14 14-14"/>'
    )


def _start(values: Values) -> tuple[float, float]:
    kept = from_link(values, "from", 2)
    place = kept[0] if kept is not None and len(kept) == 1 else np.array(START)
    if drag := values.get("_surface"):
        place = plane.place_of(drag["x"], drag["y"])
    w1, w2 = place.clip(-plane.EXTENT, plane.EXTENT).tolist()
    return w1, w2


def _steps_played(values: Values) -> int:
    """Since Play was pressed; long ago, if it never was."""
    seconds = time.monotonic() - float(values.get("_played", "-inf"))
    return int(min(seconds / STEP_SECONDS, valley.STEPS))


def lab(visitor: Visitor, form: Form) -> str:
    if (played := _steps_played(form.values)) < valley.STEPS:
        form = Form({"steps": played, **form.values})
    rate = form.slider("rate", "Learning rate", RATES, RATE)
    steps = form.slider("steps", "Steps", range(valley.STEPS + 1), valley.STEPS)
    start, shapes, series, rows = _start(form.values), "", [], []
    for solver, colour in COLOURS.items():
        path = valley.walk(start, solver, rate if solver == "gd" else 0)[: steps + 1]
        stops = "".join(plane.mark(place, '<circle r="7"/>') for place in path[1:])
        shapes += f'{plane.line(path, colour, "walk")}<g fill="{colour}">{stops}</g>'
        series.append(Series(SOLVERS[solver], list(enumerate(valley.above_bottom(path))), colour))
        arrival = valley.arrival(path)
        rows.append(
            [
                markup.dot_label(colour, SOLVERS[solver]),
                f"{valley.heights(path)[-1]:.3f}",
                "not yet" if arrival is None else f"at step {arrival}",
            ]
        )
    pin = '<circle r="17"/><text y="-28">start</text>'
    shapes += plane.mark(np.array(start), pin, 'class="pin"')
    alt = "The loss over two weights, with each solver's path"
    surface = plane.square(_contours(), shapes, ("w₁", "w₂"), alt, "_surface")
    axes = Axis("Step", 0, valley.STEPS), Axis("J above its lowest", 1e-5, 10, True, lam_text)
    notice = "Each ring joins weights of equal loss, and × is the lowest. Drag the start anywhere."
    return form.row(button("_play", "Play", icon="play_arrow", kind="primary")) + slide(
        f'<div class="stage"><div>{surface}{markup.note(notice)}</div><div>'
        + markup.table(["Solver", "Loss J", "At the bottom"], rows, "Where each solver is")
        + chart(series, *axes, "Loss at each step", 19, key=False)
        + markup.note(
            f"The bottom is within {valley.ARRIVED:g} of the lowest J. A step of conjugate "
            "gradient or L-BFGS may try several places, and so cost more."
        )
        + "</div></div>"
    )


def figures(visitor: Visitor) -> Figures:
    return {
        "steps": valley.STEPS,
        "small": RATE,
        "good": GOOD_RATE,
        "wild": WILD_RATE,
        "arrival": valley.arrival(valley.walk(START, "gd", GOOD_RATE)),
        **{solver: valley.arrival(valley.walk(START, solver)) for solver in ("cg", "lbfgs")},
    }


def actions(visitor: Visitor) -> dict[str, Action]:
    def drop(drag: dict[str, Any]) -> None:
        visitor.choose("from", to_link(plane.place_of(drag["x"], drag["y"])))

    def play(_: str) -> None:
        visitor.choices.pop("steps", None)
        visitor.choose("_played", str(time.monotonic()))

    return {"_surface": drop, "_play": play}


def pace(visitor: Visitor) -> float | None:
    is_walking = "steps" not in visitor.choices and _steps_played(visitor.choices) < valley.STEPS
    return STEP_SECONDS / 2 if is_walking else None


LESSON = Lesson(lab, figures, actions, pace)
