"""The lesson on weights that differ while their model does not."""

from functools import cache
from itertools import repeat

import numpy as np

from pages.state.visitor import Visitor
from pages.views.lessons.lesson import Figures, Lesson, slide
from pages.widgets.form import Form
from softmax_core.arrays import Floats
from softmax_core.data.mnist import DIGITS, mnist
from softmax_core.lessons.redundancy import disagreement, optimum, pinned
from softmax_core.maths.objective import Parameterization
from softmax_core.maths.softmax import softmax
from softmax_core.models.model import Model
from softmax_core.pictures import markup, plane
from softmax_core.pictures.numbers import lam_text
from softmax_core.pictures.weight_tiles import legend, signed
from softmax_core.pictures.weights import centred
from softmax_core.runs.path import path_settings
from softmax_core.runs.settings import Settings
from softmax_core.runs.shipped import shipped_paths

CURES = {"none": "As they are", "pin": "Pin class 9", "centre": "Centre"}
LAMS = (0, 0.01, 0.03, 0.1, 0.3, 1, 3)
AMOUNTS = [fiftieths / 50 for fiftieths in range(-50, 51)]
DIGITS_TRIED = 100


@cache
def _model() -> Model:
    """With enough weight decay for its weights to look like digits."""
    return shipped_paths()[path_settings(Settings())].at(0.01).model


def _probabilities(W: Floats) -> Floats:
    return softmax(mnist().features("pixels")[:DIGITS_TRIED] @ W.T + _model().b)


@cache
def _regions(lam: float, kind: Parameterization) -> str:
    board = optimum(lam, kind)
    dots = f'<g class="dots">{plane.dots(board.points, board.y, repeat(""))}</g>'
    regions = plane.regions(board.scores(plane.GRID))
    return plane.square(regions, dots, ("x₁", "x₂"), f"Regions of the {kind} parameterization")


def lab(visitor: Visitor, form: Form) -> str:
    W = np.asarray(_model().W, float)
    digit = form.select("digit", "Add the average", dict(enumerate(DIGITS)), 3)
    amount = form.slider("times", "to every class, times", AMOUNTS, 0.2)
    shifted = W + amount * mnist().class_means[digit].ravel() / 255
    cure = form.segments("cure", "Cure", CURES)
    shown = {"none": shifted, "pin": pinned(shifted), "centre": centred(shifted)}[cure]
    images, limit = signed(shown, (f"Weights of class {k}" for k in DIGITS))
    moved = np.abs(_probabilities(shown) - _probabilities(W)).max()
    notice = (
        f"‖W‖ went from {np.linalg.norm(W):.1f} to {np.linalg.norm(shown):.1f}. The largest "
        f"change in any probability, over {DIGITS_TRIED} digits, is {moved:.6f}."
    )
    html = form.row() + slide(
        markup.tiles(images, markup.class_labels(DIGITS), 10) + legend(limit) + markup.note(notice)
    )
    lam = form.slider("decay", "λ (weight decay)", LAMS, 0.0, lam_text)
    gap = markup.figures({"Largest gap in probability": f"{disagreement(lam):.3f}"})
    about = markup.note("Two models, each trained to its lowest J on the same points.")
    return (
        f'{html}<div class="twins"><div>{about}{form.row()}{gap}</div>'
        f"<div>{_regions(lam, 'full')}{markup.note('Full: every class is free')}</div>"
        f"<div>{_regions(lam, 'reference')}{markup.note('Reference: green is pinned')}</div></div>"
    )


def figures(visitor: Visitor) -> Figures:
    return {"lam": 1, "gap": disagreement(1)}


LESSON = Lesson(lab, figures)
