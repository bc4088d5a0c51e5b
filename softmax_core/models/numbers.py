"""Finds the digits of a written number, with a model to judge the ways of grouping its ink."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.grouping import Group, group_marks
from softmax_core.digits.photos import mask_to_image, photo_to_marks
from softmax_core.digits.pieces import Mask, thin_cuts
from softmax_core.digits.strokes import Normalisation, clean_strokes, strokes_to_image
from softmax_core.files import Source

MOST_DIGITS = 6
SKETCH = 40  # marks: with more, ink is one drawing and no row of digits
SURE_ABOVE, CLEAR_ABOVE = 0.5, 0.9
Digit = TypeVar("Digit")
Shares = Callable[[Bytes], Floats]  # from images to the share of each digit, then of "not a digit"


@dataclass(frozen=True)
class WrittenDigit:
    strokes: list[Floats]
    image: Bytes


def digits_in_strokes(
    strokes: Iterable[ArrayLike],
    shares: Shares,
    how: Normalisation = Normalisation(),
    dot: float = 0,
) -> list[WrittenDigit]:
    """Left to right; none for no ink. `how` and `dot` change the images, but not the grouping."""
    arrays = clean_strokes(strokes)

    def image(group: Group, how: Normalisation = Normalisation()) -> Bytes:
        return _remembered_image(tuple(arrays[i].tobytes() for i in group), how, dot)

    groups = _within_limit(_groups(arrays, image, shares))
    return [WrittenDigit([arrays[i] for i in group], image(group, how)) for group in groups]


def digits_in_photo(source: Source, shares: Shares) -> list[Bytes]:
    """One image for each digit, left to right; none for a blank page."""
    masks = photo_to_marks(source)

    def joined(group: Group) -> Mask:
        return np.asarray(np.logical_or.reduce([masks[i] for i in group]))

    marks = [np.argwhere(mask)[:, ::-1].astype(float) for mask in masks]
    groups = _groups(marks, lambda group: mask_to_image(joined(group)), shares)
    # A doubtful mark is more likely two digits if it stands in a row than if it stands alone.
    sure = CLEAR_ABOVE if len(groups) > 1 else SURE_ABOVE
    digits = [part for g in groups for part in _untangled(joined(g), shares, sure) or [joined(g)]]
    return _within_limit([mask_to_image(digit) for digit in digits])


def _groups(marks: list[Floats], image: Callable[[Group], Bytes], shares: Shares) -> list[Group]:
    if len(marks) > SKETCH:
        return [tuple(range(len(marks)))]
    return group_marks(marks, lambda groups: _sureness(map(image, groups), shares))


def _untangled(mask: Mask, shares: Shares, sure: float) -> list[Mask]:
    """Digits that touch, cut apart where their ink is thin; none unless each is clearly a digit."""
    if _sureness([mask_to_image(mask)], shares)[0] > sure:
        return [mask]
    if not (cuts := thin_cuts(mask)):
        return []
    halves = _sureness((mask_to_image(half) for cut in cuts for half in cut), shares)
    best = cuts[int(halves.reshape(-1, 2).sum(axis=1).argmax())]
    left, right = (_untangled(half, shares, CLEAR_ABOVE) for half in best)
    return left + right if left and right else []


def _sureness(images: Iterable[Bytes], shares: Shares) -> Floats:
    return np.asarray(shares(np.array(list(images)))[:, :-1].max(axis=1))


def _within_limit(digits: list[Digit]) -> list[Digit]:
    if len(digits) > MOST_DIGITS:
        raise ValueError(f"This looks like {len(digits)} digits. Write at most {MOST_DIGITS}.")
    return digits


@lru_cache(256)
def _remembered_image(strokes: tuple[bytes, ...], how: Normalisation, dot: float) -> Bytes:
    """While the pen moves, only the groups that hold its stroke are drawn again."""
    image = strokes_to_image([np.frombuffer(stroke).reshape(-1, 2) for stroke in strokes], how, dot)
    assert image is not None
    return image
