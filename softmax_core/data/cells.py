"""What a table's cell means: a number, a name, or nothing. Arrow reads whole columns at once."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from softmax_core.arrays import Floats

Texts = Any  # an Arrow array of strings

MISSING_MARKS = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>"})
LARGEST = 1e100  # Squares of larger numbers come near overflowing.
OTHER_MARK = {".": ",", ",": "."}
WITH_UNIT = r"^\s*(-?[0-9][0-9.,]*) ?([^\s0-9.,]{1,6})\s*$"  # as in 39.1 mm
_NUMBER = {
    ".": r"^-?(([1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d+)(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?$",
    ",": r"^-?(([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d*)?|,\d+)([eE][+-]?\d{1,3})?$",
}
_DECORATIONS = (
    (r"[$€£¥%]", ""),
    (r"^[\s'+]+|\s+$", ""),  # An apostrophe is a spreadsheet's "keep as text".
    *[(r"(\d)[\s'’](\d{3})\b", r"\1\2")] * 2,  # between thousands; twice, as matches overlap
    (r"^\((.*)\)$|^−(.*)$", r"-\1\2"),  # an accountant's minus, and a typesetter's
)


def texts(cells: Iterable[str]) -> Texts:
    return pa.array(cells, pa.string())


def joined(parts: list[Texts]) -> Texts:
    return pa.concat_arrays([texts([]), *parts])


def folded(text: str) -> str:
    """What is left of a name without its letter case and stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def is_missing(cell: str) -> bool:
    return folded(cell) in MISSING_MARKS


def number_text(number: float) -> str:
    return np.format_float_positional(number + 0.0, trim="-")


def parse_numbers(cells: Texts, decimal: str) -> Floats:
    """NaN where there is no number. `decimal` settles only cells such as 1,125, which have two
    meanings, so that no cell's value depends on another cell."""
    numbers = _written_with(cells, decimal)
    if (rest := np.isnan(numbers)).any():
        plain = _undecorated(cells.filter(rest))
        usual, other = _written_with(plain, decimal), _written_with(plain, OTHER_MARK[decimal])
        numbers[rest] = np.where(np.isnan(usual), other, usual)
    return numbers


def strip_units(cells: Texts) -> Texts:
    return pc.replace_substring_regex(cells, WITH_UNIT, r"\1")


def numbers_among(cells: Iterable[str]) -> set[str]:
    distinct = texts(list(set(cells)))
    return set(distinct.filter(~np.isnan(parse_numbers(distinct, "."))).to_pylist())


def guess_decimal(columns: Iterable[Texts], separator: str | None) -> str:
    """Whichever mark the numbers use. Only a file that gives no clue at all is refused."""
    marked = [
        cells.filter(pc.or_(*(pc.match_substring(cells, mark) for mark in ".,")))[:1000]
        for cells in columns
    ]
    cells = _undecorated(joined(marked))
    by_point, by_comma = (~np.isnan(_written_with(cells, mark)) for mark in ".,")
    if (by_point == by_comma).all() and separator not in (",", None):
        for cell in cells.filter(by_point).to_pylist():
            if "," in cell or separator == ";":
                raise ValueError(
                    f"“{cell}” could have a decimal mark or a thousands separator. "
                    "Choose the decimal mark."
                )
    return "," if by_comma.sum() > by_point.sum() else "."


def _written_with(cells: Texts, decimal: str) -> Floats:
    fits = pc.match_substring_regex(cells, _NUMBER[decimal])
    plain = pc.replace_substring(cells.filter(fits), OTHER_MARK[decimal], "")
    numbers = np.full(len(cells), np.nan)
    numbers[np.asarray(fits)] = pc.replace_substring(plain, ",", ".").cast(pa.float64())
    numbers[np.abs(numbers) >= LARGEST] = np.nan
    return numbers


def _undecorated(cells: Texts) -> Texts:
    cells = pc.utf8_normalize(cells, "NFKC")
    for pattern, replacement in _DECORATIONS:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells
