"""Opens a photo or scan, and redraws its writing as MNIST images."""

import io
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.framing import BOX, FINE, PEN, framed, thickened
from softmax_core.digits.paper import ink_on_paper
from softmax_core.digits.pieces import Mask, Pieces, find_pieces
from softmax_core.files import Source, read_bytes

MOST_MEGABYTES, MOST_MEGAPIXELS = 30, 52
WORKING_SIDE = 1000
SMALLEST_SIDE = 112  # Smaller pictures are enlarged, so that filters have pixels to work with.


def _opened(content: bytes) -> Image.Image:
    """Pillow refuses a whole JPEG over some damaged EXIF tags, so it gets them only afterwards."""
    start = content.find(b"Exif\0\0") if content.startswith(b"\xff\xd8") else -1
    if start < 0:
        return Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP"))
    picture = Image.open(
        io.BytesIO(content[:start] + b"Skip" + content[start + 4 :]), formats=("JPEG",)
    )
    picture.info["exif"] = content[start : start + 2**16]
    return picture


def open_grey(source: Source) -> Floats:
    content = read_bytes(source, MOST_MEGABYTES)
    too_large = ValueError(f"This picture has more than the limit of {MOST_MEGAPIXELS} megapixels.")
    try:
        picture = _opened(content)
        if picture.width * picture.height > MOST_MEGAPIXELS * 1e6:
            raise Image.DecompressionBombError
        picture.draft("L", (WORKING_SIDE // 2, WORKING_SIDE // 2))  # JPEG can decode smaller.
        picture.load()
        with suppress(Exception):  # Damaged EXIF tags fail in many ways, and spoil no pixel.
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


def _with_mnist_pen(mask: Mask) -> Floats:
    """The mask at MNIST's size, its strokes thickened to MNIST's width."""
    outline = np.count_nonzero(mask & ~ndimage.binary_erosion(mask))
    width = 2 * mask.sum() / outline / max(mask.shape)
    growth = max(0, (PEN - width) / (1 - width) if width < PEN else 0) * BOX * FINE
    scale = (BOX * FINE - growth) / max(mask.shape)
    size = (max(1, round(mask.shape[1] * scale)), max(1, round(mask.shape[0] * scale)))
    cover = np.asarray(Image.fromarray(mask).convert("L").resize(size, Image.Resampling.BILINEAR))
    return thickened(cover >= min(0.5, width * BOX * FINE / 4) * cover.max(), growth / 2)


def mask_to_image(mask: Mask) -> Bytes:
    (window,) = ndimage.find_objects(mask.astype(np.uint8))
    return framed(_with_mnist_pen(mask[window]))


def photo_to_pieces(source: Source) -> Pieces | None:
    """None for a blank page."""
    grey = open_grey(source)
    if len(grey) > 2.8 * grey.shape[1]:  # A cropped 1 leaves little paper, and only at its sides.
        columns = grey.mean(axis=0)
        is_dark = columns[len(columns) // 2] < max(columns[0], columns[-1]) + 0.2
        grey = np.pad(grey, len(grey) // 4, constant_values=grey.max() if is_dark else grey.min())
    page = find_pieces(*ink_on_paper(grey))
    if page is None or page.margins(page.strongest_mark())[0] > 0.15:
        return page
    return _as_cropped(grey, page) or page


def _as_cropped(grey: Floats, page: Pieces) -> Pieces | None:
    """The pieces with what lies along the frame, if that continues the writing found on `page`."""
    crop = find_pieces(*ink_on_paper(grey, cropped=True), cropped=True)
    if crop is None:
        return None
    labels = 1 + np.arange(len(crop.low))
    # A form's box runs along a whole side, and a desk along most of the frame.
    spans_a_side = (crop.high - crop.low > 0.97 * np.array(grey.shape)).any(axis=1)
    is_box = spans_a_side & ~np.isin(labels, crop.labels[np.append(False, page.row())[page.labels]])
    frame = np.concatenate([crop.labels[[0, -1]].ravel(), crop.labels[:, [0, -1]].ravel()])
    if is_box[crop.first] or np.mean(frame > 0) > 0.6:
        return None
    crop = replace(crop, worth_keeping=crop.worth_keeping & ~is_box)
    continued = np.isin(labels, crop.labels[page.labels == 1 + page.first]) & crop.row()
    margins = crop.margins(continued) if continued.any() else np.ones(4)
    # It reaches the frame with the same pen, or else fills the picture.
    same_pen = _thickest(crop.mask(crop.row())) < 3 * _thickest(page.mask(page.row()))
    return crop if margins[0 if same_pen else -1] < 0.06 else None


def _thickest(ink: Mask) -> float:
    return float(np.max(ndimage.distance_transform_edt(np.pad(ink, 1))))


def photo_to_image(source: Source) -> Bytes | None:
    """The strongest mark, or None for a blank page."""
    pieces = photo_to_pieces(source)
    return None if pieces is None else mask_to_image(pieces.mask(pieces.strongest_mark()))


def photo_to_marks(source: Source) -> list[Mask]:
    """The unbroken marks in the strongest one's row, as masks of one size."""
    pieces = photo_to_pieces(source)
    if pieces is None:
        return []
    row = pieces.mask(pieces.row())
    # Pencil and chalk leave small breaks in a stroke.
    marks, count = ndimage.label(ndimage.maximum_filter(row, 1 + len(row) // 40), np.ones((3, 3)))
    return [row & (marks == mark) for mark in range(1, count + 1)]
