"""What is on the pad, as the models see it, and the two models that read it."""

from dataclasses import dataclass
from typing import NamedTuple

from pages.live.channel import Values
from pages.state.drawing import PEN_WIDTH, Drawing
from pages.state.visitor import Visitor
from pages.widgets.form import Form
from pages.widgets.playback import pace
from softmax_core.arrays import Floats
from softmax_core.digits.features import SIDE
from softmax_core.digits.framing import BOX, PEN
from softmax_core.digits.ink import NO_INK, Ink, pictured
from softmax_core.digits.strokes import Normalisation
from softmax_core.models.model import Model, load_model
from softmax_core.models.numbers import SURE_ABOVE, digits_in_strokes

NOT_SURE = "Not sure"
PEN_WIDTHS = [half / 2 for half in range(1, 17)]


@dataclass(frozen=True)
class Seen:
    digits: Ink  # left to right
    problem: str = ""  # why there are none, although there is ink


class NamedModel(NamedTuple):
    model: Model
    name: str
    about: str


def is_on(values: Values, name: str) -> bool:
    return Form(values).option(name, [False, True])


def switches(form: Form) -> Normalisation:
    """They apply only while they are in view."""
    if not is_on(form.values, "more"):
        return Normalisation()
    crop = form.switch("crop", "Crop and scale", True)
    centre = form.switch("centre", "Centre", True)
    width = form.slider("pen", "Pen width (pixels)", PEN_WIDTHS, PEN * BOX)
    return Normalisation(crop, centre, width / BOX)


def see(drawing: Drawing, values: Values) -> Seen:
    if drawing.picture is not None:
        return Seen(pictured(drawing.picture.reshape(SIDE, -1, SIDE).swapaxes(0, 1)))
    shares, how = load_model("handwriting").grouping_shares, switches(Form(values))
    try:
        return Seen(digits_in_strokes(drawing.strokes, shares, how, PEN_WIDTH / 2))
    except ValueError as too_many:
        return Seen(NO_INK, str(too_many))


def digit_read(shares: Floats) -> str:
    """From one row of shares; "?" if no digit has more than half."""
    return str(shares[:-1].argmax()) if shares[:-1].max() > SURE_ABOVE else "?"


def second_model(visitor: Visitor) -> NamedModel:
    """The visitor's own if it reads digits, at the iteration that is shown."""
    run, entry = visitor.watch.look().shown, visitor.runs.current
    if (opened := visitor.data.opened_model) and opened.reads_digits:
        return NamedModel(opened, "Your opened model", "from its file")
    if entry.number and run and run.dataset.digits:
        return NamedModel(run.model, "Your model", f"{entry.name}, iteration {run.last.iteration}")
    about = "train your own to take its place"
    if opened or not visitor.watch.dataset.digits:
        about = "Draw uses only digit models, and yours is not one"
    return NamedModel(load_model("pixels"), "Pixel model", about)


def second_model_pace(visitor: Visitor) -> float | None:
    return pace(visitor.watch) if visitor.watch.dataset.digits else None
