"""Features for any symbol: its edges, loops and pieces, pooled on a grid that follows the ink.

A digit's features set it upright. These do not, since a slant may be all that tells / from |.
"""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from softmax_core.arrays import Floats

# The blur in pixels, the curvature from which an edge is not at all straight, and its share.
SCALES = {"fine": (0.7, 0.45, 0.6), "coarse": (1.7, 0.2, 0.4)}
BENDS = ("concave", "straight", "convex")
DIRECTIONS, DIRECTION_REACH = 8, 1.4  # An edge counts for the directions within this many steps.
EDGES = [
    f"{scale}_{bend}_direction{d}" for scale, bend, d in product(SCALES, BENDS, range(DIRECTIONS))
]
PLANES = (*EDGES, "loop", "piece")
REGION_SHARE = 0.013  # of each loop or piece, where all the edges together have 1
CELLS = np.linspace(-1.35, 1.35, 5, dtype="f")  # in standard deviations of the ink
POOLING_WIDTH = 0.43
WIDENING, STRETCH = 0.4, 0.7  # how far a narrow symbol is made square: its image, then its grid
EVENNESS = 0.7  # how far crowded ink is spread out
LENGTH = 10  # about that of a pixel vector, so that one λ suits all features


@cache
def _gaussian(side: int, width: float, derivative: int = 0) -> Floats:
    """Blurring, or a blurred derivative, as a matrix: M @ image works down, image @ M.T across."""
    identity = np.eye(side, dtype="f")
    return ndimage.gaussian_filter1d(identity, width, 0, derivative, mode="constant")


def _widened(images: Floats) -> Floats:
    """Centred by the box around the ink, whose shorter side grows to give details more room."""
    side = images.shape[1]
    inked = np.stack([images.max(axis=2), images.max(axis=1)]) > 0.1
    first, last = inked.argmax(axis=2), side - 1 - inked[..., ::-1].argmax(axis=2)
    extents, axis = last - first + 3, np.arange(side)
    zooms = (extents / extents.max(axis=0)) ** WIDENING
    sources = zooms[..., None] * (axis - axis.mean()) + (first + last)[..., None] / 2
    # Linear interpolation, written as one matrix for the rows and one for the columns.
    rows, columns = np.maximum(0, 1 - np.abs(sources[..., None] - axis)).astype("f")
    return np.asarray(rows @ images @ columns.swapaxes(1, 2))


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
    m, side = images.shape[:2]

    def slopes(planes: Floats, width: float) -> tuple[Floats, Floats]:
        smooth, slope = _gaussian(side, width), _gaussian(side, width, 1)
        return smooth @ planes @ slope.T, slope @ planes @ smooth.T

    x, y = slopes(images, blur)
    (xx, xy), (_, yy) = slopes(x, 1), slopes(y, 1)
    strength = np.sqrt(x * x + y * y)
    curvature = (2 * xy * x * y - xx * y * y - yy * x * x) / (strength**2 * strength + 1e-6)
    bent = np.clip(curvature / tight_bend, -1, 1)
    bends = strength * np.stack([np.maximum(-bent, 0), 1 - np.abs(bent), np.maximum(bent, 0)])
    turn = np.arctan2(y, x).reshape(m, 1, -1) * (DIRECTIONS / (2 * np.pi))
    apart = np.abs(turn - np.arange(DIRECTIONS, dtype="f")[:, None])
    directions = np.maximum(0, DIRECTION_REACH - np.minimum(apart, np.abs(DIRECTIONS - apart)))
    planes: Floats = bends.swapaxes(0, 1).reshape(m, len(BENDS), 1, -1) * directions[:, None]
    return planes.reshape(m, -1, side**2)


def _regions(images: Floats) -> Floats:
    """(m, 2, pixels): every loop of paper, and every piece of ink, weighs about 1 in all."""

    def spread(mask: NDArray[np.bool_], touching: int) -> Floats:
        within_an_image = np.zeros((3, 3, 3), bool)
        within_an_image[1] = ndimage.generate_binary_structure(2, touching)
        regions, _ = ndimage.label(mask, within_an_image)
        weights = 1 / (np.bincount(regions.ravel()).astype("f") + 8)  # A speck weighs less.
        weights[0] = weights[regions[:, 0, 0]] = 0  # Neither the rest nor the surround counts.
        return np.asarray(weights[regions[:, 1:-1, 1:-1]].reshape(len(images), -1))

    padded = np.pad(images, ((0, 0), (1, 1), (1, 1)))
    return np.stack([spread(padded < 0.5, 1), spread(padded > 0.3, 2)], axis=1)


def shapes(images: Floats) -> Floats:
    """(m, PLANES, CELLS, CELLS): how much of each kind lies near each cell."""
    images = _widened(images)
    rows, columns = (nearness(at, CELLS, POOLING_WIDTH) for at in places(images))
    pooling = (rows[:, :, None] * columns[:, None]).reshape(len(images), len(CELLS) ** 2, -1)
    pooled = []
    for blur, tight_bend, share in SCALES.values():
        cells = _edge_planes(images, blur, tight_bend) @ pooling.swapaxes(1, 2)
        pooled.append(share * cells / (cells.sum(axis=(1, 2), keepdims=True) + 1e-6))
    pooled.append(REGION_SHARE * _regions(images) @ pooling.swapaxes(1, 2))
    features: Floats = LENGTH * np.sqrt(np.hstack(pooled))
    return features.reshape(len(images), -1, len(CELLS), len(CELLS))
