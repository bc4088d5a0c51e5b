"""Redraws pen strokes as an MNIST image."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.features import SIDE
from softmax_core.digits.framing import BOX, FINE, PEN, framed, thickened

SPECK = 0.12  # of the longest stroke: anything smaller is a dot, and no part of a digit
STRAY = 0.3  # of the longest stroke: a mark this small is dropped if it is also far from the rest


@dataclass(frozen=True)
class Normalisation:
    """MNIST's by default. Without cropping or centring, positions count within `canvas`."""

    crop: bool = True
    centre: bool = True
    pen: float = PEN
    canvas: float = 280


def checked_strokes(strokes: Iterable[ArrayLike]) -> list[Floats]:
    problem = "Strokes must be a list of strokes, each a list of finite (x, y) points."
    try:
        arrays = [np.asarray(stroke, dtype=float) for stroke in strokes]
    except (TypeError, ValueError):
        raise ValueError(problem) from None
    arrays = [points for points in arrays if points.size]
    if any(points.shape[1:] != (2,) or not (np.abs(points) < 1e150).all() for points in arrays):
        raise ValueError(problem)
    return arrays


def _without_strays(strokes: list[Floats]) -> list[Floats]:
    sizes = np.array([np.ptp(points, axis=0).max() for points in strokes])
    body = np.vstack(
        [s for s, size in zip(strokes, sizes, strict=True) if size >= STRAY * sizes.max()]
    )
    low, high, reach = body.min(axis=0), body.max(axis=0), STRAY * sizes.max()
    return [
        points
        for points, size in zip(strokes, sizes, strict=True)
        if size >= SPECK * sizes.max()
        and ((points >= low - reach) & (points <= high + reach)).all(axis=1).any()
    ]


def clean_strokes(strokes: Iterable[ArrayLike]) -> list[Floats]:
    """Checked, and without empty strokes, dots and small marks far from the rest."""
    arrays = checked_strokes(strokes)
    return _without_strays(arrays) if arrays else []


def strokes_to_image(
    strokes: Iterable[ArrayLike], how: Normalisation = Normalisation(), dot: float = 0
) -> Bytes | None:
    """None if there is no ink. y grows downward. Ink that spans no more than `dot` is a dot."""
    arrays = clean_strokes(strokes)
    return clean_to_image(arrays, how, dot) if arrays else None


def clean_to_image(arrays: list[Floats], how: Normalisation, dot: float) -> Bytes:
    """The same, for at least one stroke that `clean_strokes` has returned."""
    points = np.vstack(arrays)
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    pen = how.pen * BOX * FINE
    if not how.crop:
        scale = SIDE * FINE / max(how.canvas, extent.max())
    elif extent.max() > dot:
        scale = (BOX * FINE - pen) / extent.max()
    else:
        scale, pen = 0, BOX * FINE

    width, height = np.ceil(extent * scale).astype(int) + 1
    line = Image.new("1", (int(width), int(height)))
    draw = ImageDraw.Draw(line)
    for stroke in arrays:
        path = np.rint((np.vstack([stroke[:1], stroke]) - low) * scale)
        draw.line(path.ravel().tolist(), fill=1)
    middle = None if how.centre else (low + extent / 2) * SIDE / how.canvas
    return framed(thickened(np.asarray(line), (pen - 1) / 2), middle)
