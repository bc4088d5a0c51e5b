"""Train the chosen rungs now, on fewer digits; then draw for them all, and see who reads what."""

from functools import partial

import numpy as np
import streamlit as st

from pages.live.jobs import LADDER, Ticket
from pages.state.visitor import current_visitor
from pages.views.beyond.recorded import COLUMNS, rung_cells
from pages.widgets import markup
from pages.widgets.canvas import canvas, live_answers
from pages.widgets.ink import Answers, Drawing
from pages.widgets.scripts import WAITING_SECONDS, tick
from pages.widgets.text import refuse
from softmax_core.data.mnist import load_mnist
from softmax_core.ladder.rungs import LENET, RUNGS, Rung, is_installed
from softmax_core.ladder.stoppable import TEST_SIZE, TRAINING_SIZE, climb_stoppably

Tickets = dict[str, Ticket[Rung | None]]
BASELINE = RUNGS[0]


def _progress(tickets: Tickets) -> dict[str, Rung]:
    done, rows, problems, busy = {}, [], [], False
    for name, ticket in tickets.items():
        job = ticket.job
        ended = job.ended
        if rung := job.value:
            done[name] = rung
            rows.append(
                rung_cells(
                    name, rung.error, rung.training_seconds, rung.prediction_seconds, rung.megabytes
                )
            )
            continue
        stopped = ended or ticket not in job.tickets
        busy |= not stopped
        state = "Stopped" if stopped else f"In queue: {job.ahead}" if job.ahead else "Training…"
        if job.problem and ticket in job.tickets:
            problems.append(f"{name}: {job.problem}")
        rows.append([markup.class_label(RUNGS.index(name), name), state, "", "", ""])

    def stop() -> None:
        for ticket in tickets.values():
            ticket.release()

    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(len(done) / len(tickets), f"{len(done)} of {len(tickets)} trained")
        st.button("Stop", on_click=stop, disabled=not busy, icon=":material/stop:")
        tick(WAITING_SECONDS / 2 if busy else None)
    st.html(markup.table(COLUMNS, rows, "Results on this machine"))
    for problem in problems:
        refuse(problem)
    return done


def _gallery(done: dict[str, Rung]) -> None:
    others = [name for name in done if name != BASELINE]
    if BASELINE not in done or not others:
        return
    st.subheader("What softmax on pixels misses", anchor=False)
    other = st.selectbox("and this model gets", others, width=300)
    test, missed = load_mnist()[1], done[BASELINE].predicted
    truth = test.labels[: len(missed)]
    rescued = np.flatnonzero((missed != truth) & (done[other].predicted == truth))
    shown = rescued[:45]
    images = [
        markup.ink(test.images[i], f"A {truth[i]} that softmax reads as {missed[i]}") for i in shown
    ]
    notice = (
        f"It gets {len(rescued)} of the {np.sum(missed != truth)} test digits that softmax misses."
    )
    st.html(
        markup.tiles(images, (f"{truth[i]}, not {missed[i]}" for i in shown), 15)
        + markup.note(notice)
    )


def _answers(done: dict[str, Rung], drawing: Drawing) -> Answers:
    image = drawing.image()
    rows = [
        [
            markup.class_label(RUNGS.index(name), name),
            "–" if image is None else f'<b class="reads">{rung.predict(image[None])[0]}</b>',
        ]
        for name, rung in done.items()
    ]
    table = markup.table(["Draw a digit for", "It reads"], rows, "Each model's answer")
    return {"rung-answers": table}


@st.fragment
def _results(tickets: Tickets) -> None:
    table, drawing, answers = st.columns([5.2, 2.8, 3], gap="medium")
    with table:
        done = _progress(tickets)
    with drawing:
        canvas("rungs")
    live_answers({"rung-answers": answers}, partial(_answers, done))
    _gallery(done)


def run_here() -> None:
    available = [name for name in RUNGS if is_installed(name)]
    chosen = st.pills(
        "Models",
        available,
        selection_mode="multi",
        default=available,
        wrap=True,
        key="rungs",
        persist_state="session",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Run them", type="primary", disabled=not chosen):
            present = current_visitor().is_present
            st.session_state.ladder = {
                name: Ticket(
                    ("rung", name),
                    partial(climb_stoppably, name),
                    present,
                    remember=True,
                    lane=LADDER,
                )
                for name in RUNGS
                if name in (BASELINE, *chosen)
            }
        st.caption(
            f"Each trains on {TRAINING_SIZE:,} digits and is tested on {TEST_SIZE:,}. "
            "Softmax on pixels always runs, as the baseline. "
            "Results that this server already has are reused."
        )
    if LENET not in available:
        st.info(
            f"{LENET} needs PyTorch. Run `pip install torch` where the app is installed, "
            "and restart it."
        )
    if tickets := st.session_state.get("ladder"):
        _results(tickets)
