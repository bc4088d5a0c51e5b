"""Draw: two models read a digit while it is being drawn, and show why."""

from html import escape

import numpy as np
import streamlit as st

from pages.widgets import markup
from pages.widgets.answers import answer, rival_choice, why
from pages.widgets.canvas import canvas, current_drawing
from pages.widgets.scripts import WAITING_SECONDS, tick
from pages.widgets.text import refuse
from pages.widgets.visitor import Visitor, visitor_on_run_page
from softmax_core.data.mnist import load_mnist
from softmax_core.digits import photos
from softmax_core.digits.framing import BOX, PEN
from softmax_core.digits.strokes import Normalisation
from softmax_core.models.model import Model, load_model


def second_model(visitor: Visitor) -> tuple[Model, str, str]:
    """The visitor's own model if it reads digits: with its name, and a word about it."""
    run = visitor.watch.run
    if (opened := visitor.opened_model) and opened.reads_digits:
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
    st.caption("Break the reading on purpose:")
    crop, centre = st.toggle("Crop and scale", True), st.toggle("Centre", True)
    return Normalisation(
        crop, centre, st.slider("Pen width (pixels)", 0.5, 8.0, PEN * BOX, 0.5, "%.1f") / BOX
    )


@st.fragment
def reading(visitor: Visitor) -> None:
    left, middle, right = st.columns([2.7, 6.6, 2.1], gap="medium")
    with left:
        drawing = canvas()
    seen = right.container()
    with right.container(gap="xsmall"):
        how = switches()
    image = drawing.image(how)

    own, own_name, about = second_model(visitor)
    models = {"Shipped handwriting model": load_model("handwriting"), own_name: own}
    with middle:
        best = answer(
            load_model("handwriting"),
            "<b>Shipped handwriting model</b> · softmax on edge directions",
            image,
        )
        points = sum(map(len, drawing.strokes))  # tells the latency benchmark what is answered
        st.container(key="prediction").html(f'<div data-points="{points}">{best}</div>')
        st.container(key="second-prediction").html(
            answer(own, f"<b>{own_name}</b> · {escape(about)}", image)
        )
    picture = markup.ink(
        np.zeros((28, 28)) if image is None else image, "The 28 by 28 image that the models see"
    )
    tile = markup.tiles([picture], [drawing.picture_note or "What the models see"], 1)
    seen.html(f'<div class="seen">{tile}</div>')

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Show me a test digit", on_click=show_test_digit, icon=":material/casino:")
        with st.popover("Read a photo", icon=":material/photo_camera:"):
            st.file_uploader(
                "One digit, as a photo or scan",
                ["png", "jpg", "jpeg", "webp"],
                key="photo",
                on_change=read_photo,
                max_upload_size=photos.MOST_MEGABYTES,
            )
            if problem := st.session_state.pop("photo_problem", None):
                refuse(problem)
        tick(WAITING_SECONDS if visitor.watch.computing and not visitor.watch.paused else None)

    st.subheader("Why this answer", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = [name for name, model in models.items() if not model.hidden]
        model = models[st.segmented_control("Model", names, default=names[0], required=True)]
        rival = rival_choice(model)
    if image is None:
        st.session_state.why = markup.note("Draw a digit to see the arithmetic behind the answer.")
    elif (
        not drawing.pen_down or "why" not in st.session_state
    ):  # While the pen moves, bars come first.
        st.session_state.why = why(model, image[None], rival)
    st.container(key="why-view").html(st.session_state.why)


reading(visitor_on_run_page())
