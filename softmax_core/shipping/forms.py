"""Written forms that the collections lack: digits as other schools teach them, letters, doodles.

A form is a path through a 10 × 10 grid, y downward: "07" is the point x = 0, y = 7. The pen curves
through the points, turns a corner at a comma, and lifts at a slash.
"""

import numpy as np
from scipy.interpolate import make_interp_spline

from softmax_core.arrays import Floats

DIGIT_FORMS = {
    0: ["60 12 06 39 87 92 50 21", "40 04 29 78 93 50 32 63 91", "30 04 29 78 93 60"],
    1: [
        *("07 70, 79", "09 60, 79", "05 80, 59", "04 60, 69", "08 90, 69", "06 50, 89"),  # flagged
        *("06 44 70, 79", "08 45 80, 74 79", "07 44 70, 65 69 88", "05 33 60, 65 59"),
        *("06 32 50 63 69", "07 42 70 73 59"),  # with a round top
        *("13 50, 59 / 19 99", "05 60, 69 / 29 99", "13 50, 59, 19, 99"),  # footed
    ],
    2: ["12 40 82 65 28 08 16 47 79 98", "01 40 81, 09, 99", "33 12 40 82 55 09, 48 79 98"],
    3: ["10 80, 34, 75 87 49 08", "11 50 82 44, 85 88 49 08", "10 60 72 24, 75 77 19"],
    4: [
        *("60 06, 96 / 60 69", "69 60, 06, 96", "20 05, 95 / 72 69", "40 06, 96 / 64 69"),
        *("50 05, 85, 59", "40 06, 76, 73, 79", "10 14 45 84, 80, 89", "60 24 07 46 96 / 64 59"),
    ],
    5: ["20 14, 54 86 59 08 / 20 90", "90 40 22 54 76 49 08", "21 14, 44 66 49 08 / 41 90"],
    6: ["70 23 06 39 87 65 16", "60 15 18 49 87 65 26", "81 50 13 07 49 87 55 37 49"],
    7: [
        *("00 90, 39 / 15 95", "01 20 51 90, 49 / 25 85", "00 70, 69 / 35 95"),  # crossed
        *("03 00, 90, 49", "00 04 / 00 80, 69", "02 00, 90, 49 / 35 95"),  # with a hook
    ],
    8: ["50 22 54 82 50 / 54 17 59 97 54", "71 40 12 44 77 49 17 54 91", "20 23 66 59 17 53 80"],
    9: [
        *("81 40 02 34 82, 80, 86 59 08", "81 40 02 34 81, 85 69 28"),  # curled
        *("81 40 02 34 81, 89", "91 50 12 34 91, 39", "83 45 03 40 82 86 59 18"),
    ],
}
# As MNIST's writers make them.
PLAIN_FORMS = {
    0: ["40 04 29 78 93 40", "50 13 17 49 87 83 60"],
    1: ["50 59", "60 49", "50 54 59", "70 54 39", "40 54 69", "50 59, 51", "41 50, 59"],
    2: ["22 40 72 56 29 07 26 58 89", "00 80, 09, 99", "11 40 62 19, 58 98"],
    3: ["11 50 72 34, 76 68 19", "00 50 72 54 14, 54 76 58 09"],
    4: ["10 15, 85 / 70 79", "10 04, 84, 80, 89", "00 04 35 74 / 70 69"],
    5: ["80 10, 14, 64 86 68 09", "10 14, 74, 79, 09 / 10 80"],
    6: ["50 14 07 39 88 75 46 39", "10 14 18 49 77 55 17", "60 06 29 77 55 15"],
    7: ["00 90, 39", "00 70, 75 69", "01 40 81 65 49", "00 41 90, 54 39", "01 80, 49"],
    8: ["80 40 12 55 67 39 16 53 90", "40 12 44 72 40 / 44 16 49 86 44"],
    9: ["71 30 02 24 72, 70, 79", "69 70 30 02 34 72", "74 34 02 40 72 76 69"],
}
# Left out: B, D, G, I, J, O, Q, S and Z, which are also ways to write a digit.
LETTERS = {
    "A": "09 40, 99 / 26 76",
    "round A": "09 13 40 73 89 / 15 85",
    "C": "91 50 13 16 59 98",
    "E": "80 10, 19, 89 / 14 74",
    "F": "80 10, 19 / 14 74",
    "H": "10 19 / 80 89 / 14 84",
    "K": "10 19 / 80 15, 89",
    "L": "10 19, 89",
    "M": "09 10, 56, 80, 99",
    "N": "19 10, 89, 80",
    "P": "19 10, 60 82 64 15",
    "R": "19 10, 60 82 64 14, 89",
    "T": "00 80 / 40 49",
    "U": "00 06 49 86 80",
    "V": "00 49, 90",
    "W": "00 29, 43, 79, 90",
    "Y": "00 44, 80 / 44 49",
}
DOODLES = {
    "heart": "43 20 02 15 49, 75 82 60 43",
    "plump heart": "42 20 02 15 37 49, 57 75 82 60 42",
    "cleft heart": "44 31 10 03 49, 83 70 51 44",
    "pentagram": "19 40, 79, 03, 83, 19",
    "star": "40 53, 83, 65, 79, 47, 19, 25, 03, 33, 40",
    "asterisk": "40 48 / 02 86 / 06 82",
    "triangle": "40 99, 09, 40",
    "square": "00 90, 99, 09, 00",
    "house": "03 40, 83, 89, 09, 03, 83",
    "face": "40 11 04 17 48 77 84 71 40 / 32 34 / 52 54 / 25 47 65",
    "smile": "30 33 / 60 63 / 05 38 68 95",
    "cat": "13 10, 32, 52, 70, 73, 86 49 06 13 / 34 35 / 54 55 / 37 57",
    "person": "40 31 43 51 40 / 43 46, 19 / 46 79 / 14 74",
    "fish": "04 31 63 97, 91, 65 37 04",
    "arrow": "04 94 / 61 94, 67",
    "up arrow": "49 40 / 13 40, 73",
    "plus": "40 48 / 04 84",
    "equals": "03 93 / 06 96",
    "hash": "30 29 / 70 69 / 03 93 / 06 96",
    "tick": "05 39, 90",
}


def written(form: str, width: float, rng: np.random.Generator) -> list[Floats]:
    """The form by an inexact hand, `width` times as wide as its grid is tall."""
    # A grid point moves as one, so that lines which meet there still do.
    grid = np.indices((10, 10)).reshape(2, -1).T + rng.normal(0, rng.uniform(0.1, 0.4), (100, 2))
    strokes = list[Floats]()
    for stroke in form.split("/"):
        curves, corner = [], list[int]()
        for run in stroke.split(","):
            points = [*corner, *map(int, run.split())]
            steps, corner = np.arange(len(points)), points[-1:]
            curve = make_interp_spline(steps, grid[points], k=min(3, steps[-1]))
            curves.append(curve(np.linspace(0, steps[-1], 6 * len(points))))
        strokes.append(np.vstack(curves) * (width, 1))
    return strokes


def struck_through(zero: list[Floats], rng: np.random.Generator) -> list[Floats]:
    """A 0 with the slash or bar that tells it from an O: within its ring, or well past it."""
    points = np.vstack(zero)
    radii = np.ptp(points, axis=0) / 2
    middle = points.min(axis=0) + radii * rng.normal(1, 0.1, 2)
    angle = np.radians(rng.choice([-50, 0, 45], p=[0.7, 0.2, 0.1]) + rng.normal(0, 10))
    along = np.linspace(rng.uniform(0.75, 1.7), -rng.uniform(0.75, 1.7), 8)
    return [*zero, middle + np.outer(along, radii * (np.cos(angle), np.sin(angle)))]
