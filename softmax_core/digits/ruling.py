"""Finds the lines printed on paper: its ruling, its squares and its margin."""

import numpy as np
from scipy import ndimage

from softmax_core.arrays import Floats

FAINTEST_LINE = 0.04
TILTS = np.linspace(-0.2, 0.2, 21)  # of ruled lines, as slopes
PERSPECTIVE = np.linspace(-0.05, 0.05, 25)  # how far one line's slope strays from the others'


def printed_lines(darkness: Floats) -> tuple[Floats, float]:
    """The lines' darkness at each pixel, and how dark the bits that escape erasing may be."""
    (across, rows), (down, columns) = _lines_across(darkness), _lines_across(darkness.T)
    # A margin is often darker than the ruling, and must not hide faint ink.
    usual = across if rows >= columns else down
    leftovers = 1.2 * float(np.percentile(usual[usual > 0], 90)) if max(rows, columns) > 1 else 0
    return across + down.T, min(0.2, leftovers)


def _lines_across(darkness: Floats) -> tuple[Floats, int]:
    """The darkness of thin lines that run from the picture's left edge to its right; how many."""
    height, width = darkness.shape
    ruling = np.zeros_like(darkness)
    x = np.arange(width) - width // 2
    probes = np.linspace(0, width - 1, 48).astype(int)
    sample = ndimage.maximum_filter1d(darkness[:, probes], 3, axis=0)
    rows = np.arange(-width // 8, height + width // 8)  # at which lines cross the middle column

    def lines_at(tilt: float, share: float) -> Floats:
        """For each line of this slope, the darkness that `share` of its length has."""
        y = rows[:, None] + np.rint(tilt * x[probes]).astype(int)
        inside = (y >= 0) & (y < height)
        along = np.where(inside, sample[y.clip(0, height - 1), np.arange(len(probes))], np.inf)
        seen = inside.sum(axis=1)
        kept = np.sort(along)[np.arange(len(rows)), (seen * (1 - share)).astype(int)]
        return np.where((seen > len(probes) // 3) & (kept > FAINTEST_LINE), kept, 0)

    def strength(tilt: float) -> float:
        """Lines at about this slope make some rows much darker than others."""
        y = rows[:, None] + np.rint(tilt * x[probes]).astype(int)
        return float(
            np.diff(sample[y.clip(0, height - 1), np.arange(len(probes))].mean(axis=1)).var()
        )

    tilts = max(TILTS, key=strength) + PERSPECTIVE
    lines = np.array([lines_at(tilt, 0.75) for tilt in tilts])
    runs, count = ndimage.label(lines.any(axis=0))
    # Wide lines are the bars of a cropped digit.
    if (
        not count
        or np.median(np.bincount(runs)[1:]) > 8 + 0.01 * height
        or min(height, width) < 120
    ):
        return ruling, 0
    # A lone line is a margin if it crosses a whole page, and otherwise a large or a cropped 1.
    if count == 1 and (height < width / 2 or not any(lines_at(t, 0.98).any() for t in tilts)):
        return ruling, 0
    for tilt, found in zip(tilts, lines, strict=True):
        y = (rows[found > 0, None] + np.rint(tilt * x).astype(int)).clip(0, height - 1)
        ruling[y, np.arange(width)] = np.maximum(
            ruling[y, np.arange(width)], found[found > 0, None]
        )
    return np.asarray(ndimage.maximum_filter1d(ruling, 3, axis=0)), count
