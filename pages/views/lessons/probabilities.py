"""Lessons on softmax itself."""

import numpy as np

from pages.state.visitor import Visitor
from pages.views.lessons import Lab
from pages.widgets.form import Form
from softmax_core.lessons.overflow import LARGEST_EXPONENT, naive_softmax
from softmax_core.maths.softmax import softmax
from softmax_core.pictures import bars, markup
from softmax_core.pictures.axes import Axis, percent_axis
from softmax_core.pictures.charts import Series, chart
from softmax_core.pictures.png import TRAINING, VALIDATION

SCORES = [tenths / 10 for tenths in range(-50, 51)]


def scores(visitor: Visitor, form: Form) -> Lab:
    starts = {"A": 2.0, "B": 1.0, "C": -1.0}
    z = np.array([form.slider(k.lower(), f"Score {k}", SCORES, z) for k, z in starts.items()])
    temperature = form.slider("temperature", "Temperature T", [0.1, 0.2, 0.5, 1, 2, 5, 10], 1.0)
    p = softmax(z / temperature)
    lead = np.linspace(-10, 10, 201)
    curve = softmax(np.column_stack([lead, np.zeros_like(lead)]) / temperature)[:, 0]
    series = [
        Series("With only A and B", list(zip(lead, curve, strict=True)), TRAINING),
        Series("Your scores", [(z[0] - z[1], softmax(z[:2] / temperature)[0])], VALIDATION, "dots"),
    ]
    html = (
        form.row()
        + bars.answer("ABC"[p.argmax()], "The three probabilities", p, "ABC")
        + chart(series, Axis("Score A − score B", -10, 10), percent_axis("p(A)"), "The sigmoid", 11)
        + markup.note("With two classes, softmax is the sigmoid of the difference in score.")
    )
    return html, {"before": p[0], "after": softmax((z + 100) / temperature)[0], "shift": 100}


def overflow(visitor: Visitor, form: Form) -> Lab:
    tops = [10, 100, 700, 710, 1000, 10_000, 3_000_000]
    top = form.slider("top", "Largest score", tops, 10_000, "{:,}".format)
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
    table = markup.table(["Class", *markup.class_labels("ABC")], cells, "Naive and safe softmax")
    notice = (
        "Highlighted cells are no longer numbers: inf is too large to hold, and nan is inf ÷ inf."
    )
    figures = {"limit": LARGEST_EXPONENT, "naive": naive[-1], "safe": softmax(z)[-1]}
    return form.row() + table + markup.note(notice), figures
