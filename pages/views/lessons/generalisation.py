"""Lessons on scores that flatter: overfitting, and leakage. Both stream from background jobs."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from pages.live.jobs import QUICK_FITS, Job, Ticket
from pages.state.presets import PRESETS
from pages.state.visitor import current_visitor
from pages.state.watch import ticket_for
from pages.views.compare.sweep import lam_axis
from pages.widgets import charts, markup
from pages.widgets.playback import job_pace
from pages.widgets.scripts import tick
from pages.widgets.text import lam_text, percent
from softmax_core.data.mnist import mnist
from softmax_core.lessons import leakage as leaks
from softmax_core.pictures.png import PENALTY, TRAINING, VALIDATION
from softmax_core.runs.sweep import LAMS, Sweep, best_on_validation, sweep, sweep_settings
from softmax_core.runs.training import train


def _job(slot: str, key: Hashable, ticket: Callable[[], Ticket[Any]]) -> Job[Any]:
    """Keeps one ticket per slot; dropping the last one stops the work that it stood for."""
    held: tuple[Hashable, Ticket[Any]] | None = st.session_state.get(slot)
    if held is None or held[0] != key:
        held = st.session_state[slot] = key, ticket()
    return held[1].job


def overfitting() -> dict[str, object] | None:
    present, base = current_visitor().is_present, PRESETS["Overfitting"]
    lam = st.select_slider(
        "λ", [1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1], base.lam, format_func=lam_text
    )
    fit = _job(
        "lesson-fit", lam, lambda: ticket_for(train, mnist(), replace(base, lam=lam), present)
    )
    swept = _job(
        "lesson-sweep", "", lambda: ticket_for(sweep, mnist(), sweep_settings(base), present)
    )
    tick(job_pace(fit) or job_pace(swept))
    run = fit.value
    runs: Sweep = swept.value or ()

    snapshots = run.snapshots if run else ()
    st.html(
        markup.figures(
            {
                f"Accuracy on the {base.training_size:,} training digits": percent(
                    run and run.last.accuracy
                ),
                "Validation accuracy": percent(run and run.last.validation_accuracy),
            }
        )
    )
    left, right = st.columns(2)
    with left:
        series = [
            charts.line("Training", [(s.iteration, s.data_loss) for s in snapshots], TRAINING),
            charts.line(
                "Validation",
                [(s.iteration, s.validation_loss) for s in snapshots],
                VALIDATION,
                dashed=True,
            ),
        ]
        charts.chart(
            series,
            charts.axis("Iteration", min=0, max=base.iterations),
            charts.y_axis("Data loss", min=0),
            "Training and validation loss",
            "overfit",
        )
        st.html(
            markup.note(
                "With too small a λ, validation loss turns up while training loss still falls."
            )
        )
    with right:
        norms = [(one.settings.lam, float(np.linalg.norm(one.model.W))) for one in runs]
        line = charts.line(
            "‖W‖ at the optimum",
            norms,
            PENALTY,
            dots=True,
            **charts.marker(max(lam, LAMS[-1]), "your λ" if lam >= LAMS[-1] else "← your λ"),
        )
        charts.chart(
            [line], lam_axis(), charts.y_axis("‖W‖", min=0), "The weights' size against λ", "norms"
        )
        st.html(markup.note("The smaller λ is, the larger the weights grow."))
    if len(runs) < len(LAMS):
        return None
    best, free = best_on_validation(runs), runs[-1]
    return {
        "size": base.training_size,
        "best": best,
        "free": free,
        "best_lam": lam_text(best.settings.lam),
        "free_lam": lam_text(free.settings.lam),
    }


def leakage() -> dict[str, object] | None:
    total, present = len(mnist().labels), current_visitor().is_present
    memorised = st.slider(
        "Original training digits that the model memorises", leaks.STAGE, total, total, leaks.STAGE
    )
    job = _job(
        "lesson-leak",
        "",
        lambda: Ticket("leakage", leaks.simulate_leakage, present, remember=True, lane=QUICK_FITS),
    )
    tick(job_pace(job))
    results = job.value or ()
    at = next((leak for leak in reversed(results) if leak.memorised <= memorised), None)
    st.html(
        markup.figures(
            {
                "Test digits already seen": percent(at and at.seen, 1),
                "Reported accuracy": percent(at and at.reported, 1),
                "Honest accuracy": percent(at and at.honest, 1),
            }
        )
    )
    series = [
        charts.line(
            "Reported",
            [(r.memorised, r.reported) for r in results],
            VALIDATION,
            dots=True,
            **charts.marker(memorised, ""),
        ),
        charts.line(
            "Honest: each digit's own copy forgotten",
            [(r.memorised, r.honest) for r in results],
            TRAINING,
            dots=True,
        ),
    ]
    charts.chart(
        series,
        charts.axis("Digits memorised", min=0, max=total),
        charts.y_axis("Accuracy", max=1, **charts.PERCENT),
        "Reported and honest accuracy",
        "leak",
    )
    st.html(
        markup.note(
            "A simulated split, not Kaggle's own: "
            f"all the digits reshuffled into {leaks.KAGGLE_TRAINING:,} and {leaks.KAGGLE_TEST:,}, "
            f"with {leaks.SCORED:,} of the latter scored by their nearest neighbour. "
            "The gap between the lines is the leak."
        )
    )
    if not results or results[-1].memorised < total:
        return None
    return {"leak": results[-1], "points": 100 * (results[-1].reported - results[-1].honest)}
