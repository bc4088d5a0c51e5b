"""What a model sees of a 28 × 28 image: its pixels, its deskewed pixels or its edge directions."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from softmax_core.arrays import Bytes, Floats
from softmax_core.maths.parallel import parallel_map

ImageFeatures = Literal["pixels", "deskewed", "directions"]

SIDE = 28
DIRECTIONS, GRID = 12, 8
CELL_SPACING, POOLING_WIDTH = 3.3, 1.7  # in pixels; the width is a standard deviation
USUAL_SPREAD = 6.6  # of a digit's ink along its longer side
DIRECTIONS_LENGTH = 10  # about that of a pixel vector, so that one λ suits all features
BATCH = 128  # keeps the direction planes in cache

_AXIS = np.arange(SIDE, dtype=np.float32)
_CELLS = (np.arange(GRID) - (GRID - 1) / 2) * CELL_SPACING + SIDE / 2
_POOLING = np.exp(-0.5 * ((_AXIS[:, None] - _CELLS) / POOLING_WIDTH) ** 2).astype(np.float32)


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


def edge_directions(images: Floats) -> Floats:
    """(m, DIRECTIONS, GRID, GRID): how much edge faces each way near each cell of a grid."""
    padded = np.pad(straightened(images), ((0, 0), (1, 1), (1, 1)))
    across, down = padded[:, :, 2:] - padded[:, :, :-2], padded[:, 2:] - padded[:, :-2]
    dx = (across[:, :-2] + 2 * across[:, 1:-1] + across[:, 2:]).ravel()  # Sobel
    dy = (down[:, :, :-2] + 2 * down[:, :, 1:-1] + down[:, :, 2:]).ravel()
    square = dx * dx + dy * dy
    edge = np.flatnonzero(square > 1e-4)
    strength = np.sqrt(square[edge])
    turn = np.arctan2(dy[edge], dx[edge]) * np.float32(DIRECTIONS / (2 * np.pi))
    below = np.floor(turn)

    # Each edge pixel's strength is shared between the two nearest directions.
    planes = np.zeros((DIRECTIONS, len(dx)), np.float32)
    direction, upper_share = below.astype(int), strength * (turn - below)
    planes[direction, edge] = strength - upper_share
    planes[direction + 1, edge] = upper_share
    pooled = _POOLING.T @ (planes.reshape(-1, SIDE) @ _POOLING).reshape(-1, SIDE, GRID)
    root = _at_fixed_length(np.sqrt(pooled.reshape(DIRECTIONS, len(images), -1).swapaxes(0, 1)))
    # Evening out the cells a little lets a faint stroke count beside a bold one.
    evened = root / np.sqrt(np.linalg.norm(root, axis=1, keepdims=True) + 0.5)
    return _at_fixed_length(evened).reshape(-1, DIRECTIONS, GRID, GRID)


def _at_fixed_length(cells: Floats) -> Floats:
    length = np.sqrt(np.square(cells).sum(axis=(1, 2), keepdims=True))
    return np.asarray(cells * (DIRECTIONS_LENGTH / (length + 1e-6)))


_FEATURES: dict[ImageFeatures, Callable[[Floats], Floats]] = {
    "pixels": lambda images: images,
    "deskewed": deskew,
    "directions": edge_directions,
}
FEATURE_COUNTS: dict[ImageFeatures, int] = {
    "pixels": SIDE**2,
    "deskewed": SIDE**2,
    "directions": DIRECTIONS * GRID**2,
}


def image_features(images: Bytes, kind: ImageFeatures) -> Floats:
    """One float32 row per image. `images` is (m, 28, 28), from 0 (paper) to 255 (ink)."""
    X = np.empty((len(images), FEATURE_COUNTS[kind]), np.float32)

    def fill(start: int) -> None:
        batch = np.divide(images[start : start + BATCH], 255, dtype=np.float32)
        X[start : start + BATCH] = _FEATURES[kind](batch).reshape(len(batch), -1)

    parallel_map(fill, range(0, len(images), BATCH))
    return X
