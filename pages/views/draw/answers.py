"""A model's answer: the number that it reads, and each digit's image and bars."""

from html import escape

import numpy as np

from pages.state.slate import ANSWERS
from pages.views.draw.reading import NOT_SURE, Seen, digit_read
from pages.widgets.form import named
from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.features import SIDE
from softmax_core.models.model import Model
from softmax_core.pictures.bars import bars, in_whole_percents
from softmax_core.pictures.markup import ink


def answer_card(model: Model, seen: Seen, caption: str, *, correctable: bool = False) -> str:
    """Its text begins with the answer. `caption` is HTML."""
    names = ANSWERS if model.non_digits is not None else ANSWERS[:-1]
    if seen.digits:
        shares = model.shares(seen.digits)
        number = "".join(map(digit_read, shares))
        verdict = NOT_SURE if "?" in number else number
        if "?" in number and number.strip("?"):
            caption = f"It can make out <b>{number}</b>. {caption}"
        rows = [
            _digit(image, shares[place, : len(names)], place if correctable else None)
            for place, image in enumerate(seen.digits.images)
        ]
    else:
        verdict = NOT_SURE if seen.problem else "Draw a digit"
        caption = escape(seen.problem) or caption
        rows = [_digit(np.zeros((SIDE, SIDE), np.uint8), np.zeros(len(names)), None)]
    return (
        f'<div class="reading" data-digits="{len(rows)}"><div class="said">'
        f"<strong {'class=number' * verdict.isdigit()}>{verdict}</strong> <p>{caption}</p></div> "
        f'<div class="digit-rows">{"".join(rows)}</div></div>'
    )


def _digit(image: Bytes, shares: Floats, place: int | None) -> str:
    """With its `place` in the number, each bar is a button that corrects the model."""
    names = ANSWERS[: len(shares)]
    buttons = [
        f'<button {named("correct", f"{place} {k}")} title="No, it’s {called(k)}"></button>'
        for k in range(len(names))
        if place is not None
    ]
    chart = bars(in_whole_percents(shares), names, buttons)
    return f'<div class="digit-row">{ink(image, "What the model sees")}{chart}</div>'


def called(answer: int) -> str:
    name = ANSWERS[answer]
    return f"{'an' if name == '8' else 'a'} {name}" if name.isdigit() else name
