"""Direction or shape weights as small oriented strokes.

A pen stroke has two edges, facing opposite ways. So each mark stands for the mean weight of those
two edges, summed over their bends, at the orientation that weighs most there: thick if it counts
for the class, thin if not.
"""

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.digits import shapes
from softmax_core.digits.features import CELL_SPACING, DIRECTIONS, GRID, SIDE, straightened

MARKS, CELL = 10, 11  # to a side, and pixels to each
HALF_PEN = 1.3 / CELL_SPACING  # in grid cells
# Of each scale and bend, in a mark of shape weights: most of a symbol's edge is fine and straight.
EDGE_SHARES = np.outer([0.65, 0.35], [0.2, 0.6, 0.2]).ravel()

_ANGLES = 2 * np.pi * np.arange(DIRECTIONS) / DIRECTIONS
_PLACES = np.linspace(0, GRID - 1, MARKS)


def _interpolation(at: Floats, count: int) -> Floats:
    """The matrix that reads `count` evenly spaced values at the positions `at`."""
    distances = np.abs(at.clip(0, count - 1)[..., None] - np.arange(count))
    return np.asarray(np.maximum(0, 1 - distances), np.float32)


def _zoom(size: int, shift: Floats | float = 0) -> Floats:
    """The matrix that takes a whole image's side to this size."""
    return _interpolation((np.arange(size) + 0.5) * SIDE / size - 0.5 + shift, SIDE)


def _marks(half_width: float, half_length: float) -> Floats:
    y, x = np.indices((CELL, CELL)) - CELL // 2
    angle = _ANGLES[: DIRECTIONS // 2, None, None]
    across, along = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
    shape = np.clip(half_width - np.abs(across), 0, 1) * np.clip(half_length - np.abs(along), 0, 1)
    return np.asarray(shape, np.float32)


_ROWS, _COLUMNS = (
    _interpolation(_PLACES - HALF_PEN * part(_ANGLES)[:, None], GRID) for part in (np.sin, np.cos)
)
_THICK, _THIN = _marks(2, 6.5), _marks(1.1, 4)


def as_strokes(weights: Floats) -> Floats:
    of_any_bend = weights.reshape(len(weights), -1, DIRECTIONS, GRID, GRID).sum(axis=1, dtype="f")
    edges = _ROWS @ of_any_bend @ _COLUMNS.swapaxes(1, 2)
    return _marked(edges)


def as_strokes_on(weights: Floats, symbols: Floats | None) -> Floats:
    """Shape weights. Their grid follows the ink, so each row is laid out as it falls on its symbol.

    The weights of loops and pieces have no orientation, and are not shown.
    """
    m, side = len(weights), len(shapes.CELLS)
    symbols = np.ones((m, SIDE, SIDE)) if symbols is None else symbols
    # The edge of each direction lies a pixel to one side of its mark.
    down, across = (_zoom(MARKS, -part(_ANGLES)[:, None]) for part in (np.sin, np.cos))
    rows, columns = (
        shapes.nearness(
            (down @ at[:, None] @ across.swapaxes(1, 2)).reshape(m * DIRECTIONS, -1),
            shapes.CELLS,
            shapes.POOLING_WIDTH,
        )
        for at in shapes.places(symbols.astype("f"))
    )
    planes = weights[:, : len(shapes.EDGES) * side**2].reshape(m, len(EDGE_SHARES), -1)
    edges = (rows * ((EDGE_SHARES @ planes).reshape(-1, side, side) @ columns)).sum(axis=1)
    return _marked(edges.reshape(m, DIRECTIONS, MARKS, MARKS))


def _marked(edges: Floats) -> Floats:
    """Pictures of (m, DIRECTIONS, MARKS, MARKS) weights."""
    strokes = edges.reshape(len(edges), 2, -1, MARKS, MARKS).mean(axis=1)
    strongest = np.abs(strokes).argmax(axis=1)
    value = np.take_along_axis(strokes, strongest[:, None], axis=1)[:, 0, :, :, None, None]
    marks: Floats = value * np.where(value > 0, _THICK[strongest], _THIN[strongest])
    return marks.swapaxes(2, 3).reshape(-1, MARKS * CELL, MARKS * CELL)


def silhouettes(images: Floats) -> Floats:
    """28 × 28 images, from 0 to 1, lined up with the marks."""
    across = (np.arange(MARKS * CELL) - CELL // 2) / (CELL * (MARKS - 1))
    zoom = _interpolation(SIDE / 2 + (across - 0.5) * (GRID - 1) * CELL_SPACING, SIDE)
    digits = zoom @ straightened(images.astype("f")) @ zoom.T
    digits /= digits.max(axis=(1, 2), keepdims=True) + 1e-6
    return np.asarray(np.clip(3 * digits - 1, 0, 1))


def symbol_silhouettes(symbols: Floats) -> Floats:
    """Likewise, for `as_strokes_on`."""
    zoom = _zoom(MARKS * CELL)
    enlarged = zoom @ symbols @ zoom.T / (symbols.max(axis=(1, 2), keepdims=True) + 1e-6)
    return np.asarray(np.clip(2 * enlarged - 0.4, 0, 1))
