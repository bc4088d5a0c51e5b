"""Train: choose settings, and watch the loss fall and the weights form."""

from functools import partial

import streamlit as st

from pages.state.visitor import Visitor, current_visitor
from pages.widgets import markup
from pages.widgets.controls import preset_buttons, settings_controls
from pages.widgets.downloads import run_downloads
from pages.widgets.live_run import live_run
from softmax_core.pictures.weights import centred
from softmax_core.runs.run import Run


def weights(shown: Run, centre: bool) -> str:
    model, captions = shown.model, markup.class_labels(shown.dataset.class_names)
    if shown.settings.parameterization == "reference" and not centre:
        captions[-1] += ", pinned at 0"
    notice = "Red features raise a class's score, and blue ones lower it."
    if shown.features == "directions":
        notice = (
            "Thick red strokes count for a class and thin blue ones against it. "
            "Grey is its mean image."
        )
    if shown.settings.lam == 0:
        notice = (
            "With λ = 0, data that is even partly separable, as MNIST is, has no finite optimum: "
            "the weights keep growing."
        )
    return markup.weights_view(
        shown, centred(model.W) if centre else model.W, captions
    ) + markup.note(notice)


@st.fragment
def live_view(visitor: Visitor) -> None:
    watch = visitor.watch
    is_reference = watch.settings.parameterization == "reference"
    shown, pictures = live_run(
        watch,
        "The top of the purple band is J. When validation parts from training, "
        "the model is overfitting.",
        partial(weights, centre=is_reference and st.session_state.get("centre", False)),
        rerun=st.session_state.get("downloads", False),  # Their buttons must follow the run.
    )
    if is_reference:
        pictures.toggle("Centre the weights over the classes", key="centre")
    downloads = st.expander(
        "Download this run", icon=":material/download:", key="downloads", on_change="rerun"
    )
    if downloads.open and shown:
        with downloads:
            run_downloads(visitor, shown)


visitor = current_visitor()
visitor.follow_link()
with st.container(gap="xsmall"):
    with st.container():
        visitor.show_problems()
        preset_buttons(visitor)
    settings_controls(visitor)
visitor.write_link(visitor.settings)
live_view(visitor)
