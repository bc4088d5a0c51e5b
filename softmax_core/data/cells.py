"""What a table's cell means: a number, a name, or nothing."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

MISSING_MARKS = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>"})
# Signs of currency and per cent, and the spaces or apostrophes that group thousands.
_DECORATION = re.compile(r"[$€£¥%]|(?<=\d)[\s'’](?=\d{3}(?!\d))")
_NUMBER = {
    ".": re.compile(r"[+-]?((\d{1,3}(,\d{2,3})*,\d{3}|\d+)(\.\d*)?|\.\d+)([eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?((\d{1,3}(\.\d{3})+|\d+)(,\d*)?|,\d+)([eE][+-]?\d+)?"),
}


def folded(text: str) -> str:
    """What is left of a name without its letter case and stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def is_missing(cell: str) -> bool:
    return folded(cell) in MISSING_MARKS


def parse_number(cell: str, decimal: str) -> float | None:
    plain = _DECORATION.sub("", unicodedata.normalize("NFKC", cell)).replace("−", "-").strip()
    if plain.startswith("(") and plain.endswith(")"):  # an accountant's minus
        plain = f"-{plain[1:-1]}"
    plain = plain.removeprefix("'")  # a spreadsheet's "keep as text"
    if not _NUMBER[decimal].fullmatch(plain):
        return None
    return float(plain.replace("." if decimal == "," else ",", "").replace(",", "."))


def is_number(cell: str) -> bool:
    return any(parse_number(cell, decimal) is not None for decimal in ".,")


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """Whichever mark the numbers use. Only a file that gives no clue at all is refused."""
    votes: Counter[str] = Counter()
    either = None
    for cell in cells:
        with_point, with_comma = parse_number(cell, "."), parse_number(cell, ",")
        if (with_point is None) != (with_comma is None):
            votes["," if with_point is None else "."] += 1
        elif with_point != with_comma:
            if cell.lstrip("+- ").startswith("0"):  # No thousands start with a zero.
                votes["," if "," in cell else "."] += 1
            elif "," in cell or separator == ";":
                either = cell
    if not votes and either and separator != ",":
        raise ValueError(
            f"“{either.strip()}” could have a decimal mark or a thousands separator. "
            "Save the numbers without thousands separators, or as xlsx."
        )
    return "," if votes[","] > votes["."] else "."


def as_numbers(cells: pd.Series, decimal: str = ".") -> tuple[pd.Series, pd.Series]:
    """The cells as floats, NaN where there is no number; and which of those held something else."""
    if cells.dtype.kind in "iuf":
        numbers = cells.astype(float)
        return numbers.where(numbers.abs() < 1e100), numbers.abs() >= 1e100
    text = cells.fillna("").astype(str)
    values = text.unique()
    # The file's mark settles doubtful cells; one that only the other mark explains is not doubtful.
    usual, other = (
        text.map({v: parse_number(v, mark) for v in values}).astype(float)
        for mark in (decimal, ".,".replace(decimal, ""))
    )
    numbers = usual.fillna(other)
    numbers = numbers.where(numbers.abs() < 1e100)
    return numbers, numbers.isna() & ~text.isin([value for value in values if is_missing(value)])


def as_text(cells: pd.Series) -> pd.Series:
    """The cells as names, NaN where missing. Spellings that fold alike become the commonest one."""
    if cells.dtype.kind in "iuf":
        cells = cells.map(
            {n: np.format_float_positional(n, trim="-") for n in cells.dropna().unique()}
        )
    text = cells.fillna("").astype(str)
    counts = text.value_counts(sort=False)
    spellings: Counter[str] = Counter()
    for value, count in zip(counts.index, counts, strict=True):
        spellings[" ".join(value.split())] += count
    usual = {folded(spelling): spelling for spelling, _ in reversed(spellings.most_common())}
    return text.map(
        {value: None if is_missing(value) else usual[folded(value)] for value in counts.index}
    ).astype(object)
