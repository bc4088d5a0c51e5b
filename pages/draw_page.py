"""Draw: two models read a digit while it is being drawn, and show why."""

from html import escape

import numpy as np
import streamlit as st

from pages.live.channel import Slots, Values
from pages.live.session import current_visitor, live
from pages.state.drawing import Drawing
from pages.widgets.explanation import answer, why
from pages.widgets.form import Form, button
from pages.widgets.pad import drawn_so_far, pad, pad_actions
from pages.widgets.playback import pace
from softmax_core.data.mnist import load_mnist
from softmax_core.digits import photos
from softmax_core.digits.framing import BOX, PEN
from softmax_core.digits.strokes import Normalisation
from softmax_core.models.model import Model, load_model
from softmax_core.pictures import markup

BEST = "Handwriting model"
PEN_WIDTHS = [half / 2 for half in range(1, 17)]

visitor = current_visitor()


def second_model() -> tuple[Model, str, str]:
    """The visitor's own model if it reads digits: with its name, and a word about it."""
    run, entry = visitor.watch.look().shown, visitor.runs.current
    if (opened := visitor.data.opened_model) and opened.reads_digits:
        return opened, "Your opened model", "from its file"
    if entry.number and run and run.dataset.digits:
        return run.model, "Your model", f"{entry.name}, iteration {run.last.iteration}"
    if opened or not visitor.watch.dataset.digits:
        return (
            load_model("pixels"),
            "Pixel model",
            "Draw uses only digit models, and yours is not one",
        )
    return load_model("pixels"), "Pixel model", "train your own to take its place"


def show_test_digit(_: str) -> None:
    test = load_mnist()[1]
    index = int(np.random.default_rng().integers(len(test.labels)))
    note = f"Test digit {index:,}, labelled {test.labels[index]}"
    visitor.drawing = Drawing((), test.images[index], note)


def read_photo() -> None:
    if st.session_state.photo:
        try:
            image = photos.photo_to_image(st.session_state.photo)
            if image is None:
                raise ValueError("That looks like a blank page: there is no ink to read.")
            visitor.drawing = Drawing((), image, "Your picture")
        except ValueError as problem:
            visitor.drawing, visitor.notices = Drawing(), [str(problem)]


def switches(form: Form) -> Normalisation:
    crop, centre = (
        form.switch("crop", "Crop and scale", True),
        form.switch("centre", "Centre", True),
    )
    width = form.slider("pen", "Pen width (pixels)", PEN_WIDTHS, PEN * BOX)
    return Normalisation(crop, centre, width / BOX)


def answers(values: Values) -> Slots:
    form, drawing = Form(values), drawn_so_far(visitor, values)
    image, (own, name, about) = drawing.image(switches(form)), second_model()
    best = answer(load_model("handwriting"), f"<b>{BEST}</b> · softmax on edge directions", image)
    points = sum(map(len, drawing.strokes))  # tells the latency benchmark what is answered
    picture = markup.ink(np.zeros((28, 28)) if image is None else image, "The models' input")
    return {
        "canvas": pad(visitor.drawing),
        "prediction": f'<div data-points="{points}">{best}</div>',
        "second-prediction": answer(own, f"<b>{name}</b> · {escape(about)}", image),
        "seen": markup.tiles([picture], [drawing.picture_note or "What the models see"], 1),
        "switches": form.row(button("example", "Show me a test digit", icon="casino")),
    }


def explanation(values: Values) -> Slots:
    form, (own, name, _) = Form(values), second_model()
    image = visitor.drawing.image(switches(Form(values)))
    models = {BEST: load_model("handwriting")} | ({} if own.hidden else {name: own})
    model = models[form.segments("model", "Model", {name: name for name in models})]
    rivals = {-1: "The runner-up"} | dict(enumerate(model.class_names))
    rival = form.select("against", "Evidence for the winner against", rivals)
    view = markup.note("Draw a digit to see the arithmetic behind the answer.")
    if image is not None:
        view = "".join(why(model, image[None], None if rival < 0 else rival))
    return {"why": f"<h3>Why this answer</h3>{form.row()}{view}"}


live(
    "draw",
    answers,
    pad_actions(visitor) | {"example": show_test_digit},
    lambda: pace(visitor.watch),
)
with st.popover("Read a photo", icon=":material/photo_camera:"):
    st.file_uploader(
        "One digit, as a photo or scan",
        ["png", "jpg", "jpeg", "webp"],
        key="photo",
        on_change=read_photo,
        max_upload_size=photos.MOST_MEGABYTES,
    )
live("why", explanation)
