"""MNIST's normalisation: a digit fills a 20 × 20 box, and its mass is centred in 28 × 28."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.features import SIDE

BOX = 20
PEN = 1 / 8  # of the digit's size: MNIST's typical stroke
FINE = 4  # Ink is laid out this many times larger, then averaged down for smooth edges.


def thickened(ink: NDArray[np.bool_], radius: float) -> Floats:
    """`ink` grown by `radius` pixels all round, in a picture padded to hold it."""
    padded = np.pad(ink, int(radius) + 2)
    distances = np.asarray(ndimage.distance_transform_edt(~padded))
    return np.asarray(np.clip(radius + 1 - distances, 0, 1))


def framed(ink: Floats, middle: Floats | None = None) -> Bytes:
    """Fine `ink` in a 28 × 28 image: centred by mass, or with its middle at the pixel (x, y)."""
    if middle is None:
        corner = SIDE * FINE / 2 + FINE / 2 - np.array(ndimage.center_of_mass(ink))[::-1]
    else:
        corner = middle * FINE - np.array(ink.shape[::-1]) / 2
    canvas = Image.new("L", (SIDE * FINE, SIDE * FINE))
    canvas.paste(
        Image.fromarray((255 * ink).astype(np.uint8)), (round(corner[0]), round(corner[1]))
    )
    return np.asarray(canvas.reduce(FINE))
