"""Lessons on softmax itself."""

import numpy as np
import streamlit as st

from pages.widgets import charts, markup
from softmax_core.lessons.overflow import LARGEST_EXPONENT, naive_softmax
from softmax_core.maths.softmax import softmax
from softmax_core.pictures.png import TRAINING, VALIDATION


def scores() -> dict[str, object]:
    *columns, last = st.columns(4)
    starts = zip(columns, "ABC", (2.0, 1.0, -1.0), strict=True)
    z = np.array(
        [column.slider(f"Score {name}", -5.0, 5.0, start, 0.1) for column, name, start in starts]
    )
    temperature = last.select_slider("Temperature T", [0.1, 0.2, 0.5, 1, 2, 5, 10], 1)
    p = softmax(z / temperature)
    st.html(markup.answer("ABC"[p.argmax()], "The three probabilities", p, "ABC"))

    lead = np.linspace(-10, 10, 201)
    curve = softmax(np.column_stack([lead, np.zeros_like(lead)]) / temperature)[:, 0]
    pair = softmax(z[:2] / temperature)[0]
    series = [
        charts.line("With only A and B", zip(lead, curve, strict=True), TRAINING),
        charts.line("Your scores", [(z[0] - z[1], pair)], VALIDATION, dots=True, symbolSize=14),
    ]
    charts.chart(
        series,
        charts.axis("Score A − score B"),
        charts.y_axis("p(A)", **charts.PERCENT),
        "The sigmoid",
        "sigmoid",
        250,
    )
    st.html(markup.note("With two classes, softmax is the sigmoid of the difference in score."))
    return {"before": p[0], "after": softmax((z + 100) / temperature)[0], "shift": 100}


def overflow() -> dict[str, object]:
    top = st.select_slider(
        "Largest score",
        [10, 100, 700, 710, 1000, 10_000, 3_000_000],
        10_000,
        format_func="{:,}".format,
    )
    z = np.array([top / 10, top / 10, top])
    exponentials, naive = naive_softmax(z)
    rows = {
        "Score z": z,
        "exp(z)": exponentials,
        "Naive probability": naive,
        "z − max z": z - z.max(),
        "exp(z − max z)": naive_softmax(z - z.max())[0],
        "Safe probability": softmax(z),
    }
    cells = [
        [name, *(f"{v:,.7g}" if np.isfinite(v) else f"<mark>{v}</mark>" for v in values)]
        for name, values in rows.items()
    ]
    st.html(
        markup.table(["Class", *markup.class_labels("ABC")], cells, "Naive and safe softmax")
        + markup.note(
            "Highlighted cells are no longer numbers: inf is too large to hold, "
            "and nan is inf ÷ inf."
        )
    )
    return {"limit": LARGEST_EXPONENT, "naive": naive[-1], "safe": softmax(z)[-1]}
