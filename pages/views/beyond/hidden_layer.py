"""Train a hidden layer live, and draw for it."""

from copy import copy
from dataclasses import replace
from typing import Any, get_args

import numpy as np
import streamlit as st

from pages.state.visitor import current_visitor
from pages.state.watch import Watch
from pages.widgets import markup
from pages.widgets.answers import answer
from pages.widgets.canvas import canvas, live_answers
from pages.widgets.ink import Answers, Drawing
from pages.widgets.live_run import live_run
from softmax_core.data.mnist import mnist
from softmax_core.ladder.rungs import HIDDEN_LAYER
from softmax_core.maths.network import Activation
from softmax_core.runs.run import Run

UNITS_SHOWN = 32


def _units(shown: Run) -> str:
    assert shown.model.hidden
    W = shown.model.hidden.W
    sizes = np.linalg.norm(W, axis=1)
    units = np.flatnonzero(sizes > sizes.max() / 10)[:UNITS_SHOWN]  # Weight decay empties some.
    images, limit = markup.signed(
        W[units], (f"Weights of hidden unit {unit + 1}" for unit in units)
    )
    notice = (
        f"{len(units)} of the {len(W)} hidden units. They learn parts of strokes, not whole digits."
    )
    return (
        markup.tiles(images, [""] * len(images), 8)
        + markup.legend(limit, "damps", "excites")
        + markup.note(notice)
    )


@st.fragment
def _training(watch: Watch) -> None:
    live_run(watch, "An iteration is one pass over the training digits, in mini-batches.", _units)


@st.fragment
def _drawing(watch: Watch) -> None:
    left, right = st.columns([1, 3], gap="medium")
    with left:
        canvas("network")

    def answer_to(drawing: Drawing) -> Answers:
        if not (run := copy(watch).run):  # Looking changes a watch, and this is the pen's thread.
            return {"network-answer": ""}
        caption = f"<b>Your network</b> · iteration {run.last.iteration}"
        return {"network-answer": answer(run.model, caption, drawing.image())}

    live_answers({"network-answer": right}, answer_to)


def hidden_layer() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        width = st.select_slider(
            "Hidden units",
            [16, 32, 64, 128, 256, 512],
            HIDDEN_LAYER.width,
            width=320,
            key="width",
            persist_state="session",
        )
        activation: Any = st.segmented_control(
            "Activation",
            get_args(Activation),
            default="relu",
            required=True,
            size="large",
            key="activation",
            persist_state="session",
        )
        if st.button("Train the network", type="primary"):
            settings = replace(HIDDEN_LAYER, width=width, activation=activation)
            st.session_state.network = Watch(mnist(), settings, current_visitor().is_present)
    if watch := st.session_state.get("network"):
        _training(watch)
        st.subheader("Draw for it", anchor=False)
        _drawing(watch)
    else:
        st.markdown(
            "One layer of learned features, under the same softmax output, "
            "the same loss and the same driver:"
        )
        st.latex(r"p = \operatorname{softmax}\big(W\, f(W_1 x + b_1) + b\big)")
