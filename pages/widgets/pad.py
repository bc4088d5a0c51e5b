"""The pad to draw on, with Clear and Undo."""

import json
from typing import Protocol

from pages.live.channel import Action, Values
from pages.state.drawing import PEN_WIDTH, Drawing
from pages.widgets.form import button, row
from softmax_core.digits.strokes import Normalisation
from softmax_core.pictures.png import ink_url

HEIGHT = int(Normalisation.canvas)  # in the strokes' own units, whatever its size on screen
MOST_POINTS = 20_000  # over five minutes of unbroken drawing


class PadOwner(Protocol):
    """The visitor, or their slate or their teaching, which have pads of their own."""

    drawing: Drawing


def canvas(drawing: Drawing, pen: int = PEN_WIDTH) -> str:
    """Give it the visitor's own drawing: the browser adds the stroke under the pen.

    It is square. A style may give it another shape, which adds room on both sides.
    """
    behind = "none" if drawing.picture is None else f"url({ink_url(drawing.picture)})"
    return (
        f'<canvas name="_stroke" role="img" aria-label="A pad to draw on" data-pen="{pen}" '
        f'data-height="{HEIGHT}" data-strokes="{json.dumps(drawing.strokes)}" '
        f'style="aspect-ratio:1;contain:size;background-image:{behind}"></canvas>'
    )


def pad(drawing: Drawing) -> str:
    return canvas(drawing) + row(button("clear", "Clear"), button("undo", "Undo"), kind="fill")


def drawn_so_far(owner: PadOwner, values: Values) -> Drawing:
    """With the stroke that is under the pen."""
    return owner.drawing.with_stroke(values.get("_stroke"))


def pad_actions(owner: PadOwner) -> dict[str, Action]:
    def keep(drawing: Drawing) -> None:
        if sum(map(len, drawing.strokes)) > MOST_POINTS:
            raise ValueError("The pad is full. Clear it to go on.")
        owner.drawing = drawing

    return {
        "_stroke": lambda points: keep(owner.drawing.with_stroke(points)),
        "clear": lambda _: keep(Drawing()),
        "undo": lambda _: keep(owner.drawing.undone()),
    }
