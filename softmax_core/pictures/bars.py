"""Probabilities as bars."""

from collections.abc import Sequence
from html import escape

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.pictures.png import class_colour


def in_whole_percents(shares: Floats) -> Floats:
    """Rounded so that they still add up to 100%: the largest remainders go up."""
    percents, remainders = np.divmod(100 * shares.astype(float), 1)
    percents[np.argsort(-remainders, kind="stable")[: round(remainders.sum())]] += 1
    return np.asarray(percents / 100)


def bars(probabilities: Floats, names: Sequence[str], covers: Sequence[str] = ()) -> str:
    """`covers` is HTML to put in each bar's column, such as a button."""
    parts = zip(probabilities, names, covers or [""] * len(names), strict=True)
    columns = "".join(
        f"<div><small>{f'{p:.0%}' if p >= 0.005 else ''}</small> "
        f'<i style="--p:{p:.3f};background:{class_colour(k)}"></i><b>{escape(name)}</b> '
        f"{cover}</div>"
        for k, (p, name, cover) in enumerate(parts)
    )
    return f'<div class="bars">{columns}</div>'


def answer(verdict: str, caption: str, probabilities: Floats, names: Sequence[str]) -> str:
    """A verdict beside the bars. The verdict is the first text in it; `caption` is HTML."""
    return (
        f'<div class="answer"><div class="verdict {"digit" * (len(verdict) == 1)}">'
        f'{escape(verdict)}</div> <div class="name">{caption}</div> {bars(probabilities, names)}'
        "</div>"
    )
