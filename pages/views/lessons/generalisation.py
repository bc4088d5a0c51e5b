"""Lessons on scores that flatter: overfitting, and leakage. Both stream from background jobs."""

import numpy as np

from pages.live.channel import FAILED
from pages.live.jobs import QUICK_FITS, Task
from pages.state.presets import PRESETS
from pages.state.tasks import path_task
from pages.state.visitor import Visitor
from pages.views.lessons import Lab
from pages.widgets.form import Form
from softmax_core.data.mnist import mnist
from softmax_core.lessons import leakage as leaks
from softmax_core.pictures import markup
from softmax_core.pictures.axes import Axis, fitted_axis, percent_axis
from softmax_core.pictures.charts import Series, chart
from softmax_core.pictures.numbers import lam_text, percent
from softmax_core.pictures.png import TRAINING, VALIDATION
from softmax_core.runs.path import LAMS


def overfitting(visitor: Visitor, form: Form) -> Lab:
    base = PRESETS["Overfitting"]
    lam = form.slider("decay", "λ", LAMS, LAMS[0], lam_text)
    task = visitor.task("overfitting", base, lambda: path_task(mnist(), base, visitor.is_present))
    progress = task.look()
    if not (path := progress.value) or path.figures is None or path.best is None:
        return form.row() + markup.note("Fitting every λ…" if progress.working else FAILED), None
    run, (training, _, validation, _) = path.at(lam), path.figures.T
    series = [
        Series("Training", list(zip(LAMS, training, strict=True)), TRAINING),
        Series("Validation", list(zip(LAMS, validation, strict=True)), VALIDATION, "dashed"),
    ]
    figures = {
        f"Accuracy on the {base.training_size:,} training digits": percent(run.last.accuracy, 1),
        "Validation accuracy": percent(run.last.validation_accuracy, 1),
        "‖W‖": f"{np.linalg.norm(run.model.W):.1f}",
    }
    axes = Axis("λ", LAMS[0], LAMS[-1], True, lam_text), fitted_axis("Data loss", [0, *validation])
    html = (
        form.row()
        + markup.figures(figures)
        + chart(series, *axes, "Training and validation loss", rules={lam: "your λ"})
        + markup.note(
            "With too small a λ, validation loss turns up while training loss still falls."
        )
    )
    return html, {
        "size": base.training_size,
        "best": path.at(path.best),
        "free": path.at(LAMS[0]),
        "best_lam": lam_text(path.best),
        "free_lam": lam_text(LAMS[0]),
    }


def leakage(visitor: Visitor, form: Form) -> Lab:
    total = len(mnist().labels)
    stages = range(leaks.STAGE, total + 1, leaks.STAGE)
    memorised = form.slider("memorised", "Original training digits memorised", stages, total)

    def start() -> Task[tuple[leaks.Leak, ...]]:
        work = leaks.simulate_leakage
        return Task("leakage", work, visitor.is_present, remember=True, lane=QUICK_FITS)

    progress = visitor.task("leakage", "", start).look()
    results = progress.value or ()
    at = next((leak for leak in reversed(results) if leak.memorised <= memorised), None)
    figures = {
        "Test digits already seen": percent(at.seen if at else None, 1),
        "Reported accuracy": percent(at.reported if at else None, 1),
        "Honest accuracy": percent(at.honest if at else None, 1),
    }
    series = [
        Series("Reported", [(r.memorised, r.reported) for r in results], VALIDATION),
        Series(
            "Honest: each digit's own copy forgotten",
            [(r.memorised, r.honest) for r in results],
            TRAINING,
        ),
    ]
    axes = (
        Axis("Digits memorised", 0, total),
        percent_axis("Accuracy", [1, *(r.honest for r in results)]),
    )
    notice = (
        "A simulated split, not Kaggle's own: "
        f"all the digits reshuffled into {leaks.KAGGLE_TRAINING:,} and {leaks.KAGGLE_TEST:,}, "
        f"with {leaks.SCORED:,} of the latter scored by their nearest neighbour. "
        "The gap between the lines is the leak."
    )
    html = form.row() + markup.figures(figures)
    html += chart(series, *axes, "Reported and honest accuracy", rules={memorised: ""})
    html += markup.note(FAILED if progress.state == "failed" else notice)
    if progress.state != "done":
        return html, None
    return html, {"leak": results[-1], "points": 100 * (results[-1].reported - results[-1].honest)}
