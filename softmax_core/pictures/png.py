"""Small pictures as data URLs, which reach the screen together with the page that holds them."""

import base64
import io

import numpy as np
from PIL import Image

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
