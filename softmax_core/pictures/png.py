"""Small pictures as data URLs, which reach the screen together with the page that holds them."""

import base64
import io

import numpy as np
from PIL import Image, ImageColor

from softmax_core.arrays import Bytes, Floats
from softmax_core.pictures.weights import PALETTE

# Mid-tones, readable on light and on dark.
TRAINING, VALIDATION, PENALTY, GREY = "#3f7fc4", "#e8871e", "#9168c0", "#7d8591"
CLASS_COLOURS = (
    *("#3f7fc4", "#e8871e", "#3a9d5d", "#d9484a", "#9168c0"),
    *("#a3714e", "#d965ac", "#7d8591", "#a9a621", "#1fa9ba"),
)


def class_colour(k: int) -> str:
    return CLASS_COLOURS[k % len(CLASS_COLOURS)]


def _data_url(pixels: Bytes, palette: Bytes | None = None) -> str:
    picture, file = Image.fromarray(pixels), io.BytesIO()
    if palette is not None:
        picture.putpalette(palette.tobytes())
    picture.save(file, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def weights_url(picture: Bytes) -> str:
    """For one of the pictures from `drawn`."""
    return _data_url(picture, PALETTE if picture.ndim == 2 else None)


def ink_url(image: Bytes | Floats) -> str:
    """Dark ink on white paper."""
    return _data_url(255 - image.astype(np.uint8))


def regions_url(probabilities: Floats) -> str:
    """(rows, columns, K) probabilities: the winner's colour, the stronger the surer."""
    colours = np.array([ImageColor.getrgb(colour) for colour in CLASS_COLOURS])
    even = 1 / probabilities.shape[2]
    opacity = 30 + 110 * (probabilities.max(axis=2) - even) / (1 - even)
    return _data_url(np.dstack([colours[probabilities.argmax(axis=2)], opacity]).astype(np.uint8))
