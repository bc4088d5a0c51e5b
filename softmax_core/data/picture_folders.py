"""A zip of pictures, with a folder for each class."""

import io
import re
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from unicodedata import normalize
from urllib.parse import unquote

import numpy as np
from PIL import Image

from softmax_core.arrays import Bytes
from softmax_core.data.formats import PICTURE_NAME, open_zip, read_part
from softmax_core.data.limits import MOST_IMAGES, MOST_MEGABYTES, MOST_PHOTOS, check_limit
from softmax_core.data.wording import counted, listed
from softmax_core.digits.features import SIDE
from softmax_core.digits.photos import photo_to_image
from softmax_core.digits.symbols import Framing, framing_of, picture_to_symbol
from softmax_core.files import MEGABYTE

# What a folder's name cannot hold on some system, or what would hide it, is written as in a URL.
UNSAFE = re.compile(r'[%/\\:*?"<>|]|^\.|\.$|^_(?=_MACOSX)')
DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))")  # Windows keeps these names.
ESCAPED = re.compile(r"%[2-7][0-9A-F]")


def write_picture_folders(classes: Mapping[str, Bytes]) -> bytes:
    """A zip of each class's 28 × 28 images, as dark ink on white."""
    taken = set()
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, images in classes.items():
            folder = UNSAFE.sub(lambda found: _escaped(found[0]), name)
            folder = DEVICE.sub(lambda found: _escaped(found[0]), folder)
            while (key := normalize("NFC", folder).casefold()) in taken:
                folder += _escaped(" ")  # To most disks, "a" and "A" are one folder.
            taken.add(key)
            for number, image in enumerate(images, 1):
                Image.fromarray(255 - image).save(picture := io.BytesIO(), "PNG")
                # With no date in it, the same examples make the same file, which a link names.
                part = zipfile.ZipInfo(f"{folder}/{number:02}.png")
                part.external_attr = 0o644 << 16
                archive.writestr(part, picture.getvalue())
    return file.getvalue()


def _escaped(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode())


def _class_name(path: str) -> str:
    folder = PurePosixPath(path).parent.name
    return ESCAPED.sub(lambda found: unquote(found[0]), folder).rstrip() or folder


def read_picture_folders(content: bytes) -> tuple[Bytes, list[str], Framing, list[str]]:
    """The images, the class of each, how they are framed, and notes."""
    archive, parts = open_zip(content)
    names = [name for name in parts if PICTURE_NAME.fullmatch(name) and "/" in name]
    check_limit(len(names), MOST_IMAGES, "pictures")
    size = sum(parts[name].file_size for name in names) / MEGABYTE
    check_limit(size, MOST_MEGABYTES, "MB when unpacked")
    images = {name: _ready_made(read_part(archive, parts[name])) for name in names}
    photos = [name for name, image in images.items() if image is None]
    check_limit(len(photos), MOST_PHOTOS, "pictures that are not 28 × 28")
    framing: Framing = "digit" if all(_class_name(name).isdigit() for name in names) else "symbol"
    if ready := [image for image in images.values() if image is not None]:
        framing = framing_of(np.array(ready))
    redrawn = picture_to_symbol if framing == "symbol" else photo_to_image
    for name in photos:
        with suppress(ValueError):
            images[name] = redrawn(io.BytesIO(read_part(archive, parts[name])))
    read = {name: image for name, image in images.items() if image is not None}
    notes = []
    if skipped := [name for name in parts if name not in read]:
        notes.append(
            f"Skipped {counted(len(skipped), 'file')} (blank, unreadable or in no folder): "
            f"{listed(skipped)}."
        )
    return np.array([*read.values()]), [_class_name(name) for name in read], framing, notes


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
