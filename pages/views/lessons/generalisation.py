"""Lessons on scores that flatter: overfitting, and leakage. Both stream from background jobs.

Their curves end at the slider until the answer is revealed, since they are the answer.
"""

from collections.abc import Sequence

import numpy as np

from pages.live.channel import FAILED
from pages.live.jobs import QUICK_FITS, Progress, Task
from pages.state.presets import PRESETS
from pages.state.tasks import path_task
from pages.state.visitor import Visitor
from pages.views.lessons.lesson import Figures, Lesson, is_revealed, slide
from pages.widgets.form import Form
from pages.widgets.playback import tasks_pace
from softmax_core.arrays import Floats
from softmax_core.data.mnist import DIGITS, mnist
from softmax_core.lessons import leakage as leaks
from softmax_core.pictures import markup
from softmax_core.pictures.axes import Axis, fitted_axis, percent_axis
from softmax_core.pictures.charts import Series, chart
from softmax_core.pictures.numbers import lam_text, percent
from softmax_core.pictures.png import TRAINING, VALIDATION
from softmax_core.pictures.weight_tiles import legend, signed
from softmax_core.runs.path import KNOTS, LAMS, LambdaPath

FEW_DIGITS = PRESETS["Overfitting"]


def _path(visitor: Visitor) -> Progress[LambdaPath]:
    def start() -> Task[LambdaPath]:
        return path_task(mnist(), FEW_DIGITS, visitor.is_present)

    return visitor.task("overfitting", "", start).look()


def _curves(lams: Sequence[float], training: Floats, validation: Floats) -> list[Series]:
    return [
        Series("Training", list(zip(lams, training, strict=True)), TRAINING),
        Series("Validation", list(zip(lams, validation, strict=True)), VALIDATION, "dashed"),
    ]


def overfitting(visitor: Visitor, form: Form) -> str:
    lam = form.slider("decay", "λ (weight decay)", LAMS, 0.03, lam_text)
    progress = _path(visitor)
    if not (path := progress.value) or path.figures is None:
        done = len(path.runs) if path else 0
        waiting = f"Training a model for each λ: {done} of {len(KNOTS)}…"
        latest = (
            markup.tiles(_weights(path.runs[-1].model.W)[0], DIGITS, 5) if path and done else ""
        )
        return form.row() + slide(markup.note(waiting if progress.working else FAILED) + latest)
    run, first = path.at(lam), 0 if is_revealed(form.values) else LAMS.index(lam)
    figures = {
        f"Right on the {FEW_DIGITS.training_size:,} training digits": percent(run.last.accuracy, 1),
        "Right on validation digits": percent(run.last.validation_accuracy, 1),
        "‖W‖": f"{np.linalg.norm(run.model.W):.1f}",
    }
    x, (losses, accuracies) = (
        Axis("λ", LAMS[0], LAMS[-1], True, lam_text),
        (path.figures[:, column::2] for column in (0, 1)),
    )
    charts = (
        chart(_curves(LAMS[first:], *values[first:].T), x, y, y.title, 16, rules={lam: "your λ"})
        for values, y in (
            (accuracies, percent_axis("Accuracy", accuracies.ravel())),
            (losses, fitted_axis("Mean loss", [0, *losses.ravel()])),
        )
    )
    images, limit = _weights(run.model.W)
    return form.row() + slide(
        markup.figures(figures)
        + markup.beside(*charts)
        + markup.tiles(images, markup.class_labels(DIGITS), 10)
        + legend(limit)
        + markup.note("Drag λ to the left to draw the curves, and watch the weights too.")
    )


def _weights(W: Floats) -> tuple[list[str], float]:
    return signed(W, (f"Weights of class {k}" for k in DIGITS))


def overfitting_figures(visitor: Visitor) -> Figures:
    if not (path := _path(visitor).value) or path.best is None:
        return None
    return {
        "best": path.at(path.best).last,
        "free": path.at(LAMS[0]).last,
        "best_lam": lam_text(path.best),
        "free_lam": lam_text(LAMS[0]),
    }


def _leaks(visitor: Visitor) -> Progress[tuple[leaks.Leak, ...]]:
    def start() -> Task[tuple[leaks.Leak, ...]]:
        work = leaks.simulate_leakage
        return Task("leakage", work, visitor.is_present, remember=True, lane=QUICK_FITS)

    return visitor.task("leakage", "", start).look()


def leakage(visitor: Visitor, form: Form) -> str:
    total = len(mnist().labels)
    stages = range(leaks.STAGE, total + 1, leaks.STAGE)
    memorised = form.slider("memorised", "Original training digits memorised", stages, stages[2])
    progress = _leaks(visitor)
    results = progress.value or ()
    at = next((leak for leak in results if leak.memorised == memorised), None)
    figures = {
        "Test digits already seen": percent(at.seen if at else None, 1),
        "Reported accuracy": percent(at.reported if at else None, 1),
        "Honest accuracy": percent(at.honest if at else None, 1),
    }
    drawn = [r for r in results if r.memorised <= memorised or is_revealed(form.values)]
    lines = (
        ("Reported", [(r.memorised, r.reported) for r in drawn], VALIDATION),
        (
            "Honest: each digit's own copy forgotten",
            [(r.memorised, r.honest) for r in drawn],
            TRAINING,
        ),
    )
    series = [Series(*line) for line in lines] + [Series(*line, "dots") for line in lines]
    y = percent_axis("Accuracy", [1, *(r.honest for r in results)])
    notice = (
        "Drag the slider to the right to draw the curves. The split is simulated, not Kaggle's "
        f"own: all the digits reshuffled into {leaks.KAGGLE_TRAINING:,} and "
        f"{leaks.KAGGLE_TEST:,}, with {leaks.SCORED:,} of the latter scored."
    )
    return form.row() + slide(
        markup.figures(figures)
        + chart(series, Axis("Digits memorised", 0, total), y, "Reported and honest accuracy", 24)
        + markup.note(FAILED if progress.state == "failed" else notice)
    )


def leakage_figures(visitor: Visitor) -> Figures:
    progress = _leaks(visitor)
    if progress.state != "done" or not progress.value:
        return None
    leak = progress.value[-1]
    return {"leak": leak, "points": 100 * (leak.reported - leak.honest)}


OVERFITTING = Lesson(overfitting, overfitting_figures, pace=tasks_pace)
LEAKAGE = Lesson(leakage, leakage_figures, pace=tasks_pace)
