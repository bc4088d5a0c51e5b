"""Draw: two models read a digit while it is being drawn, and show why."""

from html import escape

import numpy as np
import streamlit as st

from pages.state.visitor import Visitor, visitor_on_run_page
from pages.widgets import markup
from pages.widgets.answers import answer, rival_choice, why
from pages.widgets.canvas import canvas, current_drawing, live_answers
from pages.widgets.ink import Answers, Drawing
from pages.widgets.scripts import WAITING_SECONDS, tick
from pages.widgets.text import refuse
from softmax_core.data.mnist import load_mnist
from softmax_core.digits import photos
from softmax_core.digits.framing import BOX, PEN
from softmax_core.digits.strokes import Normalisation
from softmax_core.models.model import Model, load_model

BEST = "Shipped handwriting model"


def second_model(visitor: Visitor) -> tuple[Model, str, str]:
    """The visitor's own model if it reads digits: with its name, and a word about it."""
    run = visitor.watch.run
    if (opened := visitor.data.opened_model) and opened.reads_digits:
        return opened, "Your opened model", "from its file"
    if visitor.number and run and run.dataset.digits:
        return (
            run.model,
            "Your model",
            f"{visitor.name(visitor.number)}, iteration {run.last.iteration}",
        )
    if opened or not visitor.watch.dataset.digits:
        return (
            load_model("pixels"),
            "Shipped pixel model",
            "Draw uses only digit models, and yours is not one",
        )
    return load_model("pixels"), "Shipped pixel model", "train your own to take its place"


def show_test_digit() -> None:
    test = load_mnist()[1]
    index = int(np.random.default_rng().integers(len(test.labels)))
    current_drawing().replace(
        [], test.images[index], f"Test digit {index:,}, labelled {test.labels[index]}"
    )


def read_photo() -> None:
    if st.session_state.photo:
        try:
            image = photos.photo_to_image(st.session_state.photo)
            if image is None:
                raise ValueError("That looks like a blank page: there is no ink to read.")
            current_drawing().replace([], image, "Your picture")
        except ValueError as problem:
            st.session_state.photo_problem = str(problem)


def switches() -> Normalisation:
    st.caption("Break the reading on purpose:", width="content")
    crop = st.toggle("Crop and scale", True, key="crop", persist_state="session")
    centre = st.toggle("Centre", True, key="centre-ink", persist_state="session")
    width = st.slider(
        "Pen width (pixels)",
        0.5,
        8.0,
        PEN * BOX,
        0.5,
        "%.1f",
        key="pen-width",
        width=200,
        persist_state="session",
    )
    return Normalisation(crop, centre, width / BOX)


def other_inputs() -> None:
    st.button("Show me a test digit", on_click=show_test_digit, icon=":material/casino:")
    with st.popover("Read a photo", icon=":material/photo_camera:"):
        kinds = ["png", "jpg", "jpeg", "webp"]
        st.file_uploader(
            "One digit, as a photo or scan",
            kinds,
            key="photo",
            on_change=read_photo,
            max_upload_size=photos.MOST_MEGABYTES,
        )
        if problem := st.session_state.pop("photo_problem", None):
            refuse(problem)


@st.fragment
def answers(visitor: Visitor, how: Normalisation) -> None:
    """Follows the visitor's run while it trains."""
    own, name, about = second_model(visitor)

    def answer_to(drawing: Drawing) -> Answers:
        image, caption = drawing.image(how), f"<b>{BEST}</b> · softmax on edge directions"
        best = answer(load_model("handwriting"), caption, image)
        points = sum(map(len, drawing.strokes))  # tells the latency benchmark what is answered
        picture = markup.ink(np.zeros((28, 28)) if image is None else image, "The models' input")
        tile = markup.tiles([picture], [drawing.picture_note or "What the models see"], 1)
        return {
            "prediction": f'<div data-points="{points}">{best}</div>',
            "second-prediction": answer(own, f"<b>{name}</b> · {escape(about)}", image),
            "seen": f'<div class="seen">{tile}</div>',
        }

    bars, seen = st.columns([4, 1], vertical_alignment="center")
    live_answers({"prediction": bars, "second-prediction": bars, "seen": seen}, answer_to)
    tick(WAITING_SECONDS if visitor.watch.computing and not visitor.watch.paused else None)
    if st.session_state.explained_in_training and not visitor.watch.computing:
        st.rerun()  # The explanation catches up with the finished run.


def explanation(visitor: Visitor, how: Normalisation) -> None:
    own, name, _ = second_model(visitor)
    models = {BEST: load_model("handwriting")} | ({} if own.hidden else {name: own})
    st.subheader("Why this answer", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = models[
            st.segmented_control("Model", list(models), default=BEST, required=True, size="large")
        ]
        rival = rival_choice(model)
    image = current_drawing().image(how)
    hint = markup.note("Draw a digit to see the arithmetic behind the answer.")
    st.html(hint if image is None else why(model, image[None], rival))


visitor = visitor_on_run_page()
st.session_state.explained_in_training = visitor.watch.computing
left, right = st.columns([2.7, 8.9], gap="medium")
with left:
    canvas("draw")
with st.container(horizontal=True, vertical_alignment="center"):
    other_inputs()
    how = switches()
with right:
    answers(visitor, how)
explanation(visitor, how)
