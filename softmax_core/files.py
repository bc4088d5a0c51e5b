"""Reads a user's file into memory, within a stated limit."""

import gzip
import io
import os
import zlib
from contextlib import nullcontext
from pathlib import Path
from typing import IO

Source = str | os.PathLike[str] | IO[bytes]
MEGABYTE = 1_000_000


def read_bytes(source: Source, most_megabytes: int) -> bytes:
    """The file's content, unpacked if it is gzipped. The limit holds before and after unpacking."""
    limit = most_megabytes * MEGABYTE
    try:
        with (
            Path(source).open("rb")
            if isinstance(source, str | os.PathLike)
            else nullcontext(source) as file
        ):
            if file.seekable():
                file.seek(0)
            content = file.read(limit + 1)
            size = file.seek(0, os.SEEK_END) if file.seekable() else len(content)
        if not isinstance(content, bytes):
            raise TypeError
        if content.startswith(b"\x1f\x8b") and len(content) <= limit:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise ValueError(
            "This gzip file is damaged or cut short. Pack or fetch it again."
        ) from None
    except OSError as error:
        raise ValueError(f"Cannot read {source}: {error.strerror}.") from None
    except (AttributeError, TypeError, UnicodeError):
        raise ValueError("Give the path of a file, or a file opened in binary mode.") from None
    if len(content) > limit:
        unpacks = " but unpacks to more than" if size <= limit else ", more than"
        raise ValueError(
            f"This file is {size / MEGABYTE:,.1f} MB{unpacks} the limit of {most_megabytes} MB."
        )
    if not content:
        raise ValueError("This file is empty.")
    return content
