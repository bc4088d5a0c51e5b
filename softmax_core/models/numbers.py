"""Finds the digits of a written number, with a model to judge the ways of grouping its ink."""

from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from softmax_core.arrays import Floats
from softmax_core.digits.grouping import Group, group_marks
from softmax_core.digits.ink import SKETCH, Ink, penned, pictured, stacked
from softmax_core.digits.photos import mask_to_image, photo_to_marks
from softmax_core.digits.pieces import Mask, thin_cuts
from softmax_core.digits.strokes import Normalisation, clean_strokes
from softmax_core.files import Source

MOST_DIGITS = 6
SURE_ABOVE, CLEAR_ABOVE = 0.5, 0.9
TRUST = 0.8  # in an image's log odds. With a path they are about twice as large, and count half.
Shares = Callable[[Ink], Floats]  # gives the share of each digit, then of "not a digit"


def digits_in_strokes(
    strokes: Iterable[ArrayLike],
    shares: Shares,
    how: Normalisation = Normalisation(),
    dot: float = 0,
) -> Ink:
    """Left to right; none for no ink. `how` and `dot` change the images, but not the grouping."""
    arrays = clean_strokes(strokes)

    def ink(group: Group, how: Normalisation = Normalisation()) -> Ink:
        return _remembered_ink(tuple(arrays[i].tobytes() for i in group), how, dot)

    return _within_limit([ink(group, how) for group in _groups(arrays, ink, shares, TRUST / 2)])


def digits_in_photo(source: Source, shares: Shares) -> Ink:
    """Left to right; none for a blank page."""
    masks = photo_to_marks(source)

    def joined(group: Group) -> Mask:
        return np.asarray(np.logical_or.reduce([masks[i] for i in group]))

    marks = [np.argwhere(mask)[:, ::-1].astype(float) for mask in masks]
    groups = _groups(marks, lambda group: _mask_ink(joined(group)), shares, TRUST)
    # A doubtful mark is more likely two digits if it stands in a row than if it stands alone.
    sure = CLEAR_ABOVE if len(groups) > 1 else SURE_ABOVE
    digits = [part for g in groups for part in _untangled(joined(g), shares, sure) or [joined(g)]]
    return _within_limit([_mask_ink(digit) for digit in digits])


def _groups(
    marks: list[Floats], ink: Callable[[Group], Ink], shares: Shares, trust: float
) -> list[Group]:
    if len(marks) > SKETCH:
        return [tuple(range(len(marks)))]
    return group_marks(marks, lambda groups: _sureness(map(ink, groups), shares), trust)


def _untangled(mask: Mask, shares: Shares, sure: float) -> list[Mask]:
    """Digits that touch, cut apart where their ink is thin; none unless each is clearly a digit."""
    if _sureness([_mask_ink(mask)], shares)[0] > sure:
        return [mask]
    if not (cuts := thin_cuts(mask)):
        return []
    halves = _sureness((_mask_ink(half) for cut in cuts for half in cut), shares)
    best = cuts[int(halves.reshape(-1, 2).sum(axis=1).argmax())]
    left, right = (_untangled(half, shares, CLEAR_ABOVE) for half in best)
    return left + right if left and right else []


def _mask_ink(mask: Mask) -> Ink:
    return pictured(mask_to_image(mask))


def _sureness(inks: Iterable[Ink], shares: Shares) -> Floats:
    return np.asarray(shares(stacked(inks))[:, :-1].max(axis=1))


def _within_limit(digits: list[Ink]) -> Ink:
    if len(digits) > MOST_DIGITS:
        raise ValueError(f"This looks like {len(digits)} digits. Write at most {MOST_DIGITS}.")
    return stacked(digits)


@lru_cache(256)
def _remembered_ink(strokes: tuple[bytes, ...], how: Normalisation, dot: float) -> Ink:
    """While the pen moves, only the groups that hold its stroke are drawn again."""
    return penned([np.frombuffer(stroke).reshape(-1, 2) for stroke in strokes], how, dot)
