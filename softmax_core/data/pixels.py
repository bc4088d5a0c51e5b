"""Images that come as a table, with a column for each pixel."""

import re
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from softmax_core.arrays import Bytes, Floats
from softmax_core.data.columns import Column
from softmax_core.digits.features import SIDE

PIXELS = SIDE**2
MOST_EXTRAS = 4  # columns beside the pixels, such as an index and a label
PIXEL_NAME = re.compile(r"(?i)(pixel|pix|px)[\W_]*\d[\d_]*")


def pixel_columns(columns: list[Column]) -> list[Column]:
    """The 784 columns that hold an image, in its order, or none."""
    families = defaultdict(list)
    for column in columns:
        families[re.sub(r"\d+", "", column.name).casefold()].append(column)
    for family in families.values():
        if len(family) == PIXELS:  # pixel0 to pixel783, or 1x1 to 28x28
            return sorted(family, key=lambda c: [int(n) for n in re.findall(r"\d+", c.name)])
    pixels = [column for column in columns if not column.is_text]
    if not PIXELS <= len(pixels) <= PIXELS + MOST_EXTRAS:
        return []
    while len(pixels) > PIXELS:
        # A corner pixel is much like the next one, and a label or an index is not.
        first, last = _unlikeness(*pixels[:2]), _unlikeness(*pixels[-2:])
        if first == last:
            raise ValueError("Cannot tell which end of these rows is the label. Add a header.")
        pixels.pop(0 if first > last else -1)
    return pixels


def _unlikeness(a: Column, b: Column) -> float:
    """Many small differences, as from a label, outweigh a few large ones, as from ink."""
    return float(np.log1p(np.nan_to_num(abs(a.numbers - b.numbers), nan=255)).sum())


def is_grey(column: Column) -> bool:
    numbers = column.distinct_numbers
    return bool(len(numbers) and numbers[0] >= 0 and numbers[-1] <= 255)


def as_images(grey: Floats | Bytes, is_fraction: bool | NDArray[np.bool_]) -> Bytes:
    """From rows of grey values, which run to 255 or, as fractions, to 1."""
    if grey.dtype != np.uint8 or np.any(is_fraction):
        grey = np.rint(grey.astype(np.float32) * np.where(is_fraction, 255, 1).astype(np.float32))
    return np.ascontiguousarray(grey, np.uint8).reshape(-1, SIDE, SIDE)
