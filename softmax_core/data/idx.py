"""IDX, the format of MNIST and Fashion-MNIST."""

import math
import struct

import numpy as np

from softmax_core.arrays import Bytes
from softmax_core.digits.features import SIDE


def is_idx(content: bytes) -> bool:
    return content[:4] in (b"\0\0\x08\x01", b"\0\0\x08\x03")


def parse_idx(content: bytes) -> Bytes:
    """Labels as (m,), or images as (m, 28, 28)."""
    if not is_idx(content):
        raise ValueError("This is not an IDX file of images or labels.")
    start = 4 + 4 * content[3]
    shape = struct.unpack(f">{content[3]}I", content[4:start].ljust(start - 4, b"\0"))
    if math.prod(shape) != len(content) - start or not shape[0]:
        raise ValueError("This IDX file is damaged: it does not hold as much as its header says.")
    if shape[1:] not in ((), (SIDE, SIDE)):
        raise ValueError(f"Images must be 28 × 28 pixels; these are {shape[1]} × {shape[2]}.")
    return np.frombuffer(content, np.uint8, offset=start).reshape(shape)
