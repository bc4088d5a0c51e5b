"""Tells ink from paper, whatever the paper's tint, lighting and ruling."""

import numpy as np
from scipy import ndimage

from softmax_core.arrays import Floats
from softmax_core.digits.ruling import printed_lines

WIDEST_STROKE = 0.25  # of the picture
FAINTEST_INK, FAINTEST_CHALK = 0.08, 0.04


def ink_on_paper(grey: Floats, cropped: bool = False) -> tuple[Floats, float]:
    """Each pixel's darkness against its paper, from 0 to 1, and the least that is not noise.

    What lies along the frame is a shadow or a desk, unless the picture is `cropped` to its ink.
    """
    grey = ndimage.gaussian_filter(grey, 0.8)
    if _ink_is_light(grey):
        grey = 1 - grey
    paper = _paper(grey, cropped)
    # Relative to the paper, so that shadows do not matter; but a dark desk's grain is not ink.
    darkness = (
        (paper - grey) / (paper + 0.01) * np.minimum(1, paper / (0.55 * paper.max() + 0.01)) ** 3
    )
    low, middle = np.percentile(darkness[::3, ::3], [10, 30])
    darkness -= 2 * middle - low  # about the paper's own median, even if ink covers half of it
    noise = 1.5 * float(middle - low)
    ruling, leftovers = printed_lines(darkness)
    if cropped:  # The bars of a 2 or a 5 also run from edge to edge.
        ruling[ruling > darkness.max() / 2] = leftovers = 0
    # Ink that crosses a line is darker than the line, and stays.
    darkness[darkness < 1.3 * ruling + 0.03 * (ruling > 0)] = 0
    return darkness, max(FAINTEST_INK, 6 * noise, leftovers)


def _paper(grey: Floats, cropped: bool) -> Floats:
    """The picture with dark strokes closed over; shadows are too wide to close."""
    size = int(WIDEST_STROKE * max(grey.shape)) | 1
    if cropped:
        padded = np.pad(grey, size // 2, constant_values=np.percentile(grey, 90))
    else:
        padded = np.pad(grey, size // 2, mode="edge")
    inside = slice(size // 2, size // 2 + len(grey)), slice(size // 2, size // 2 + grey.shape[1])
    closed: Floats = ndimage.grey_closing(padded, (size, size), mode="nearest")
    return closed[inside]


def _ink_is_light(grey: Floats) -> bool:
    """Paper is what most of a neighbourhood looks like, and ink is what departs from it."""
    fine = grey[:: 1 + len(grey) // 400, :: 1 + grey.shape[1] // 400]
    brightest_patch = ndimage.minimum_filter(
        fine, int(WIDEST_STROKE * max(fine.shape)) | 1, mode="constant"
    ).max()
    if brightest_patch > min(0.7, max(0.35, 1.7 * np.percentile(fine, 10))):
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
