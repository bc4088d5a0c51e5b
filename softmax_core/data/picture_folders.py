"""A zip of pictures, with a folder for each class."""

import io
from contextlib import suppress
from pathlib import PurePosixPath

import numpy as np
from PIL import Image

from softmax_core.arrays import Bytes
from softmax_core.data.formats import PICTURE_NAME, open_zip, read_part
from softmax_core.data.limits import MOST_IMAGES, MOST_MEGABYTES, MOST_PHOTOS, check_limit
from softmax_core.data.wording import counted, listed
from softmax_core.digits.features import SIDE
from softmax_core.digits.photos import photo_to_image
from softmax_core.files import MEGABYTE


def read_picture_folders(content: bytes) -> tuple[Bytes, list[str], list[str]]:
    """The images, the name of each one's folder, and notes."""
    archive, parts = open_zip(content)
    names = [name for name in parts if PICTURE_NAME.fullmatch(name) and "/" in name]
    check_limit(len(names), MOST_IMAGES, "pictures")
    size = sum(parts[name].file_size for name in names) / MEGABYTE
    check_limit(size, MOST_MEGABYTES, "MB when unpacked")
    images = {name: _ready_made(read_part(archive, parts[name])) for name in names}
    photos = [name for name, image in images.items() if image is None]
    check_limit(len(photos), MOST_PHOTOS, "pictures that are not 28 × 28")
    for name in photos:
        with suppress(ValueError):
            images[name] = photo_to_image(io.BytesIO(read_part(archive, parts[name])))
    read = {name: image for name, image in images.items() if image is not None}
    notes = []
    if skipped := [name for name in parts if name not in read]:
        notes.append(
            f"Skipped {counted(len(skipped), 'file')} (blank, unreadable or in no folder): "
            f"{listed(skipped)}."
        )
    return np.array([*read.values()]), [PurePosixPath(name).parent.name for name in read], notes


def _ready_made(content: bytes) -> Bytes | None:
    """An opaque 28 × 28 picture as it is, but with light ink on dark, as in MNIST."""
    with suppress(OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        picture = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP"))
        if (
            picture.size == (SIDE, SIDE)
            and np.asarray(picture.convert("RGBA"))[..., 3].min() == 255
        ):
            grey = np.asarray(picture.convert("L"))
            paper = np.median([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
            return 255 - grey if paper > 127 else grey
    return None
