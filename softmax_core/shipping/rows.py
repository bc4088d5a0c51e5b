"""Composes numbers out of single pen-written digits."""

import numpy as np

from softmax_core.arrays import Floats


def in_a_row(digits: list[list[Floats]], rng: np.random.Generator) -> list[list[Floats]]:
    """Each digit's strokes, in a row about 1 tall, with uneven sizes, gaps and slant."""
    slant, rise, usual_gap = rng.normal(0.05, 0.15), rng.normal(0, 0.04), rng.uniform(0.05, 0.4)
    row, left = [], 0.0
    for strokes in digits:
        points = np.vstack(strokes)
        low, extent = points.min(axis=0), np.ptp(points, axis=0)
        scale = rng.uniform(0.75, 1.25) / extent.max()
        corner = left, rng.normal(rise * left, 0.06) - extent[1] * scale / 2
        row.append([((s - low) * scale + corner) @ [[1, 0], [-slant, 1]] for s in strokes])
        left += extent[0] * scale + max(-0.05, rng.normal(usual_gap, 0.1))
    return row


def in_writing_order(
    row: list[list[Floats]], late: float, rng: np.random.Generator
) -> list[Floats]:
    """Digit by digit; but with the chance `late`, a digit's second stroke waits for the end."""
    now, later = list[Floats](), list[Floats]()
    for first, *rest in row:
        now.append(first)
        (later if rng.random() < late else now).extend(rest)
    return now + later
