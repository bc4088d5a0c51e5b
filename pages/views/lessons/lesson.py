"""What a lesson is made of, and how it keeps numbers in its link."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from pages.live.channel import Action, Values
from pages.state.visitor import Visitor
from pages.widgets.form import Form
from softmax_core.arrays import Floats

Figures = Mapping[str, object] | None  # None while they are being measured
LARGEST = 1e6  # number in a link


@dataclass(frozen=True)
class Lesson:
    lab: Callable[[Visitor, Form], str]  # controls and pictures
    figures: Callable[[Visitor], Figures]  # that the answer to its question quotes
    actions: Callable[[Visitor], Mapping[str, Action]] = lambda visitor: {}
    pace: Callable[[Visitor], float | None] = lambda visitor: None


def slide(html: str) -> str:
    """Marks the main picture, which `assets/web/slide.js` can save."""
    return f'<div class="slide">{html}</div>'


def is_revealed(values: Values) -> bool:
    return bool(values.get("_reveal", "") == values.get("lesson"))


def to_link(numbers: Floats) -> str:
    return "_".join(f"{number:.6g}" for number in numbers.ravel())


def from_link(values: Values, name: str, columns: int) -> Floats | None:
    """Rows of numbers, or None if they are missing or damaged."""
    try:
        numbers = np.array(values[name].split("_") if values[name] else [], float)
        return numbers.reshape(-1, columns) if (np.abs(numbers) < LARGEST).all() else None
    except (KeyError, ValueError):
        return None
