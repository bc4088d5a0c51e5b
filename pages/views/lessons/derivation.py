"""The gradient, derived a step at a time, with one digit's numbers under the formulas."""

import tomllib
from functools import cache

import numpy as np

from pages.state.visitor import Visitor
from pages.views.lessons.formulas import formula, prose
from pages.views.lessons.lesson import Figures, Lesson, slide
from pages.widgets.form import Form, button, row, segments
from softmax_core.arrays import Floats
from softmax_core.assets import asset
from softmax_core.data.mnist import DIGITS, mnist
from softmax_core.lessons.gradients import half_trained
from softmax_core.maths.softmax import softmax
from softmax_core.pictures import markup
from softmax_core.pictures.weight_tiles import legend, signed

STEPS = tomllib.loads(asset("derivation.toml").read_text("utf-8"))["step"]
EXAMPLES = range(1, 21)
SIDES = {"m": 8, "n": 5.5, "K": 2.8, "1": 1}  # of a matrix on screen, in em


@cache
def _formulas(number: int) -> str:
    step = STEPS[number - 1]
    sides = "".join(
        f"<div><small>{title}</small>{''.join(map(formula, step[key]))}</div>"
        for key, title in (("ours", "Here"), ("ufldl", "In the UFLDL tutorial"))
    )
    return f'<h3>{number}. {step["title"]}</h3><div class="notations">{sides}</div>'


def _example(number: int) -> tuple[Floats, Floats, int]:
    """Its pixels, its scores and its label."""
    (W, b), x = half_trained(), mnist().features("pixels")[number - 1]
    return x, W @ x + b, int(mnist().labels[number - 1])


def _numbers(example: int, count: int) -> str:
    """The first `count` rows of the working."""
    x, z, label = _example(example)
    p, y = softmax(z), np.eye(10)[label]
    rows = [
        [name, *(f"{value:z.{places}f}".replace("-", "−") for value in values)]
        for name, values, places in (("z", z, 1), ("p", p, 2), ("y", y, 0), ("p − y", p - y, 2))
    ]
    scale = ""
    if count > len(rows):
        images, limit = signed(np.outer(p - y, x), (f"Gradient for class {k}" for k in DIGITS))
        rows.append(["(p − y) x", *images])
        scale = legend(limit, "a step adds", "a step removes")
    digit = markup.ink(np.asarray(mnist().inputs)[example - 1], f"The digit x, a {label}")
    table = markup.table(
        ["Class", *markup.class_labels(DIGITS)], rows[:count], "One digit", "cells sums"
    )
    caption = "x" + f", with loss {-np.log(p[label]):.2f}" * (count > 2)
    return (
        f'<div class="working">{markup.tiles([digit], [caption], 1)}<div>{table}{scale}</div></div>'
    )


def _shapes(parts: list[str]) -> str:
    """Each part is a sign, or a matrix's name with its rows and columns."""
    blocks = []
    for part in parts:
        name, *shape = part.split(";")
        if not shape:
            blocks.append(formula(name, "inline"))
            continue
        size = f"height:{SIDES[shape[0]]}em;width:{SIDES[shape[1]]}em"
        blocks.append(
            f'<figure><div style="{size}">{formula(name, "inline")}</div>'
            f"{' × '.join(shape)}</figure>"
        )
    m, n = mnist().features("pixels").shape
    sizes = markup.note(
        f"MNIST has m = {m:,} examples, n = {n} pixels and K = {len(DIGITS)} classes."
    )
    return f'<div class="shapes">{"".join(blocks)}</div>{sizes}'


def lab(visitor: Visitor, form: Form) -> str:
    numbers = range(1, len(STEPS) + 1)
    number = form.option("line", numbers)
    step, stepper = (
        STEPS[number - 1],
        row(
            button("line", "Back", number - 1, disabled=number == 1),
            button("line", "Continue", number + 1, disabled=number == len(STEPS)),
            segments("line", "Step", {n: str(n) for n in numbers}, number),
        ),
    )
    if "shapes" in step:
        picture = _shapes(step["shapes"])
    else:
        picture = _numbers(form.slider("example", "Training digit", EXAMPLES, 1), step["rows"])
    earlier = f'<div class="earlier">{_formulas(number - 1)}</div>' if number > 1 else ""
    return stepper + slide(earlier + _formulas(number) + prose(step["why"]) + picture) + form.row()


def figures(visitor: Visitor) -> Figures:
    _, z, label = _example(Form(visitor.choices).slider("example", "", EXAMPLES, 1))
    p = softmax(z)
    rival = max(set(range(10)) - {label}, key=lambda k: p[k])
    return {"label": label, "gain": 1 - p[label], "rival": rival, "loss": p[rival]}


LESSON = Lesson(lab, figures)
