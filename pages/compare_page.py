"""Compare: a sweep over λ, and the visitor's runs side by side."""

from dataclasses import replace
from html import escape

import streamlit as st

from pages.live.jobs import Ticket
from pages.state.visitor import Visitor, visitor_on_run_page
from pages.state.watch import ticket_for
from pages.views.compare.runs import runs_view
from pages.views.compare.sweep import sweep_charts, sweep_weights
from pages.widgets.playback import job_pace, queue_place
from pages.widgets.scripts import FRAME_SECONDS, tick
from pages.widgets.text import FEATURES, refuse
from softmax_core.data.built_in import BUILT_IN
from softmax_core.runs.settings import Settings
from softmax_core.runs.split import split_sizes
from softmax_core.runs.sweep import LAMS, Sweep, sweep, sweep_settings
from softmax_core.solvers.driver import SOFTMAX_SOLVERS


def sweep_view(visitor: Visitor) -> float | None:
    """Returns how soon to draw it again."""
    dataset, settings = visitor.watch.dataset, sweep_settings(visitor.watch.settings)
    swept: dict[Settings, Ticket[Sweep]] = st.session_state.setdefault("sweep", {})

    def start() -> None:
        ticket = ticket_for(sweep, dataset, settings, visitor.is_present)
        swept.clear()
        swept[settings] = ticket

    if settings not in swept and dataset.key in BUILT_IN and split_sizes(dataset, settings)[1]:
        start()  # Everyone shares these, so the page can open on a result.
    job = swept[settings].job if settings in swept else None
    pace = job_pace(job) if job else None
    runs = (job.value if job else None) or ()
    rows = "{:,} training and {:,} validation rows".format(*split_sizes(dataset, settings))
    status = (
        f"{len(runs)} of {len(LAMS)} values of λ fitted"
        if job
        else f"Fits {len(LAMS)} values of λ, each to its optimum"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Sweep λ", type="primary", on_click=start)
        st.button("Stop", on_click=lambda: swept[settings].release(), disabled=not pace)
        features = f", {FEATURES[settings.features].lower()}" * dataset.has_images
        st.container(key="sweep-status").html(
            f'<div class="status"><b>{queue_place(job.ahead) if job and job.ahead else status}</b> '
            f"<small>As in your current run: {escape(dataset.title)}, {rows}; "
            f"{settings.parameterization}{features}</small></div>"
        )
    if job and job.problem:
        refuse(job.problem)

    def pick(index: int) -> None:
        st.session_state.picked = runs[index].settings

    if picked := st.session_state.pop("picked", None):
        visitor.settings = picked
        visitor.train(picked)
        st.switch_page("pages/train_page.py")
    sweep_charts(runs, pick)
    if runs:
        sweep_weights(runs, pick)
    return pace


def race_view(visitor: Visitor) -> float | None:
    settings = visitor.watch.settings

    def race(*several: Settings) -> None:
        visitor.train(*several)
        st.session_state["hidden-runs"] = {
            number for number, watch in visitor.runs.items() if watch.settings not in several
        }
        for watch in visitor.runs.values():
            if watch.settings in several:
                watch.skip_to_end()

    solvers = [replace(settings, solver=solver) for solver in SOFTMAX_SOLVERS]
    kinds = [replace(settings, parameterization=kind) for kind in ("full", "reference")]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Race the solvers", type="primary", on_click=race, args=solvers)
        st.button("Race the parameterizations", on_click=race, args=kinds)
        st.caption(
            "With your current run's other settings. All start from zero, "
            "and take turns so that their times are fair."
        )
    busy = any(watch.computing and not watch.paused for watch in visitor.runs.values())
    runs_view(visitor)
    return 3 * FRAME_SECONDS if busy else None


@st.fragment
def comparison(visitor: Visitor) -> None:
    views = {"λ sweep": sweep_view, "Your runs": race_view}
    bar = st.container()
    view = bar.segmented_control(
        "View",
        list(views),
        default="λ sweep",
        required=True,
        label_visibility="collapsed",
        key="compare",
        bind="query-params",
    )
    pace = views[view](visitor)
    with bar:
        tick(pace)


comparison(visitor_on_run_page())
