"""The connected pieces of a picture's ink, and which of them are its writing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from softmax_core.arrays import Floats, Ints
from softmax_core.digits.grouping import SLANTS

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Pieces:
    labels: Ints  # for each pixel: 0 for paper, or 1 + the index of its piece
    low: Ints  # (pieces, 2): the top left corner, as (y, x)
    high: Ints
    darkest: Floats
    at_frame: Mask  # What runs along the frame is more often a table's edge or a neighbour.
    worth_keeping: Mask
    first: int  # the strongest

    def mask(self, chosen: Mask) -> Mask:
        """The chosen pieces' pixels, cropped to them."""
        (top, left), (bottom, right) = self._corners(chosen)
        return np.asarray(np.append(False, chosen)[self.labels[top:bottom, left:right]], bool)

    def strongest_mark(self) -> Mask:
        """The strongest piece, with those near enough to be part of it."""
        sizes, kept = (self.high - self.low).max(axis=1), np.arange(len(self.low)) == self.first
        while True:
            top_left, bottom_right = self._corners(kept)
            size = (bottom_right - top_left).max()
            gap = np.maximum(top_left - self.high, self.low - bottom_right).max(axis=1)
            reach = np.where(self.at_frame, 0.03, np.where(sizes > 0.25 * size, 0.3, 0.06)) * size
            grown = kept | (self.worth_keeping & (gap <= reach))
            if (grown == kept).all():
                return np.asarray(kept)
            kept = grown

    def row(self) -> Mask:
        """The strongest mark, with whatever is written beside it in the same ink."""
        sizes, kept = (self.high - self.low).max(axis=1), self.strongest_mark()
        alike = self.worth_keeping & (self.darkest > self.darkest[self.first] / 2)
        while True:
            top_left, bottom_right = self._corners(kept)
            height = (bottom_right - top_left)[0]
            above, beside = np.maximum(top_left - self.high, self.low - bottom_right).T
            neighbours = (sizes > 0.3 * height) & (above < -0.2 * height) & (beside < 1.5 * height)
            parts = (sizes > 0.12 * height) & (np.maximum(above, beside) < 0.1 * height)
            grown = kept | (alike & ~self.at_frame & (neighbours | parts))
            if (grown == kept).all():
                return kept
            kept = grown

    def margins(self, chosen: Mask) -> Floats:
        """The paper on the four sides of the chosen pieces, least first, in picture heights."""
        top_left, bottom_right = self._corners(chosen)
        return np.sort(np.append(top_left, self.labels.shape - bottom_right)) / len(self.labels)

    def _corners(self, chosen: Mask) -> tuple[Ints, Ints]:
        return self.low[chosen].min(axis=0), self.high[chosen].max(axis=0)


def find_pieces(darkness: Floats, floor: float, cropped: bool = False) -> Pieces | None:
    """None for a blank page. The arguments are those of `ink_on_paper`, and what it returns."""
    if darkness.max() < floor:
        return None
    strong = float(np.percentile(darkness[darkness >= max(floor, darkness.max() / 3)], 75))
    ink = darkness > max(0.33 * strong, 0.6 * floor)
    labels, count = ndimage.label(ink, np.ones((3, 3)))
    boxes = np.array([(y.start, x.start, y.stop, x.stop) for y, x in ndimage.find_objects(labels)])
    low, high = boxes[:, :2], boxes[:, 2:]
    sizes = (high - low).max(axis=1)
    mass = np.bincount(labels[ink], darkness[ink], count + 1)[1:]
    darkest = np.asarray(ndimage.maximum(darkness[ink], labels[ink], np.arange(1, count + 1)))
    at_frame = ((low == 0) | (high == ink.shape)).any(axis=1) & (not cropped)
    rim = min(ink.shape) // 12
    inner = labels[rim : len(ink) - rim, rim : ink.shape[1] - rim]
    inner_area = np.bincount(inner.ravel(), minlength=count + 1)[1:]
    # A margin line escapes erasing if the page ends within the picture. No hand is as straight.
    printed = (_wobble(labels) < 0.003 * sizes) & (darkest < 0.55)
    strength = np.sqrt(inner_area + 0.01 * mass) * sizes * darkest**2 / (1 + 9 * at_frame)
    first = int(np.argmax(strength * ~printed))
    # So do ruled lines that only cut a corner, or of which just one is dark enough to see.
    height, width = high[first] - low[first]
    is_ruling = darkest[first] < 2.5 * floor and (not inner_area[first] or width > 5 * height)
    if is_ruling or printed[first] or sizes[first] < max(8, 0.015 * max(ink.shape)):
        return None
    worth_keeping = (mass > 0.02 * mass[first]) & (~at_frame | (sizes < 2 * sizes[first]))
    return Pieces(labels, low, high, darkest, at_frame, worth_keeping & ~printed, first)


def thin_cuts(mask: Mask) -> list[tuple[Mask, Mask]]:
    """The ways to cut a wide mark, where its ink is thin, into two parts of a digit's size."""
    ink = mask[ndimage.find_objects(mask.astype(np.uint8))[0]]
    height, width = ink.shape
    if not 0.7 * height < width < 7 * height:
        return []
    (y, x), cuts = np.indices(ink.shape), list[tuple[Mask, Mask]]()
    for slant in SLANTS:
        along = np.rint(x + slant * y).astype(int)
        along -= along[ink].min()
        cuts += [(ink & (along < at), ink & (along >= at)) for at in _thin(along[ink], height)]
    return [cut for cut in cuts if all(half.any(axis=1).mean() > 0.5 for half in cut)]


def _thin(along: Ints, height: int) -> Ints:
    """The places, away from the ends, at which the fewest of the ink's pixels lie."""
    thickness = ndimage.gaussian_filter1d(np.bincount(along).astype(float), height / 40)
    thinnest = np.flatnonzero(thickness == ndimage.minimum_filter1d(thickness, 1 + height // 5))
    spaced = thinnest[np.diff(thinnest, prepend=-height) > height / 20]
    return spaced[(spaced > 0.2 * height) & (spaced < len(thickness) - 0.2 * height)]


def _wobble(labels: Ints) -> Floats:
    """How far each piece's pixels usually lie from the straight line that fits them best."""
    y, x = np.nonzero(labels)
    piece = labels[y, x] - 1

    def mean(values: Ints | Floats) -> Floats:
        return np.bincount(piece, values) / np.bincount(piece)

    dx, dy = x - mean(x)[piece], y - mean(y)[piece]
    xx, yy, xy = mean(dx * dx), mean(dy * dy), mean(dx * dy)
    return np.asarray(np.sqrt(np.abs((xx + yy) / 2 - np.hypot((xx - yy) / 2, xy))))
