"""Lessons on what the weights mean: boundaries, and redundancy."""

from typing import get_args

import numpy as np

from pages.state.visitor import Visitor
from pages.views.lessons import Lab
from pages.widgets.form import Form
from softmax_core.arrays import Floats
from softmax_core.data.mnist import DIGITS, mnist
from softmax_core.lessons import plane
from softmax_core.maths.objective import Parameterization
from softmax_core.maths.softmax import softmax
from softmax_core.maths.terms import class_scores
from softmax_core.models.model import load_model
from softmax_core.pictures import markup
from softmax_core.pictures.numbers import lam_text, percent
from softmax_core.pictures.png import class_colour, regions_url
from softmax_core.pictures.weight_tiles import legend, signed

KINDS = get_args(Parameterization)


def _plane(name: str, params: Floats) -> str:
    X, y = plane.points(name)
    dots = "".join(
        "<i "
        f'style="left:{0.5 + x / 2:.1%};top:{0.5 - up / 2:.1%};background:{class_colour(k)}"></i>'
        for (x, up), k in zip(X / plane.EXTENT, y, strict=True)
    )
    regions = regions_url(plane.probability_map(params))
    return (
        f'<div class="plane"><img src="{regions}" alt="The region of each class, '
        f'under the points">{dots}</div>'
    )


def _accuracy(name: str, scores: Floats) -> float:
    return float(np.mean(scores.argmax(axis=1) == plane.points(name)[1]))


def boundaries(visitor: Visitor, form: Form) -> Lab:
    name = form.segments("points", "Points", {name: name for name in plane.POINT_SETS})
    path = plane.descent(name)
    point = path[form.slider("step", "Iteration", range(len(path)), len(path) - 1)]
    figures = {"Loss J": f"{point.loss:.3f}", "Accuracy": percent(_accuracy(name, point.scores), 0)}
    notice = (
        "Feature x₁ runs across and x₂ up. Colour is the likeliest class; the stronger, the surer."
    )
    html = form.row() + markup.figures(figures) + _plane(name, point.params) + markup.note(notice)
    return html, {
        "rings": _accuracy("Rings", plane.descent("Rings")[-1].scores),
        "clouds": _accuracy("Three clouds", plane.descent("Three clouds")[-1].scores),
    }


def redundancy(visitor: Visitor, form: Form) -> Lab:
    data, model = mnist(), load_model("pixels")
    digit = form.select("digit", "Add the mean image of", dict(enumerate(DIGITS)), 3)
    amount = form.slider("times", "times", [quarters / 4 for quarters in range(-12, 13)], 1.5)
    shifted = model.W + amount * data.class_means[digit].ravel() / 255
    X = data.features("pixels", test=True)[:1000].astype(float)
    before, after = (softmax(class_scores(W, model.b, X)) for W in (model.W, shifted))
    images, limit = signed(shifted, (f"Shifted weights of class {k}" for k in range(10)))
    moved = np.abs(after - before).max()
    notice = (
        f"Largest change in any probability, over {len(X):,} test digits: {moved:.0e}, "
        f"which is rounding. ‖W‖ went from {np.linalg.norm(model.W):.1f} to "
        f"{np.linalg.norm(shifted):.1f}."
    )
    html = form.row() + markup.tiles(images, markup.class_labels(DIGITS), 10)
    html += legend(limit) + markup.note(notice)

    def disagreement(lam: float) -> float:
        full, pinned = (softmax(plane.optimum("Overlapping", lam, kind).scores) for kind in KINDS)
        return float(np.abs(full - pinned).max())

    lam = form.slider("decay", "λ, on overlapping points", [0, 0.01, 0.1, 1, 10], 0.0, lam_text)
    gap = markup.figures({"Largest gap in probability": f"{disagreement(lam):.6f}"})
    pictures = (
        _plane("Overlapping", plane.optimum("Overlapping", lam, kind).params)
        + markup.note(f"The {kind} parameterization")
        for kind in KINDS
    )
    html += markup.beside(form.row() + gap, *pictures)
    return html, {
        "moved": moved,
        "at_zero": disagreement(0),
        "lam": 1,
        "with_decay": disagreement(1),
    }
