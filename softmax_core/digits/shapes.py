"""Features for any symbol: edge directions at two scales, pooled on a grid that follows the ink.

A digit's features set it upright. These do not, since a slant may be all that tells / from |.
"""

from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from softmax_core.arrays import Floats

# The blur in pixels, the curvature from which an edge is not at all straight, and the scale's share.
SCALES = {"fine": (0.7, 0.45, 0.6), "coarse": (1.7, 0.2, 0.4)}
LAYOUT = (len(SCALES), 3, 8, 5, 5)  # scales, bends, directions, rows, columns
CELLS = np.linspace(-1.5, 1.5, LAYOUT[-1], dtype="f")  # in standard deviations of the ink
POOLING_WIDTH = 0.43
STRETCH = 0.7  # how far a narrow symbol is stretched towards a square
EVENNESS = 0.7  # how far crowded ink is spread out
LENGTH = 10  # about that of a pixel vector, so that one λ suits all features


@cache
def _gaussian(side: int, width: float, derivative: int = 0) -> Floats:
    """Blurring, or a blurred derivative, as a matrix: M @ image works down, image @ M.T across."""
    return gaussian_filter1d(np.eye(side, dtype="f"), width, 0, derivative, mode="constant")


def _heights(ink: Floats) -> tuple[Floats, Floats]:
    """Each pixel's height within ink that sums to 1, and the ink's spread in pixels.

    A height blends the distance from the middle with the share of nearby ink that lies above.
    """
    side = ink.shape[1]
    rows, by_row = np.arange(side, dtype="f")[:, None], ink.sum(axis=2, keepdims=True)
    y = rows - (by_row * rows).sum(axis=1, keepdims=True)
    spread = np.sqrt((by_row * y * y).sum(axis=1, keepdims=True) + 0.5)
    nearby = _gaussian(side, 2) @ (ink @ _gaussian(side, 7) + 1e-3 * by_row)
    nearby /= nearby.sum(axis=1, keepdims=True) + 1e-9
    evened = (nearby.cumsum(axis=1) - nearby / 2 - 0.5) * 12**0.5  # also of spread 1
    return (1 - EVENNESS) * y / spread + EVENNESS * evened, spread


def places(images: Floats) -> tuple[Floats, Floats]:
    """Each pixel's y and x within its symbol, in the units of CELLS."""
    ink = images / (images.sum(axis=(1, 2), keepdims=True) + 1e-6)
    (y, height), (x, width) = _heights(ink), _heights(ink.swapaxes(1, 2))
    longer = np.maximum(height, width)
    y, x = y * (height / longer) ** (1 - STRETCH), x * (width / longer) ** (1 - STRETCH)
    return y, x.swapaxes(1, 2)


def nearness(at: Floats, cells: Floats, width: float) -> Floats:
    """(m, cells, pixels): a bell curve of the distance from each pixel's place to each cell."""
    distances = (at.reshape(len(at), 1, -1) - cells[:, None]) / width
    return np.asarray(np.exp(-0.5 * np.minimum(distances**2, 40)))  # Tinier numbers are slow.


def _edge_planes(images: Floats, blur: float, tight_bend: float) -> Floats:
    """(m, bends × directions, pixels): each pixel's edge, shared among its nearest kinds."""
    m, side, count = len(images), images.shape[1], LAYOUT[2]

    def slopes(planes: Floats, width: float) -> tuple[Floats, Floats]:
        smooth, slope = _gaussian(side, width), _gaussian(side, width, 1)
        return smooth @ planes @ slope.T, slope @ planes @ smooth.T

    x, y = slopes(images, blur)
    (xx, xy), (_, yy) = slopes(x, 1), slopes(y, 1)
    strength = np.sqrt(x * x + y * y)
    curvature = (2 * xy * x * y - xx * y * y - yy * x * x) / (strength**2 * strength + 1e-6)
    bent = np.clip(curvature / tight_bend, -1, 1)
    bends = strength * np.stack([np.maximum(-bent, 0), 1 - np.abs(bent), np.maximum(bent, 0)])
    turn = np.arctan2(y, x).reshape(m, 1, -1) * (count / (2 * np.pi))
    apart = np.abs(turn - np.arange(count, dtype="f")[:, None])
    directions = np.maximum(0, 1 - np.minimum(apart, np.abs(count - apart)))
    planes: Floats = bends.swapaxes(0, 1).reshape(m, 3, 1, -1) * directions[:, None]
    return planes.reshape(m, -1, side**2)


def shapes(images: Floats) -> Floats:
    """(m, *LAYOUT): how much edge of each kind lies near each cell."""
    rows, columns = (nearness(at, CELLS, POOLING_WIDTH) for at in places(images))
    pooling = (rows[:, :, None] * columns[:, None]).reshape(len(images), len(CELLS) ** 2, -1)
    scales = []
    for blur, tight_bend, share in SCALES.values():
        cells = _edge_planes(images, blur, tight_bend) @ pooling.swapaxes(1, 2)
        scales.append(share * cells / (cells.sum(axis=(1, 2), keepdims=True) + 1e-6))
    return np.asarray(LENGTH * np.sqrt(np.stack(scales, axis=1)).reshape(-1, *LAYOUT))
