"""A run as it trains: its controls above its curves, figures and weights."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.state.watch import Watch
from pages.widgets import markup
from pages.widgets.curves import curves
from pages.widgets.playback import last_iteration, playback
from pages.widgets.text import loss_text, percent
from softmax_core.runs.run import Run


def _figures(shown: Run) -> str:
    return markup.figures(
        {
            "Loss J": loss_text(shown.last.loss),
            "Training accuracy": percent(shown.last.accuracy),
            "Validation accuracy": percent(shown.last.validation_accuracy),
            "Test accuracy": percent(shown.test_accuracy if shown.outcome else None),
        }
    )


def live_run(
    watch: Watch, notice: str, pictures: Callable[[Run], str], *, rerun: bool = False
) -> tuple[Run | None, DeltaGenerator]:
    """Returns the run that is shown, and the column of its pictures."""

    def views(watch: Watch, shown: Run | None) -> dict[str, str]:
        if shown is None:
            return {"run-chart": "", "run-pictures": ""}
        chart = curves(shown, last_iteration(watch), still=not watch.moving)
        return {
            "run-chart": chart + markup.note(notice),
            "run-pictures": _figures(shown) + pictures(shown),
        }

    controls = st.container()
    left, right = st.columns(2, gap="medium")
    with controls:
        return playback(
            watch, {"run-chart": left, "run-pictures": right}, views, rerun=rerun
        ), right
