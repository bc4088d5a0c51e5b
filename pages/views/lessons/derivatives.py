"""Lessons on the gradient, and on checking it."""

import numpy as np
import streamlit as st

from pages.widgets import charts, markup
from pages.widgets.text import lam_text
from softmax_core.data.mnist import DIGITS, mnist
from softmax_core.lessons import gradients
from softmax_core.maths.softmax import softmax
from softmax_core.pictures.png import TRAINING, VALIDATION, class_colour


def gradient() -> dict[str, object]:
    path, data = gradients.one_digit_steps(), mnist()
    picture, control = st.columns([1, 6], vertical_alignment="center")
    digit = markup.ink(np.asarray(data.inputs)[0], "The one digit")
    picture.html(f'<div class="seen small">{markup.tiles([digit], ["x"], 1)}</div>')
    point = path[control.slider("Steps taken on this one digit", 0, len(path) - 1, 1)]
    p, label = softmax(point.scores)[0], data.labels[0]
    rows = [
        ["y, one-hot", *(str(int(k == label)) for k in range(10))],
        ["p", *(f"{share:.2f}" for share in p)],
    ]
    largest = {"(p − y) x": path[0].gradient, "Weights": path[-1].params}  # fix the colour scales
    for name, values in zip(largest, (point.gradient, point.params), strict=True):
        images, _ = markup.signed(
            np.vstack([values, largest[name]])[:, :-1], (f"{name} for {k}" for k in DIGITS * 2)
        )
        rows.append([name, *images[:10]])
    notice = (
        "A step subtracts (p − y) x: the true class gains the image, "
        "and each other class loses it as far as it was believed."
    )
    st.html(
        markup.table(["Class", *markup.class_labels(DIGITS)], rows, "One step", "cells sums")
        + markup.note(notice)
    )

    curves = gradients.losses_by_rate()
    series = [
        charts.line(f"{gradients.RATES[name]:g}: {name}", enumerate(losses), class_colour(k))
        for k, (name, losses) in enumerate(curves.items())
    ]
    y = charts.loss_axis(loss for losses in curves.values() for loss in losses)
    charts.chart(series, charts.axis("Iteration"), y, "Loss at three learning rates", "rates", 240)
    st.html(
        markup.note(
            f"Three learning rates on {gradients.RATE_DIGITS:,} digits: one crawls, "
            "one falls, one overshoots."
        )
    )
    ends = dict(
        zip(("small", "right", "large"), (losses[-1] for losses in curves.values()), strict=True)
    )
    return {
        "first": softmax(path[0].scores)[0, label],
        "last": softmax(path[-1].scores)[0, label],
        "steps": len(path) - 1,
        **ends,
    }


def check() -> dict[str, object]:
    left, right = st.columns([3, 2], vertical_alignment="bottom", gap="large")
    step = left.select_slider("Step size h", gradients.CHECK_STEPS, 1e-5, format_func=lam_text)
    buggy = right.toggle("Plant the bug", help="Divide by the number of features, not of examples.")
    result = gradients.gradient_check(step, buggy)
    st.html(
        markup.figures(
            {
                "Relative error": f"{result.error:.1e}",
                "Verdict": "Passes" if result.error < gradients.PASS_BELOW else "Fails",
            }
        )
    )
    errors = {h: gradients.gradient_check(h, buggy).error for h in gradients.CHECK_STEPS}
    left, right = st.columns(2)
    with left:
        ends = [(value, value) for value in (result.numeric.min(), result.numeric.max())]
        pairs = zip(result.numeric, result.analytic, strict=True)
        series = [
            charts.line("Agreement", ends, "#7d8591", dashed=True),
            charts.line("One parameter", pairs, TRAINING, type="scatter"),
        ]
        charts.chart(
            series,
            charts.axis("Numeric derivative"),
            charts.y_axis("Analytic derivative"),
            "Analytic against numeric",
            "pairs",
        )
        st.html(markup.note("A right gradient puts every point on the diagonal."))
    with right:
        series = [
            charts.line("Error", errors.items(), TRAINING),
            charts.line("Your h", [(step, result.error)], VALIDATION, dots=True, symbolSize=14),
        ]
        x, y = (
            charts.axis("Step size h", log=True, logBase=1000, **charts.POWERS),
            charts.y_axis(
                "Relative error", log=True, logBase=1000, min=1e-12, max=1, **charts.POWERS
            ),
        )
        charts.chart(series, x, y, "Error against step size", "errors")
        st.html(markup.note("Rounding spoils a tiny step, and curvature a large one."))
    best = min(gradients.CHECK_STEPS, key=lambda h: gradients.gradient_check(h, False).error)
    return {
        "best": best,
        "right": gradients.gradient_check(best, False).error,
        "wrong": gradients.gradient_check(best, True).error,
        "m": gradients.CHECK_DIGITS,
        "n": mnist().inputs[0].size,
    }
