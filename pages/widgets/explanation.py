"""A model's answer to one input, and why."""

from html import escape, unescape
from typing import Any

import numpy as np

from softmax_core.arrays import Bytes, Floats
from softmax_core.data.encoding import TableEncoding
from softmax_core.data.mnist import mnist
from softmax_core.digits.features import SIDE
from softmax_core.digits.ink import Ink
from softmax_core.models.explanation import explain
from softmax_core.models.model import Model
from softmax_core.pictures import bars, markup
from softmax_core.pictures.weight_tiles import heat_map, legend, signed

HATCHING = (
    '<details class="hatching"><summary>What is the hatching?</summary><p class="note">'
    "This model weighs edges, not pixels. Each small dash stands for ink that runs in the dash’s "
    "direction at that place. A thick red dash counts for, a thin blue one against, and the grey "
    "shape behind them is the digit.</p></details>"
)


def answer(model: Model, caption: str, image: Bytes | None) -> str:
    if image is None:
        return bars.answer("Draw a digit", caption, np.zeros(10), model.class_names)
    probabilities, sure = model.judge(image[None])
    verdict = str(probabilities.argmax()) if sure[0] else "Not sure"
    return bars.answer(verdict, caption, probabilities[0], model.class_names)


def why(model: Model, one: Any, rival: int | None = None) -> tuple[str, str]:
    """The evidence for the winner against a rival, by default the runner-up; and all the sums.

    `one` holds one image or one table row.
    """
    return evidence(model, one, rival), arithmetic(model, one)


def arithmetic(model: Model, one: Any) -> str:
    explanation = explain(model, one)
    winner = explanation.scores.argmax()

    def row(label: str, values: Floats, style: str = "+.2f") -> list[str]:
        cells = [f"{value:{style}}" for value in values]
        return [
            label,
            *(f"<mark>{cell}</mark>" if k == winner else cell for k, cell in enumerate(cells)),
        ]

    rows, names = [], model.class_names
    if not isinstance(model.features, TableEncoding):
        weights, _ = signed(
            explanation.W,
            (f"Weights of {name}" for name in names),
            mnist().class_means if model.reads_digits else None,
        )
        products, _ = signed(
            explanation.parts, (f"Input times the weights of {name}" for name in names)
        )
        rows += [["Weights", *weights], ["Input × weights", *products]]
    rows += [
        row("Sum of input × weights", explanation.parts.sum(axis=1)),
        row("+ intercept", explanation.intercepts),
        row("= score", explanation.scores),
        row("softmax → probability", explanation.probabilities, ".1%"),
    ]
    return markup.table(
        ["Class", *markup.class_labels(names)], rows, "From weights to probabilities", "cells sums"
    )


def evidence(model: Model, one: Any, rival: int | None = None) -> str:
    explanation = explain(model, one)
    x, W = explanation.x, explanation.W
    winner, runner_up = map(int, np.argsort(-explanation.scores, kind="stable")[:2])
    rival = runner_up if rival is None or rival == winner else rival
    parts, intercepts = explanation.evidence(winner, rival)
    first, second = (escape(model.class_names[k]) for k in (winner, rival))
    lead = explanation.scores[winner] - explanation.scores[rival]
    sums = markup.figures(
        {
            f"Red, for {first}": f"{parts[parts > 0].sum():+.2f}",
            f"Blue, for {second}": f"{parts[parts < 0].sum():+.2f}",
            "Intercepts": f"{intercepts:+.2f}",
            f"= score {first} − score {second}": f"{lead:+.2f}",
        }
    )
    if isinstance(model.features, TableEncoding):
        return sums + heat_map(
            parts[None], [f"Evidence for {first} against {second}"], model.features.feature_names
        )
    maps = {
        "Input": x,
        f"× weights {first} − {second}": W[winner] - W[rival],
        "= evidence": parts,
    }
    behind = (one.images if isinstance(one, Ink) else one) / 255
    drawn = [signed(values[None], [unescape(name)], behind) for name, values in maps.items()]
    images, limit = [images[0] for images, _ in drawn], drawn[-1][1]
    part = "pixel" if x.size == SIDE**2 else "feature"
    notice = markup.note(
        f"The evidence is each {part} times its difference in weight. With the intercepts, "
        "it adds up to the lead in score."
    )
    scale = legend(limit, f"for {second}", f"for {first}")
    return (
        f'<div class="evidence">{markup.tiles(images, maps, 3)}<div>{sums}{scale}{notice}</div>'
        "</div>"
    )
