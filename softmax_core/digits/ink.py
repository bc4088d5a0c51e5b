"""Digits as a model reads them: an image of each and, if a pen wrote it, its path's features."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.features import SIDE
from softmax_core.digits.paths import PATH_FEATURES, path_features
from softmax_core.digits.strokes import Normalisation, clean_strokes, clean_to_image

SKETCH = 40  # marks: with more, ink is one drawing, and is judged by its image alone


@dataclass(frozen=True, eq=False)
class Ink:
    images: Bytes  # (m, 28, 28)
    paths: Floats  # (m, PATH_FEATURES), with zeros for a picture

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, rows: ArrayLike | slice) -> Ink:
        """Also for a single row, the result is a stack."""
        chosen = np.atleast_1d(np.arange(len(self))[rows])  # type: ignore[index]
        return Ink(self.images[chosen], self.paths[chosen])


def pictured(images: ArrayLike) -> Ink:
    stack = np.asarray(images).reshape(-1, SIDE, SIDE)
    return Ink(stack, np.zeros((len(stack), PATH_FEATURES), np.float32))


NO_INK = pictured(np.zeros(0, np.uint8))


def penned(
    strokes: Iterable[ArrayLike], how: Normalisation = Normalisation(), dot: float = 0
) -> Ink:
    """One digit, or none. To show what `how` does to a reading, only the usual one has a path."""
    if not (arrays := clean_strokes(strokes)):
        return NO_INK
    image = clean_to_image(arrays, how, dot)
    is_dot = np.ptp(np.vstack(arrays), axis=0).max() <= dot
    if how != Normalisation() or is_dot or len(arrays) > SKETCH:
        return pictured(image)
    return Ink(image[None], path_features(arrays)[None])


def stacked(inks: Iterable[Ink]) -> Ink:
    parts = [NO_INK, *inks]
    return Ink(np.vstack([ink.images for ink in parts]), np.vstack([ink.paths for ink in parts]))
