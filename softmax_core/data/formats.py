"""What a visitor's files hold: one table, IDX images, or folders of pictures."""

import hashlib
import io
import os
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal

from softmax_core.data.idx import is_idx
from softmax_core.data.limits import MOST_MEGABYTES, check_limit
from softmax_core.data.lines import ZIP, guess_encoding
from softmax_core.data.wording import listed
from softmax_core.files import MEGABYTE, Source, read_bytes

TABLE_NAME = re.compile(r"(?i).*\.(csv|tsv|tab|txt|dat|data|xlsx|arff)(\.gz)?")
IDX_NAME = re.compile(r"(?i).*(ubyte|\.idx)(\.gz)?")
PICTURE_NAME = re.compile(r"(?i).*\.(png|jpe?g|webp)")
DAMAGED_ZIP = "This is not a readable xlsx workbook or zip file. Save or fetch it again."

_AS_CSV, _UNPACK = "Save the table as CSV or xlsx.", "Unpack it, or pack it as a zip."
# How other formats begin, what they are called, and what to do with them.
OTHER_FORMATS = (
    (rb"\xd0\xcf\x11\xe0", "an old Excel file (xls), or one with a password", _AS_CSV),
    (rb"PAR1[\0\x15]", "a Parquet file", _AS_CSV),
    (rb"ARROW1", "a Feather file", _AS_CSV),
    (rb"%PDF", "a PDF", _AS_CSV),
    (rb"SQLite format", "an SQLite database", _AS_CSV),
    (rb"\x93NUMPY", "a NumPy file", _AS_CSV),
    (rb"\x89HDF", "an HDF5 file", _AS_CSV),
    (rb"MATLAB \d", "a MATLAB file", _AS_CSV),
    (rb"\$FL[23]", "an SPSS file", _AS_CSV),
    (rb"<stata_dta>", "a Stata file", _AS_CSV),
    (rb"(RDX\d\n)?X\n\0", "an R data file", _AS_CSV),
    (rb"\x80[\x02-\x05]", "a Python pickle", _AS_CSV),
    (rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")', "JSON", _AS_CSV),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)", "HTML or XML", _AS_CSV),
    (rb"\S+( \d+:\S+){2}", "a LIBSVM file", _AS_CSV),
    (rb"Rar!", "a RAR archive", _UNPACK),
    (rb"7z\xbc\xaf", "a 7z archive", _UNPACK),
    (rb"BZh\d1AY", "a bzip2 file", _UNPACK),
    (rb"\xfd7zXZ", "an xz file", _UNPACK),
    (rb"(?s).{257}ustar", "a tar archive", _UNPACK),
    (rb"\x89PNG|\xff\xd8\xff|RIFF|GIF8", "a picture", "Zip a folder of pictures for each class."),
)
# Formats that are zips, by the name of a part.
OTHER_ZIPS = (
    (r"content\.xml", "an OpenDocument file (ods)", _AS_CSV),
    (r"word/document\.xml", "a Word document", _AS_CSV),
    (r"Index/.*\.iwa", "a Numbers file", _AS_CSV),
    (r"xl/workbook\.bin", "a binary Excel file (xlsb)", _AS_CSV),
    (r"[^/]*\.npy", "a NumPy archive (npz)", "If it is a model, open it under Predict."),
)


@dataclass(frozen=True, eq=False)
class Upload:
    kind: Literal["table", "idx", "pictures"]
    contents: tuple[bytes, ...]  # the table, the IDX files, or the zip of pictures
    notes: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        digests = sorted(hashlib.sha256(content).digest() for content in self.contents)
        return hashlib.sha256(b"".join(digests)).hexdigest()

    @property
    def fingerprint(self) -> str:
        """Names files in a link by their content, and says nothing of whose they are."""
        return f"file-{self.digest[:12]}"


def open_upload(sources: Sequence[Source], wanted: str = "train") -> Upload:
    """Of several tables, such as Kaggle's, the one whose name holds `wanted`."""
    if not isinstance(sources, list | tuple) or not sources:
        raise ValueError('Give a list of files, such as ["train.csv"].')
    files = [(_name(source), read_bytes(source, MOST_MEGABYTES)) for source in sources]
    if len(files) > 1 and any(is_idx(content) for _, content in files):
        return Upload("idx", tuple(content for _, content in files))
    name = _chosen([name for name, _ in files], wanted)
    content, notes = dict(files)[name], (f"Read “{name}”.",) * (len(files) > 1)
    if not content.startswith(ZIP):
        return _one_file(content, notes)
    archive, parts = open_zip(content)
    for pattern, kind, advice in OTHER_ZIPS:
        if any(re.fullmatch(pattern, name) for name in parts):
            raise ValueError(f"This is {kind}. {advice}")
    if any(name.startswith("xl/") and name.endswith(".xml") for name in parts):
        return Upload("table", (content,), notes)

    def unpacked(names: list[str]) -> list[bytes]:
        size = sum(parts[name].file_size for name in names) / MEGABYTE
        check_limit(size, MOST_MEGABYTES, "MB when unpacked")
        return [read_bytes(io.BytesIO(read_part(archive, parts[n])), MOST_MEGABYTES) for n in names]

    tables = [n for n in parts if TABLE_NAME.fullmatch(n) and "readme" not in n.lower()]
    if len({PurePosixPath(n).parent for n in parts if PICTURE_NAME.fullmatch(n)}) > 1:
        return Upload("pictures", (content,))
    if not tables and (names := [name for name in parts if IDX_NAME.fullmatch(name)]):
        return Upload("idx", tuple(dict.fromkeys(unpacked(names))))  # Kaggle packs each twice.
    if not tables:
        raise ValueError("This zip holds no table, and no two folders of pictures, one per class.")
    name = _chosen(tables, wanted)
    return _one_file(unpacked([name])[0], (f"Read “{name}” from the zip.",))


def _name(source: Source) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "a file")
    return str(name).replace("\\", "/").rsplit("/", 1)[-1]


def _chosen(names: list[str], wanted: str) -> str:
    fitting = names if len(names) == 1 else [n for n in names if wanted in _name(n).lower()]
    if len(fitting) != 1:
        raise ValueError(f"There are several tables: {listed(names)}. Give just one of them.")
    return fitting[0]


def _one_file(content: bytes, notes: tuple[str, ...]) -> Upload:
    for pattern, kind, advice in OTHER_FORMATS:
        if re.match(pattern, content[:1000]):
            raise ValueError(f"This is {kind}. {advice}")
    if content.startswith(ZIP):
        open_zip(content)
    return Upload("idx" if is_idx(content) else "table", (content,), notes)


def open_zip(content: bytes) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]:
    """The zip, and its files by name, without those that a system hides in it."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        # Windows and macOS write names in their own encoding, without saying which.
        names = [i.filename.encode("cp437") for i in archive.infolist() if not i.flag_bits & 0x800]
        encoding = guess_encoding(b"\n".join(names))
        archive = zipfile.ZipFile(io.BytesIO(content), metadata_encoding=encoding)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise ValueError(DAMAGED_ZIP) from None
    parts = {part.filename.replace("\\", "/"): part for part in archive.infolist()}
    hidden = re.compile(r"^__MACOSX/|(^|/)\.[^/]|/$")
    return archive, {name: parts[name] for name in sorted(parts) if not hidden.search(name)}


def read_part(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(part) as file:
            return file.read(part.file_size + 1)
    except Exception:  # a password, a rare method of packing, or damage
        raise ValueError(f"Cannot unpack “{part.filename}”. Unpack the zip yourself.") from None
