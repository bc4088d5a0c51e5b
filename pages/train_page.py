"""Train: choose settings, and watch the loss fall and the weights form."""

import streamlit as st

from pages.widgets import markup
from pages.widgets.charts import run_chart
from pages.widgets.controls import preset_buttons, settings_controls
from pages.widgets.downloads import run_downloads
from pages.widgets.playback import last_iteration, playback, run_figures
from pages.widgets.visitor import Visitor, current_visitor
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
    shown = playback(watch)
    if shown is None:
        st.container(height=460, border=False)  # Holds the place while the run waits for its turn.
        return
    curves, pictures = st.columns(2, gap="medium")
    with curves:
        run_chart(shown, last_iteration(watch))
        st.html(
            markup.note(
                "The top of the purple band is J. When validation parts from training, "
                "the model is overfitting."
            )
        )
    with pictures:
        place = st.container()
        centre = watch.settings.parameterization == "reference" and st.toggle(
            "Centre the weights over the classes", key="centre"
        )
        place.html(run_figures(shown) + weights(shown, centre))
    downloads = st.expander(
        "Download this run", icon=":material/download:", key="downloads", on_change="rerun"
    )
    if downloads.open:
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
