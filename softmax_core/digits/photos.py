"""Finds the digit in a photo or scan, and redraws it as an MNIST image."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.framing import BOX, FINE, PEN, framed, thickened
from softmax_core.digits.paper import ink_on_paper
from softmax_core.files import Source, read_bytes

MOST_MEGABYTES, MOST_MEGAPIXELS = 30, 52
WORKING_SIDE = 1000
SMALLEST_SIDE = 112  # Smaller pictures are enlarged, so that filters have pixels to work with.
Mask = NDArray[np.bool_]


def open_grey(source: Source) -> Floats:
    content = read_bytes(source, MOST_MEGABYTES)
    too_large = ValueError(f"This picture has more than the limit of {MOST_MEGAPIXELS} megapixels.")
    try:
        picture: Image.Image = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP"))
        if picture.width * picture.height > MOST_MEGAPIXELS * 1e6:
            raise Image.DecompressionBombError
        picture.draft("L", (WORKING_SIDE // 2, WORKING_SIDE // 2))  # JPEG can decode smaller.
        ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode.startswith("I"):
            picture = picture.point(lambda value: value / 257)
        picture = picture.convert("RGBA").convert("LA") if picture.mode == "P" else picture
        picture = picture.convert("LA" if picture.has_transparency_data else "L")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise ValueError("This is not a whole PNG, JPEG or WebP picture. Save it as one.") from None

    side = max(picture.size)
    if side < SMALLEST_SIDE:
        picture = ImageOps.scale(picture, -(-SMALLEST_SIDE // side))
    pixels = np.asarray(picture.reduce(max(1, round(side / WORKING_SIDE + 0.4))), np.float32) / 255
    if pixels.ndim == 2:
        return pixels
    # Put behind the picture whatever lets ink show: its own paper, or the opposite of its ink.
    grey, alpha = pixels[..., 0], pixels[..., 1]
    solid = grey[alpha >= 0.9 * alpha.max()]
    has_paper = alpha.mean() > 0.5 and np.ptp(solid) > 0.3
    behind = np.median(solid) if has_paper else float(np.median(solid) < 0.5)
    return np.asarray(grey * alpha + behind * (1 - alpha), np.float32)


def _digit_mask(darkness: Floats, floor: float) -> Mask | None:
    """The strongest mark, with the pieces near enough to be part of it."""
    if darkness.max() < floor:
        return None
    strong = float(np.percentile(darkness[darkness >= max(floor, darkness.max() / 3)], 75))
    ink = darkness > max(0.33 * strong, 0.6 * floor)
    pieces, count = ndimage.label(ink, np.ones((3, 3)))
    boxes = np.array([(y.start, x.start, y.stop, x.stop) for y, x in ndimage.find_objects(pieces)])
    low, high = boxes[:, :2], boxes[:, 2:]
    sizes = (high - low).max(axis=1)
    mass = np.bincount(pieces[ink], darkness[ink], count + 1)[1:]
    # What runs along the frame is more often a table's edge or a neighbour than the digit.
    at_frame = (low == 0).any(axis=1) | (high == ink.shape).any(axis=1)
    rim = min(ink.shape) // 12
    inner = pieces[rim : len(ink) - rim, rim : ink.shape[1] - rim]
    inner_area = np.bincount(inner.ravel(), minlength=count + 1)[1:]
    darkest = np.asarray(ndimage.maximum(darkness[ink], pieces[ink], np.arange(1, count + 1)))
    first = int(
        np.argmax(np.sqrt(inner_area + 0.01 * mass) * sizes * darkest**2 / (1 + 9 * at_frame))
    )
    # Ruled lines escape erasing if they only cut a corner, or if just one is dark enough to see.
    height, width = high[first] - low[first]
    is_ruling = darkest[first] < 2.5 * floor and (not inner_area[first] or width > 5 * height)
    if is_ruling or sizes[first] < max(8, 0.015 * max(ink.shape)):
        return None
    kept = np.arange(count) == first
    worth_keeping = (mass > 0.02 * mass[first]) & (~at_frame | (sizes < 2 * sizes[first]))
    while True:
        top_left, bottom_right = low[kept].min(axis=0), high[kept].max(axis=0)
        size = (bottom_right - top_left).max()
        gap = np.maximum(top_left - high, low - bottom_right).max(axis=1)
        reach = np.where(at_frame, 0.03, np.where(sizes > 0.25 * size, 0.3, 0.06)) * size
        grown = kept | (worth_keeping & (gap <= reach))
        if (grown == kept).all():
            window = tuple(slice(*ends) for ends in zip(top_left, bottom_right, strict=True))
            return np.append(False, kept)[pieces[window]]
        kept = grown


def _with_mnist_pen(mask: Mask) -> Floats:
    """The mask at MNIST's size, its strokes thickened to MNIST's width."""
    outline = np.count_nonzero(mask & ~ndimage.binary_erosion(mask))
    width = 2 * mask.sum() / outline / max(mask.shape)
    growth = max(0, (PEN - width) / (1 - width) if width < PEN else 0) * BOX * FINE
    scale = (BOX * FINE - growth) / max(mask.shape)
    size = (max(1, round(mask.shape[1] * scale)), max(1, round(mask.shape[0] * scale)))
    cover = np.asarray(Image.fromarray(mask).convert("L").resize(size, Image.Resampling.BILINEAR))
    return thickened(cover >= min(0.5, width * BOX * FINE / 4) * cover.max(), growth / 2)


def photo_to_image(source: Source) -> Bytes | None:
    """None for a blank page."""
    mask = _digit_mask(*ink_on_paper(open_grey(source)))
    return None if mask is None else framed(_with_mnist_pen(mask))
