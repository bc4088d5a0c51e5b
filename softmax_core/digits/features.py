"""What a model sees of a 28 × 28 image: its pixels, deskewed pixels, edge directions or shapes."""

from collections.abc import Callable
from itertools import product
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from softmax_core.arrays import Bytes, Floats, Ints
from softmax_core.digits.shapes import CELLS, PLANES, shapes
from softmax_core.maths.parallel import parallel_map

ImageFeatures = Literal["pixels", "deskewed", "directions", "shapes"]

SIDE = 28
BENDS = ("concave", "straight", "convex")
DIRECTIONS, GRID = 8, 6
TIGHT_BEND = 0.3  # the curvature, in radians per pixel, from which an edge is not at all straight
CELL_SPACING, POOLING_WIDTH = 4.2, 2.1  # in pixels; the width is a standard deviation
SOBEL_GAIN, FAINTEST_EDGE = 8, 0.3
USUAL_SPREAD = 6.6  # of a digit's ink along its longer side
DIRECTIONS_LENGTH = 10  # about that of a pixel vector, so that one λ suits all features
BATCH = 256  # dwarfs the cost of a Python call, and keeps the direction planes small

_AXIS = np.arange(SIDE, dtype=np.float32)
_CELLS = (np.arange(GRID) - (GRID - 1) / 2) * CELL_SPACING + SIDE / 2
_POOLING = np.exp(-0.5 * ((_AXIS[:, None] - _CELLS) / POOLING_WIDTH) ** 2).round(4).astype("f")
_NEXT = np.eye(SIDE, k=1, dtype=np.float32)
_SLOPE, _SMOOTH = _NEXT - _NEXT.T, _NEXT + _NEXT.T + 2 * np.eye(SIDE, dtype=np.float32)  # Sobel


def deskew(images: Floats) -> Floats:
    """Slides each row sideways, so that the ink's height no longer predicts its x."""
    by_row, x_by_row = images.sum(axis=2), images @ _AXIS
    y = _AXIS - (by_row @ _AXIS / (by_row.sum(axis=1) + 1e-6))[:, None]
    slant = (x_by_row * y).sum(axis=1) / ((by_row * y * y).sum(axis=1) + 1e-3)
    shift = np.clip(slant[:, None].clip(-1, 1) * y, -SIDE + 1, SIDE - 1).ravel()
    whole = np.floor(shift)
    padded = np.pad(images.reshape(-1, SIDE), ((0, 0), (SIDE, SIDE)))
    windows = sliding_window_view(padded, SIDE + 1, axis=1)
    rows = windows[np.arange(len(shift)), whole.astype(int) + SIDE]
    slid: Floats = rows[:, :-1] + (shift - whole)[:, None] * (rows[:, 1:] - rows[:, :-1])
    return slid.reshape(images.shape)


def straightened(images: Floats) -> Floats:
    """Deskewed, then stretched towards the usual spread of ink; a narrow digit only part way."""
    images = deskew(images)
    offsets = _AXIS - SIDE / 2
    profiles = np.stack([images.sum(axis=2), images.sum(axis=1)])
    profiles /= profiles.sum(axis=2, keepdims=True) + 1e-6
    spreads = np.sqrt(np.abs(profiles @ offsets**2 - (profiles @ offsets) ** 2) + 0.1)
    zooms = np.clip(spreads**0.4 * spreads.max(axis=0) ** 0.6 / USUAL_SPREAD, 0.5, 1.4)
    # Linear interpolation, written as one matrix for the rows and one for the columns.
    rows, columns = np.maximum(0, 1 - np.abs((zooms[..., None] * offsets)[..., None] - offsets))
    return np.asarray(rows @ images @ columns.swapaxes(1, 2))


def _filtered(down: Floats, images: Floats, across: Floats) -> Floats:
    """One matrix on the columns, one on the rows. With images as (y, m, x), each is one product."""
    columns = down @ images.reshape(*images.shape[:-2], -1)
    both: Floats = columns.reshape(-1, SIDE) @ across.T
    return both.reshape(*columns.shape[:-1], -1, len(across))


def _edges(images: Floats) -> tuple[Ints, Floats, Floats, Floats]:
    """Where the edge pixels are, and each one's strength, angle and curvature."""
    dx, dy = _filtered(_SMOOTH, images, _SLOPE), _filtered(_SLOPE, images, _SMOOTH)
    edge = np.flatnonzero(dx * dx + dy * dy > FAINTEST_EDGE**2)
    x, y = dx.ravel()[edge], dy.ravel()[edge]
    xx = _filtered(_SMOOTH, dx, _SLOPE).ravel()[edge]
    xy = _filtered(_SLOPE, dx, _SMOOTH).ravel()[edge]
    yy = _filtered(_SLOPE, dy, _SMOOTH).ravel()[edge]
    strength = np.sqrt(x * x + y * y)
    curvature = (2 * xy * x * y - xx * y * y - yy * x * x) / (SOBEL_GAIN * strength**2 * strength)
    return edge, strength, np.arctan2(y, x), curvature


def edge_directions(images: Floats) -> Floats:
    """(m, BENDS, DIRECTIONS, GRID, GRID): how much edge of each kind lies near each cell."""
    edge, strength, angle, curvature = _edges(straightened(images).swapaxes(0, 1).copy())
    turn = angle * np.float32(DIRECTIONS / (2 * np.pi))
    below = np.floor(turn)
    upper = strength * (turn - below)
    bent = np.minimum(np.abs(curvature) / TIGHT_BEND, 1)

    # An edge pixel is shared between its two nearest directions, and between straight and bent.
    planes = np.zeros(len(BENDS) * DIRECTIONS * images.size, np.float32)
    per_bend, starts = DIRECTIONS * images.size, np.arange(DIRECTIONS) * images.size
    to_bent = np.sign(curvature).astype(int) * per_bend
    for step, share in enumerate([strength - upper, upper]):
        straight = per_bend + starts[below.astype(int) + step] + edge
        planes[straight + to_bent] = share * bent
        planes[straight] = share * (1 - bent)
    pooled = _filtered(_POOLING.T, planes.reshape(-1, SIDE, len(images), SIDE), _POOLING.T)
    cells = pooled.reshape(-1, len(images), GRID).swapaxes(0, 1).reshape(len(images), -1)
    cells *= DIRECTIONS_LENGTH**2 / (cells.sum(axis=1, keepdims=True) + 1e-6)
    return np.sqrt(cells).reshape(-1, len(BENDS), DIRECTIONS, GRID, GRID)


_FEATURES: dict[ImageFeatures, Callable[[Floats], Floats]] = {
    "pixels": lambda images: images,
    "deskewed": deskew,
    "directions": edge_directions,
    "shapes": shapes,
}
FEATURE_COUNTS: dict[ImageFeatures, int] = {
    "pixels": SIDE**2,
    "deskewed": SIDE**2,
    "directions": len(BENDS) * DIRECTIONS * GRID**2,
    "shapes": len(PLANES) * len(CELLS) ** 2,
}


def feature_names(kind: ImageFeatures) -> list[str]:
    if kind in ("pixels", "deskewed"):
        return [f"pixel{i}" for i in range(SIDE**2)]
    edges = [f"{bend}_direction{d}" for bend, d in product(BENDS, range(DIRECTIONS))]
    planes, side = (PLANES, len(CELLS)) if kind == "shapes" else (tuple(edges), GRID)
    return [f"{plane}_row{y}_column{x}" for plane in planes for y, x in np.ndindex(side, side)]


def image_features(images: Bytes, kind: ImageFeatures) -> Floats:
    """One float32 row per image. `images` is (m, 28, 28), from 0 (paper) to 255 (ink)."""
    X = np.empty((len(images), FEATURE_COUNTS[kind]), np.float32)

    def fill(start: int) -> None:
        batch = np.divide(images[start : start + BATCH], 255, dtype=np.float32)
        X[start : start + BATCH] = _FEATURES[kind](batch).reshape(len(batch), -1)

    parallel_map(fill, range(0, len(images), BATCH))
    return X
