"""Tells ink from paper, whatever the paper's tint, lighting and ruling."""

import numpy as np
from scipy import ndimage

from softmax_core.arrays import Floats

WIDEST_STROKE = 0.25  # of the picture
FAINTEST_INK, FAINTEST_CHALK = 0.08, 0.14
TILTS = np.linspace(-0.2, 0.2, 21)  # of ruled lines, as slopes
PERSPECTIVE = np.linspace(-0.05, 0.05, 25)  # how far one line's slope strays from the others'


def ink_on_paper(grey: Floats) -> tuple[Floats, float]:
    """Each pixel's darkness against its paper, from 0 to 1, and the least that is not noise."""
    grey = ndimage.gaussian_filter(grey, 0.8)
    if _ink_is_light(grey):
        grey = 1 - grey
    paper = _paper(grey)
    # Relative to the paper, so that shadows do not matter; but a dark desk's grain is not ink.
    darkness = (
        (paper - grey) / (paper + 0.01) * np.minimum(1, paper / (0.55 * paper.max() + 0.01)) ** 3
    )
    low, middle = np.percentile(darkness[::3, ::3], [10, 30])
    darkness -= 2 * middle - low  # about the paper's own median, even if ink covers half of it
    noise = 1.5 * float(middle - low)
    ruling = _ruling(darkness) + _ruling(darkness.T).T
    # Ink that crosses a line is darker than the line, and stays.
    darkness[darkness < 1.3 * ruling + 0.03 * (ruling > 0)] = 0
    leftovers = min(0.2, 1.2 * float(np.percentile(ruling[ruling > 0], 90))) if ruling.any() else 0
    return darkness, max(FAINTEST_INK, 6 * noise, leftovers)


def _paper(grey: Floats) -> Floats:
    """The picture with dark strokes closed over; shadows are too wide to close."""
    size = int(WIDEST_STROKE * max(grey.shape)) | 1
    padded = np.pad(grey, size // 2, mode="edge")
    inside = slice(size // 2, size // 2 + len(grey)), slice(size // 2, size // 2 + grey.shape[1])
    closed: Floats = ndimage.grey_closing(padded, (size, size), mode="nearest")
    return closed[inside]


def _ink_is_light(grey: Floats) -> bool:
    """Paper is what most of a neighbourhood looks like, and ink is what departs from it."""
    fine = grey[:: 1 + len(grey) // 400, :: 1 + grey.shape[1] // 400]
    brightest_sheet = ndimage.minimum_filter(
        fine, int(WIDEST_STROKE * max(fine.shape)) | 1, mode="constant"
    ).max()
    if brightest_sheet > min(0.7, max(0.35, 1.7 * np.percentile(fine, 10))):
        return False  # white paper, or paper on a dark desk
    step = max(1, max(fine.shape) // 30)
    coarse = ndimage.median_filter(fine[::step, ::step], 15, mode="nearest")
    # Beside a shadow's edge, either side counts as paper.
    lightest, darkest = (
        limit(coarse, 3).repeat(step, axis=0).repeat(step, axis=1)[: len(fine), : fine.shape[1]]
        for limit in (ndimage.maximum_filter, ndimage.minimum_filter)
    )
    lighter, darker = np.maximum(fine - lightest, 0), np.maximum(darkest - fine, 0)
    return bool(lighter.max() > FAINTEST_CHALK and (lighter**3).sum() > (darker**3).sum())


def _ruling(darkness: Floats) -> Floats:
    """The darkness of thin lines that run from the picture's left edge to its right."""
    height, width = darkness.shape
    ruling = np.zeros_like(darkness)
    x = np.arange(width) - width // 2
    probes = np.linspace(0, width - 1, 48).astype(int)
    sample = ndimage.maximum_filter1d(darkness[:, probes], 3, axis=0)
    rows = np.arange(-width // 8, height + width // 8)  # at which lines cross the middle column

    def lines_at(tilt: float) -> Floats:
        """For each line of this slope, the darkness that three quarters of it have."""
        y = rows[:, None] + np.rint(tilt * x[probes]).astype(int)
        inside = (y >= 0) & (y < height)
        along = np.where(inside, sample[y.clip(0, height - 1), np.arange(len(probes))], np.inf)
        seen = inside.sum(axis=1)
        kept = np.sort(along)[np.arange(len(rows)), seen // 4]
        return np.where((seen > len(probes) // 3) & (kept > FAINTEST_INK / 2), kept, 0)

    def strength(tilt: float) -> float:
        """Lines at about this slope make some rows much darker than others."""
        y = rows[:, None] + np.rint(tilt * x[probes]).astype(int)
        return float(
            np.diff(sample[y.clip(0, height - 1), np.arange(len(probes))].mean(axis=1)).var()
        )

    tilts = max(TILTS, key=strength) + PERSPECTIVE
    lines = np.array([lines_at(tilt) for tilt in tilts])
    runs, count = ndimage.label(lines.any(axis=0))
    # A lone line may be a tightly cropped 1, and wide ones the bars of a cropped digit.
    if (
        count < 2
        or np.median(np.bincount(runs)[1:]) > 8 + 0.01 * height
        or min(height, width) < 120
    ):
        return ruling
    for tilt, found in zip(tilts, lines, strict=True):
        y = (rows[found > 0, None] + np.rint(tilt * x).astype(int)).clip(0, height - 1)
        ruling[y, np.arange(width)] = np.maximum(
            ruling[y, np.arange(width)], found[found > 0, None]
        )
    return np.asarray(ndimage.maximum_filter1d(ruling, 3, axis=0))
