"""Redraws any symbol as a 28 × 28 image. Unlike a digit, it keeps its dots and far pieces."""

import io
import os
from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw
from scipy import ndimage

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.features import SIDE
from softmax_core.digits.framing import FINE, thickened
from softmax_core.digits.paper import FAINTEST_INK
from softmax_core.digits.photos import MOST_MEGABYTES, open_grey, photo_to_pieces
from softmax_core.digits.pieces import Mask, Pieces
from softmax_core.digits.strokes import checked_strokes
from softmax_core.files import Source, read_bytes

BOX, PEN = 25 * FINE, 6  # in fine pixels: larger and thinner than a digit, for the sake of detail
Framing = Literal["digit", "symbol"]
Example = Iterable[ArrayLike] | Source


def symbol_image(example: Example) -> Bytes | None:
    """From 0 (paper) to 255 (ink), for strokes or a picture. None if there is no ink."""
    if isinstance(example, str | bytes | os.PathLike) or hasattr(example, "read"):
        return picture_to_symbol(example)  # type: ignore[arg-type]
    return strokes_to_symbol(example)


def strokes_to_symbol(strokes: Iterable[ArrayLike]) -> Bytes | None:
    arrays = checked_strokes(strokes)
    if not arrays:
        return None
    points = np.vstack(arrays)
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    line = Image.new("1", (BOX, BOX))
    draw = ImageDraw.Draw(line)
    for stroke in arrays:
        path = (np.vstack([stroke[:1], stroke]) - low) / (extent.max() or 1) * (BOX - PEN)
        draw.line(np.rint(path).ravel().tolist(), fill=1)
    return _framed(thickened(np.asarray(line.crop(line.getbbox())), (PEN - 1) / 2))


def picture_to_symbol(source: Source) -> Bytes | None:
    """A symbol's own image, saved as dark ink on white, comes back unchanged."""
    content = read_bytes(source, MOST_MEGABYTES)
    grey = open_grey(io.BytesIO(content))
    picture = Image.open(io.BytesIO(content))
    if picture.size == (SIDE, SIDE) and picture.format == "PNG":
        white = Image.new("RGBA", picture.size, "white")
        image: Bytes = 255 - np.asarray(
            Image.alpha_composite(white, picture.convert("RGBA")).convert("L")
        )
        if image.max() > 127 and not _rim(image).any():
            return image
    ink = _on_flat_paper(grey)
    if ink is None and (pieces := photo_to_pieces(io.BytesIO(content))):
        ink = _in_photo(pieces)
    return _framed(_with_our_pen(ink)) if ink is not None and ink.any() else None


def framing_of(images: Bytes) -> Framing:
    """Judged by size: a digit's ink spans 20 pixels, a symbol's 25."""
    inked = images[:200] > 50
    spans = np.maximum(inked.any(axis=1).sum(axis=1), inked.any(axis=2).sum(axis=1))
    return "symbol" if np.percentile(spans, 75) > 22 else "digit"


def _rim(picture: Floats | Bytes) -> Floats:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]], dtype="f")


def _on_flat_paper(grey: Floats) -> Mask | None:
    """Every mark, if the paper is of one tone. None for a photo, with its lighting and dirt."""
    darkness = np.abs(grey - max(np.median(grey), np.median(_rim(grey))))
    is_flat = np.mean(darkness < 0.005) > 0.75 or np.mean(_rim(darkness) < 0.005) > 0.9
    return np.asarray(darkness > max(FAINTEST_INK, darkness.max() / 2)) if is_flat else None


def _in_photo(pieces: Pieces) -> Mask:
    """The strongest mark, with the pieces in the same ink that lie within its own size of it."""
    mark = pieces.strongest_mark()
    top_left, bottom_right = pieces.low[mark].min(axis=0), pieces.high[mark].max(axis=0)
    gaps = np.maximum(top_left - pieces.high, pieces.low - bottom_right).max(axis=1)
    is_near = (gaps < (bottom_right - top_left).max()) & ~pieces.at_frame
    is_alike = pieces.worth_keeping & (pieces.darkest > pieces.darkest[pieces.first] / 2)
    return pieces.mask(mark | (is_near & is_alike))


def _pen_width(ink: Mask) -> float:
    """A line's area is its width times half its outline."""
    padded = np.pad(ink, 1).astype("f")
    outline = np.hypot(ndimage.sobel(padded, 0), ndimage.sobel(padded, 1)).sum() / 8
    return float(2 * ink.sum() / outline)


def _with_our_pen(ink: Mask) -> Floats:
    """The ink at a symbol's size. Thin lines are thickened; filled shapes stay as they are."""
    ink = ink[ndimage.find_objects(ink.astype(np.uint8))[0]]
    width = _pen_width(ink) / max(ink.shape)
    growth = (PEN - width * BOX) / (1 - width) if width * BOX < PEN else 0
    scale = (BOX - growth) / max(ink.shape)
    size = (max(1, round(ink.shape[1] * scale)), max(1, round(ink.shape[0] * scale)))
    cover = np.asarray(Image.fromarray(ink).convert("L").resize(size, Image.Resampling.BILINEAR))
    return thickened(cover >= min(0.5, width * BOX / 4) * cover.max(), growth / 2)


def _framed(ink: Floats) -> Bytes:
    """Centred by its box, so that no piece is cut off."""
    picture = Image.fromarray((255 * ink).astype(np.uint8))
    canvas = Image.new("L", (SIDE * FINE, SIDE * FINE))
    canvas.paste(
        picture, ((canvas.width - picture.width) // 2, (canvas.height - picture.height) // 2)
    )
    return np.asarray(canvas.reduce(FINE))
