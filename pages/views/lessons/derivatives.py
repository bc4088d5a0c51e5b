"""Lessons on the gradient, and on checking it."""

import numpy as np

from pages.state.visitor import Visitor
from pages.views.lessons import Lab
from pages.widgets.form import Form
from softmax_core.data.mnist import DIGITS, mnist
from softmax_core.lessons import gradients
from softmax_core.maths.softmax import softmax
from softmax_core.pictures import markup
from softmax_core.pictures.axes import Axis, fitted_axis, loss_axis
from softmax_core.pictures.charts import Series, chart
from softmax_core.pictures.numbers import lam_text
from softmax_core.pictures.png import GREY, TRAINING, VALIDATION, class_colour
from softmax_core.pictures.weight_tiles import signed


def gradient(visitor: Visitor, form: Form) -> Lab:
    path, data = gradients.one_digit_steps(), mnist()
    digit = markup.tiles([markup.ink(np.asarray(data.inputs)[0], "The one digit")], ["x"], 1)
    point = path[form.slider("steps", "Steps taken on this one digit", range(len(path)), 1)]
    p, label = softmax(point.scores)[0], data.labels[0]
    rows = [
        ["y, one-hot", *(str(int(k == label)) for k in range(10))],
        ["p", *(f"{share:.2f}" for share in p)],
    ]
    largest = {"(p − y) x": path[0].gradient, "Weights": path[-1].params}  # fix the colour scales
    for name, values in zip(largest, (point.gradient, point.params), strict=True):
        images, _ = signed(
            np.vstack([values, largest[name]])[:, :-1], (f"{name} for {k}" for k in DIGITS * 2)
        )
        rows.append([name, *images[:10]])
    notice = (
        "A step subtracts (p − y) x: the true class gains the image, "
        "and each other class loses it as far as it was believed."
    )
    curves = gradients.losses_by_rate()
    series = [
        Series(f"{gradients.RATES[name]:g}: {name}", list(enumerate(losses)), class_colour(k))
        for k, (name, losses) in enumerate(curves.items())
    ]
    y = loss_axis(loss for losses in curves.values() for loss in losses)
    html = (
        form.row(f'<div class="seen small">{digit}</div>')
        + markup.table(["Class", *markup.class_labels(DIGITS)], rows, "One step", "cells sums")
        + markup.note(notice)
        + chart(series, Axis("Iteration", 0, 30), y, "Loss at three learning rates", 10)
        + markup.note(
            f"Three learning rates on {gradients.RATE_DIGITS:,} digits: one crawls, "
            "one falls, one overshoots."
        )
    )
    small, right, large = (losses[-1] for losses in curves.values())
    first, last = (softmax(path[i].scores)[0, label] for i in (0, -1))
    ends = {"small": small, "right": right, "large": large}
    return html, {"first": first, "last": last, "steps": len(path) - 1, **ends}


def check(visitor: Visitor, form: Form) -> Lab:
    step = form.slider("h", "Step size h", gradients.CHECK_STEPS, 1e-5, lam_text)
    buggy = form.switch("bug", "Plant the bug")
    result = gradients.gradient_check(step, buggy)
    verdict = "Passes" if result.error < gradients.PASS_BELOW else "Fails"
    ends = [(value, value) for value in (result.numeric.min(), result.numeric.max())]
    pairs = list(zip(result.numeric, result.analytic, strict=True))
    agreement = chart(
        [
            Series("Agreement", ends, GREY, "dashed"),
            Series("One parameter", pairs, TRAINING, "dots"),
        ],
        fitted_axis("Numeric derivative", result.numeric),
        fitted_axis("Analytic derivative", [*result.numeric, *result.analytic]),
        "Analytic against numeric",
    ) + markup.note("A right gradient puts every point on the diagonal.")
    errors = [(h, gradients.gradient_check(h, buggy).error) for h in gradients.CHECK_STEPS]
    by_step = chart(
        [
            Series("Error", errors, TRAINING),
            Series("Your h", [(step, result.error)], VALIDATION, "dots"),
        ],
        Axis("Step size h", 1e-12, 1, True, lam_text),
        Axis("Relative error", 1e-12, 1, True, lam_text),
        "Error against step size",
    ) + markup.note("Rounding spoils a tiny step, and curvature a large one.")
    figures = markup.figures({"Relative error": f"{result.error:.1e}", "Verdict": verdict})
    best = min(gradients.CHECK_STEPS, key=lambda h: gradients.gradient_check(h, False).error)
    return form.row() + figures + markup.beside(agreement, by_step), {
        "best": best,
        "right": gradients.gradient_check(best, False).error,
        "wrong": gradients.gradient_check(best, True).error,
        "m": gradients.CHECK_DIGITS,
        "n": mnist().inputs[0].size,
    }
