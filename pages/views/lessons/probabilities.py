"""Lessons on softmax itself."""

import numpy as np

from pages.state.visitor import Visitor
from pages.views.lessons.lesson import Figures, Lesson, slide
from pages.widgets.form import Form
from softmax_core.arrays import Floats
from softmax_core.lessons.overflow import LARGEST_EXPONENT, naive_softmax
from softmax_core.maths.softmax import softmax
from softmax_core.pictures import bars, markup
from softmax_core.pictures.axes import Axis, percent_axis
from softmax_core.pictures.charts import Series, chart
from softmax_core.pictures.png import class_colour

TENTHS = [tenths / 10 for tenths in range(-50, 51)]
TEMPERATURES = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10)
TOPS = (1, 3, 10, 30, 100, 300, 500, 700, 709, 710, 711, 712, 1000, 10_000, 3_000_000)
SHIFT = 5  # that the answer tries


def _cells(rows: dict[str, Floats], digits: int) -> list[list[str]]:
    def cell(value: float) -> str:
        text = f"{value:z,.{digits}g}".replace("-", "−")
        return text if np.isfinite(value) else f"<mark>{text}</mark>"

    return [[name, *map(cell, values)] for name, values in rows.items()]


def _chosen_scores(form: Form) -> Floats:
    starts = {"A": 2.0, "B": 1.0, "C": -1.0}
    return np.array([form.slider(k.lower(), f"Score {k}", TENTHS, z) for k, z in starts.items()])


def _temperature(form: Form) -> float:
    return form.slider("temperature", "Divide every score by", TEMPERATURES, 1.0)


def scores(visitor: Visitor, form: Form) -> str:
    own, sliders = _chosen_scores(form), form.row()
    shift, temperature = form.slider("shift", "Add to every score", TENTHS, 0.0), _temperature(form)
    z = (own + shift) / temperature
    p, leaders = softmax(z), np.flatnonzero(own == own.max())
    verdict = "ABC"[leaders[0]] if len(leaders) == 1 else "A tie"
    rows = _cells({"Score z": z, "exp(z)": np.exp(z)}, 4)
    rows.append([f"÷ their sum, {np.exp(z).sum():,.4g}", *(f"{share:.1%}" for share in p)])
    tried = np.column_stack(np.broadcast_arrays(TENTHS, own[1], own[2]))
    series = [
        Series(name, list(zip(TENTHS, curve, strict=True)), class_colour(k))
        for k, (name, curve) in enumerate(zip("ABC", softmax(tried / temperature).T, strict=True))
    ]
    series += [Series("", [(own[0], p[k])], class_colour(k), "dots") for k in range(3)]
    picture = markup.beside(
        markup.table(
            ["Class", *markup.class_labels("ABC")], rows, "From scores to probabilities", "large"
        ),
        bars.answer(verdict, "The likeliest class", p, "ABC"),
    )
    picture += chart(
        series, Axis("Score A", -5, 5), percent_axis("Probability"), "As A's score moves", 14
    )
    notice = (
        "What one class gains, the others lose. A's S-shaped curve is the sigmoid: "
        "with only two classes, softmax regression is logistic regression."
    )
    return sliders + form.row() + slide(picture + markup.note(notice))


def scores_figures(visitor: Visitor) -> Figures:
    form = Form(visitor.choices)
    z, temperature = _chosen_scores(form), _temperature(form)
    before, after = (softmax((z + shift) / temperature)[0] for shift in (0, SHIFT))
    return {"before": before, "after": after, "shift": SHIFT}


def _working(title: str, name: str, z: Floats) -> str:
    exponentials, p = naive_softmax(z)
    cells = _cells({name: z}, 7) + _cells({"Its exp": exponentials, "Probability": p}, 3)
    verdict = "ABC"[p.argmax()] if np.isfinite(p).all() else "No answer"
    return (
        f"<h3>{title}</h3>"
        + markup.table(["Class", *markup.class_labels("ABC")], cells, title, "large")
        + bars.answer(verdict, "", np.nan_to_num(p), "ABC")
    )


def overflow(visitor: Visitor, form: Form) -> str:
    top = form.slider("top", "Largest score", TOPS, 10, "{:,}".format)
    z = top - np.array([2.0, 1, 0])
    ways = _working("As written", "z", z), _working("Shifted", "z − max z", z - z.max())
    notice = "The scores stay 1 apart, so the probabilities should never change."
    if top > LARGEST_EXPONENT:
        notice += " inf is too large to hold, and nan, “not a number”, is inf ÷ inf."
    return form.row() + slide(markup.beside(*ways) + markup.note(notice))


SCORES = Lesson(scores, scores_figures)
OVERFLOW = Lesson(overflow, lambda visitor: {"limit": LARGEST_EXPONENT})
