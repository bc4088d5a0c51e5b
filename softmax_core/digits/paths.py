"""Features of the line that the pen travelled, which keeps the small loops that an image fills in.

They do not depend on the order of the strokes, nor on the end at which a stroke begins: people
differ in that, though their digits look the same.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from softmax_core.arrays import Floats
from softmax_core.digits.features import DIRECTIONS, DIRECTIONS_LENGTH, GRID
from softmax_core.digits.shapes import nearness

Line = NDArray[np.complex128]  # points, as x + iy

PATH_FEATURES = 2 * DIRECTIONS * GRID**2  # gentle and tight bends, laid out like edge directions
STEPS, MOST_STEPS = 32, 2000  # to a drawing's longer side, and in all
STEADYING = 1.5  # in steps: the width of the blur that takes out a mouse's jitter
STRETCH = 0.7  # how far a narrow drawing is made square
# These are in standard deviations of the line, which makes the grid that of the edge directions.
CELLS, POOLING_WIDTH = np.linspace(-1.6, 1.6, GRID), 0.35
TIGHT_FROM, TIGHT_AT = 1, 3  # the curvatures between which a gentle bend becomes a tight one


def path_features(strokes: list[Floats]) -> Floats:
    """How much line bends towards each direction, near each cell. Zeros if there is no line."""
    given = np.vstack(strokes)
    low, size = given.min(axis=0), np.ptp(given, axis=0).max() or 1
    lines = _evenly_spaced([(stroke - low) / size @ [1, 1j] for stroke in strokes])
    # Jitter makes a line seem longer, so it is spaced again once it is steady.
    if not (lines := _evenly_spaced([_steadied(line, 1) for line in lines])):
        return np.zeros(PATH_FEATURES, np.float32)
    points, velocity, turning = np.hstack([_motion(line) for line in _upright(lines)])
    length = np.abs(velocity)
    curvature = (turning * velocity.conj()).imag / (length**2 + 1e-9)
    tight = np.interp(np.abs(turning) / (length + 1e-9), [TIGHT_FROM, TIGHT_AT], [0, 1])
    # A straight line counts half for each of its sides.
    side = _directions(1j * velocity)
    inward = np.interp(curvature, [-TIGHT_FROM, TIGHT_FROM], [0, 1])
    gentle = side * inward + np.roll(side, DIRECTIONS // 2, axis=0) * (1 - inward)
    planes = np.vstack([gentle * (1 - tight), _directions(turning) * tight]) * length
    rows, columns = nearness(np.stack([points.imag, points.real]), CELLS, POOLING_WIDTH)
    cells = (planes @ (rows[:, None] * columns).reshape(GRID**2, -1).T).ravel()
    return np.asarray(DIRECTIONS_LENGTH * np.sqrt(cells / (cells.sum() + 1e-9)), np.float32)


def _steadied(line: Line, steps: float = STEADYING) -> Line:
    return gaussian_filter1d(line, steps, mode="nearest")


def _evenly_spaced(lines: list[Line]) -> list[Line]:
    """Whatever the pen's speed was. Dots are left out."""
    travels = [np.append(0, np.abs(np.diff(line)).cumsum()) for line in lines]
    step = max(1 / STEPS, sum(travel[-1] for travel in travels) / MOST_STEPS)
    return [
        np.interp(np.linspace(0, travel[-1], 3 + int(travel[-1] / step)), travel, line)
        for line, travel in zip(lines, travels, strict=True)
        if travel[-1]
    ]


def _upright(lines: list[Line]) -> list[Line]:
    """Centred, without slant, and in standard deviations."""
    points = np.hstack(lines)
    middle = points.mean()
    x, y = (points - middle).real, (points - middle).imag
    slant = np.clip(x @ y / (y @ y + 1e-6), -1, 1)
    spreads = np.array([(x - slant * y).std(), y.std()]) + 0.01
    wide, tall = spreads**STRETCH * spreads.max() ** (1 - STRETCH)
    centred = [line - middle for line in lines]
    return [(z.real - slant * z.imag) / wide + 1j * z.imag / tall for z in centred]


def _motion(line: Line) -> Line:
    """(3, points): where the pen is, its step, and the change in its heading."""
    velocity = np.gradient(line := _steadied(line))
    heading = _steadied(velocity / (np.abs(velocity) + 1e-9))
    return np.stack([line, velocity, np.gradient(heading)])


def _directions(vectors: Line) -> Floats:
    """(DIRECTIONS, points): each vector, shared between its two nearest directions."""
    turn = np.angle(vectors) * DIRECTIONS / (2 * np.pi) - np.arange(DIRECTIONS)[:, None]
    apart = np.abs((turn + DIRECTIONS / 2) % DIRECTIONS - DIRECTIONS / 2)
    return np.asarray(np.maximum(0, 1 - apart))
