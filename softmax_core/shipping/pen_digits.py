"""Reads UCI data set 81 in its original UNIPEN form."""

from dataclasses import dataclass

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.files import Source, read_bytes

CREDIT = (
    "Pen-Based Recognition of Handwritten Digits (UCI data set 81): "
    "E. Alpaydin and F. Alimoglu, 1998. CC BY 4.0."
)


@dataclass(frozen=True)
class PenDigit:
    strokes: list[Floats]  # y grows downward
    label: int
    writer: int


def read_pen_digits(source: Source) -> list[PenDigit]:
    digits = []
    for segment in read_bytes(source, 50).decode("latin-1").split(".SEGMENT DIGIT")[1:]:
        head, *blocks = segment.split(".PEN_DOWN")
        points = [np.array(block.split(".PEN_UP")[0].split(), float) for block in blocks]
        strokes = [flat.reshape(-1, 2) * (1, -1) for flat in points if flat.size]
        label, writer = head.split('"')[1], head.split(".COMMENT")[1].split()[1]
        digits.append(PenDigit(strokes, int(label), int(writer)))
    if not digits:
        raise ValueError("No digits here: this should be pendigits-orig.tra, gzipped or not.")
    return digits


def held_out_writers(digits: list[PenDigit]) -> set[int]:
    """Every fifth writer. No choice about the model is made by looking at them."""
    return set(sorted({digit.writer for digit in digits})[4::5])
