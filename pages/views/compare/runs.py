"""The visitor's runs: a table of them, and their curves overlaid."""

from html import escape

import streamlit as st

from pages.state.visitor import Visitor
from pages.state.watch import Watch
from pages.widgets import charts, markup
from pages.widgets.playback import queue_place
from pages.widgets.text import FEATURES, SOLVERS, lam_text, percent
from softmax_core.pictures.png import class_colour
from softmax_core.runs.settings import differences
from softmax_core.runs.split import split_sizes

ALWAYS_SHOWN = ("lam", "parameterization", "solver", "iterations")
FIGURES = {
    "Loss J": "loss",
    "Validation loss": "validation_loss",
    "Validation accuracy": "validation_accuracy",
}


def _setting(watch: Watch, name: str) -> str:
    training, validation = split_sizes(watch.dataset, watch.settings)
    spelled = {
        "lam": lam_text(watch.settings.lam),
        "solver": SOLVERS[watch.settings.solver],
        "features": FEATURES[watch.settings.features],
        "data": watch.dataset.title,
        "training_size": f"{training:,}",
        "validation_size": f"{validation:,}",
    }
    return escape(spelled.get(name, str(getattr(watch.settings, name))))


def _results(watch: Watch) -> list[str]:
    if not (run := watch.run):
        return [escape(watch.problem or queue_place(watch.ahead)), *["–"] * 4]
    return [
        f"{run.outcome or 'training'} ({run.last.iteration:,})",
        f"{run.last.seconds:.2f}",
        f"{run.last.loss:.5g}",
        percent(run.last.validation_accuracy),
        percent(run.test_accuracy if run.outcome else None),
    ]


def _label(number: int) -> str:
    return f"Run {number}" if number else "Shipped run"


def runs_table(visitor: Visitor, chosen: list[int]) -> str:
    """Settings on which the overlaid runs differ are highlighted."""
    differing = differences([visitor.runs[number].settings for number in chosen])
    names = list(
        dict.fromkeys([*ALWAYS_SHOWN, *differences([w.settings for w in visitor.runs.values()])])
    )
    rows = [
        [
            markup.class_label(number, _label(number)),
            *(
                f"<mark>{_setting(watch, name)}</mark>"
                if name in differing and number in chosen
                else _setting(watch, name)
                for name in names
            ),
            *_results(watch),
        ]
        for number, watch in visitor.runs.items()
    ]
    titles = ["λ" if name == "lam" else name.replace("_", " ").capitalize() for name in names]
    return markup.table(
        ["Run", *titles, "Outcome (iteration)", "Seconds", "Loss J", "Validation", "Test"],
        rows,
        "Your runs",
    )


def runs_view(visitor: Visitor) -> None:
    hidden = st.session_state.setdefault("hidden-runs", set())
    st.session_state.overlaid = [number for number in visitor.runs if number not in hidden]

    def toggled() -> None:
        st.session_state["hidden-runs"] = set(visitor.runs) - set(st.session_state.overlaid)

    with st.container(horizontal=True, gap="medium"):
        chosen = st.pills(
            "Overlay",
            list(visitor.runs),
            selection_mode="multi",
            format_func=_label,
            key="overlaid",
            on_change=toggled,
        )
        name = st.segmented_control("Show", list(FIGURES), default="Loss J", required=True)
        by = st.segmented_control(
            "Against", ["Iteration", "Seconds"], default="Iteration", required=True
        )

    series = []
    for number in chosen:
        run = visitor.runs[number].run
        values = [
            (getattr(s, by.lower()), getattr(s, FIGURES[name]))
            for s in (run.snapshots if run else ())
        ]
        if values and values[0][1] is not None:
            series.append(charts.line(visitor.name(number), values, class_colour(number)))
    losses = [y for one in series for _, y in one["data"]] or [1]
    y = (
        charts.y_axis(name, **charts.PERCENT)
        if "accuracy" in name
        else charts.loss_axis(losses, f"{name} (log scale)")
    )
    charts.chart(series, charts.axis(by, min=0), y, f"{name} of each chosen run", "overlay", 330)
    notice = (
        "An iteration costs more in some solvers than in others, so compare them by seconds too. "
        "The shipped run's seconds are from another machine."
    )
    st.html(markup.note(notice))
    st.html(runs_table(visitor, chosen))
