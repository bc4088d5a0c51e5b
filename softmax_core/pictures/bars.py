"""Probabilities as bars."""

from collections.abc import Sequence
from html import escape

from softmax_core.arrays import Floats
from softmax_core.pictures.png import class_colour


def bars(probabilities: Floats, names: Sequence[str]) -> str:
    columns = "".join(
        f"<div><small>{f'{p:.0%}' if p >= 0.005 else ''}</small> "
        f'<i style="--p:{p:.3f};background:{class_colour(k)}"></i><b>{escape(name)}</b> </div>'
        for k, (p, name) in enumerate(zip(probabilities, names, strict=True))
    )
    return f'<div class="bars">{columns}</div>'


def answer(verdict: str, caption: str, probabilities: Floats, names: Sequence[str]) -> str:
    """A verdict beside the bars. The verdict is the first text in it; `caption` is HTML."""
    return (
        f'<div class="answer"><div class="verdict {"digit" * (len(verdict) == 1)}">'
        f'{escape(verdict)}</div> <div class="name">{caption}</div> {bars(probabilities, names)}'
        "</div>"
    )
