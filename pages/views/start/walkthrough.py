"""The walk-through's scene: the words of a stage, over the diagram as far as it has unfolded."""

from functools import partial

import numpy as np

from pages.live.channel import Action, Slots, Values
from pages.live.session import current_visitor, live
from pages.state.drawing import Drawing
from pages.state.visitor import Visitor
from pages.views.start import diagram
from pages.views.start.moment import CLASSES, LAM, STAGES, WORDS, Moment, Spot, moment
from pages.views.start.origins import origin
from pages.widgets.form import button, link, row, segments
from pages.widgets.pad import drawn_so_far, pad, pad_actions
from softmax_core.data.mnist import load_mnist

OPENING_DIGIT = 173  # plain to a person, yet it leaves the model some doubt to show


def _real_digit(index: int) -> Drawing:
    test = load_mnist()[1]
    return Drawing((), test.images[index], f"Test digit {index:,}, labelled {test.labels[index]}")


def _stages(shown: Moment) -> str:
    """A stage has its name only once it has been reached."""
    here = STAGES.index(shown.stage)
    stops = "".join(
        f'<button name="stage" value="{stage}" class="{"reached" * (i <= here)}" '
        f'aria-current="{"step" if i == here else "false"}"><i>{i + 1}</i>'
        f"<span>{WORDS[stage]['short'] * (i <= here)}</span></button>"
        for i, stage in enumerate(STAGES)
    )
    back = button("stage", "Back", STAGES[max(here - 1, 0)], disabled=here == 0)
    onward = [button("stage", "Go on", stage, kind="primary") for stage in STAGES[here + 1 :][:1]]
    return f'<nav aria-label="Stages">{stops}</nav>{row(back, *onward)}'


def _ending() -> str:
    return row(
        link("Watch it on Train", f"train?lam={LAM}", "button"),
        link("Try it on Draw", "draw", "button"),
        link("Go on to the lessons", "lessons?lesson=scores", "button primary"),
    )


def _words(shown: Moment) -> str:
    words, question = WORDS[shown.stage], ""
    if shown.shows("loss"):
        label = "Which digit is it really?"
        digits = segments("digit", label, {str(k): str(k) for k in CLASSES}, str(shown.truth))
        question = f'<div class="ask {"waiting" * (shown.truth is None)}">{label}{digits}</div>'
    return f'<h2 data-stage="{shown.stage}">{words["title"]}</h2><p>{words["text"]}</p>{question}'


def paint(visitor: Visitor, values: Values) -> Slots:
    shown = moment(values, drawn_so_far(visitor, values).image())
    head = diagram.heading("Your drawing", "draw here")
    slots = {
        "stages": _stages(shown),
        "words": _words(shown),
        "canvas": f'{head}<div class="{shown.light(Spot("drawing"))}">{pad(visitor.drawing)}</div>',
        "pixels": diagram.pixels(shown) + row(button("example", "Another digit"), kind="fill"),
        "pixel-targets": diagram.pixel_targets(),
    }
    if shown.shows("weights"):
        slots["class-weights"] = diagram.weights(shown)
    if shown.shows("scores"):
        slots |= {"wires": diagram.wires(shown), "numbers": diagram.numbers(shown)}
    slots["origin"] = origin(shown)
    if shown.stage == STAGES[-1]:
        slots["ending"] = _ending()
    return slots


def actions(visitor: Visitor) -> dict[str, Action]:
    def choose_afresh(name: str, value: object) -> None:
        """Lets go of the number that was tapped, so that what is new gets explained."""
        visitor.choices.pop("_at", None)
        visitor.choose(name, str(value))

    def another_digit(_: object) -> None:
        count = len(load_mnist()[1].labels)
        visitor.drawing = _real_digit(int(np.random.default_rng().integers(count)))
        visitor.choices.pop("digit", None)

    choices = {name: partial(choose_afresh, name) for name in ("stage", "digit")}
    return {**pad_actions(visitor), **choices, "example": another_digit}


def open_on_a_digit(visitor: Visitor) -> None:
    if visitor.drawing.image() is None:
        visitor.drawing = _real_digit(OPENING_DIGIT)


def show_walkthrough() -> None:
    visitor = current_visitor()
    open_on_a_digit(visitor)
    live("start", partial(paint, visitor), actions(visitor))
