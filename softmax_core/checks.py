"""Checks on settings, each of which fails with a sentence that a student can act on."""

from collections.abc import Collection
from numbers import Integral, Real

import numpy as np


def _shown(value: object) -> str:
    return repr(value) if len(repr(value)) < 40 else f"{repr(value)[:37]}…"


def check_number(name: str, value: object, low: float, high: float, *, whole: bool = False) -> None:
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):  # type: ignore[operator]
        kind, style = ("whole number", ",.0f") if whole else ("number", "g")
        raise ValueError(
            f"{name} must be a {kind} from {low:{style}} to {high:{style}}, not {_shown(value)}."
        )


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if not (np.isscalar(value) and value in choices):
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}, not {_shown(value)}.")
