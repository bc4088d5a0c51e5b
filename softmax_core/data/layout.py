"""Where a table stands in its file: its separator, its header and its width."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from softmax_core.data.cells import folded, is_missing, numbers_among
from softmax_core.data.columns import NUMERIC_SHARE, PLACEHOLDER
from softmax_core.data.labels import LABEL_NAMES
from softmax_core.data.limits import MOST_COLUMNS, check_limit
from softmax_core.data.lines import Line, Lines

NO_TABLE = "Found no table: it needs at least two rows and two columns."
TRIMMING = re.compile(r"\s*([-=:]{3,}|[(\[]\D*[)\]])\s*")  # a ruled line, or a unit in brackets
ORANGE_FLAGS = {"", "class", "meta", "ignore", "weight"}


@dataclass(frozen=True)
class Layout:
    separator: str | None
    header: int  # its line, or 0 for none
    start: int  # the first line below the header or the titles
    titles: list[str]  # the header's cell for each column, blank where it has none
    row_name: str | None = None  # the pattern of a first cell that rows may or may not have

    @property
    def names(self) -> list[str]:
        return column_names(self.titles)

    def fitted(self, row: list[str]) -> list[str]:
        """The row at the right length, if only padding makes it longer or shorter."""
        width = len(self.titles)
        if self.row_name and not (
            len(trimmed(row)) == width and re.fullmatch(self.row_name, row[0])
        ):
            row = ["", *row]
        if len(row) == width:
            return row
        if len(row) > width and not any(row[width:]):
            return row[:width]
        if self.header and len(row) < width and not any(self.titles[len(row) :]):
            return row + [""] * (width - len(row))
        if self.separator == "\t" and len(row) > width == len(row) - row.count(""):
            return [cell for cell in row if cell]  # Extra tabs lined the columns up.
        return row


def column_names(titles: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for i, cell in enumerate(titles):
        name = " ".join(cell.split()) or f"column {i + 1}"
        while folded(name) in names:
            name += f" ({i + 1})"
        names[folded(name)] = name
    return list(names.values())


def trimmed(row: list[str]) -> list[str]:
    return row[: max((i + 1 for i, cell in enumerate(row) if cell.strip()), default=0)]


def is_trimming(row: list[str]) -> bool:
    """Whether the line only underlines a header, or gives its units."""
    return all(map(TRIMMING.fullmatch, filter(None, row)))


def guess_separator(lines: Lines) -> str | None:
    """The one that cuts rows most evenly, and leaves the most numbers whole."""

    def merit(separator: str | None) -> tuple[float, int]:
        rows = [row for _, row in lines.sample(separator)]
        lengths = _lengths(rows, separator)
        if (width := _commonest(lengths)) < 2:
            return 0, 0
        evenness = lengths.count(width) / (len(rows) - lengths.index(width))  # below any titles
        cells = [cell for row in rows[len(rows) // 2 :] for cell in row if cell]
        numbers = numbers_among(cells)
        share = sum(cell in numbers for cell in cells) / len(cells)
        return evenness * (1 + share) / (2 if separator == " " else 1), width

    return max(lines.separators, key=merit)


def find_layout(lines: Lines, separator: str | None, header: int | None) -> Layout:
    """`header` is guessed if it is None."""
    sample = lines.sample(separator)
    below = [row for number, row in sample if number > (header or 0)]
    width = _commonest(_lengths(below, separator))
    check_limit(width, MOST_COLUMNS, "columns")
    if width < 2:
        raise ValueError(NO_TABLE)
    if header is None and {"", "class"} <= {*dict(sample).get(3, [])} <= ORANGE_FLAGS:
        raise ValueError("This file has Orange's three header lines. Delete the second and third.")
    full = _full_lines(sample, width)
    header = _guess_header(full, width) if header is None else header
    if not header:
        return Layout(separator, 0, full[0][0], [""] * _used_width(below, width))
    return headed_layout(sample, separator, header)


def headed_layout(sample: list[Line], separator: str | None, header: int) -> Layout:
    titles = trimmed(dict(sample).get(header, []))
    if not titles:
        raise ValueError(f"Line {header:,} is empty or too far down to be the header.")
    rows = [row for number, row in sample if number > header]
    width = _used_width(rows, _commonest(_lengths(rows, separator)))
    if separator == "\t" and len(titles) > width == len(titles) - titles.count(""):
        titles = [title for title in titles if title]
    # R writes no title above its row names.
    if width == len(dict(sample)[header]) + 1 and len({row[0] for row in rows}) == len(rows):
        titles = ["", *titles]
    return Layout(separator, header, header + 1, titles + [""] * (width - len(titles)))


def _commonest(lengths: list[int]) -> int:
    counts = Counter(lengths)
    return max(counts, key=lambda length: (counts[length], length), default=0)


def _lengths(rows: list[list[str]], separator: str | None) -> list[int]:
    """Of each row; or of its filled cells, where those are more even: tabs also line text up."""
    whole, filled = [len(row) for row in rows], [len(row) - row.count("") for row in rows]
    is_aligned = filled.count(_commonest(filled)) > whole.count(_commonest(whole))
    return filled if separator in ("\t", " ") and is_aligned else whole


def _used_width(rows: list[list[str]], width: int) -> int:
    """Without the empty columns that separators at the ends of lines make."""
    return max((len(trimmed(row)) for row in rows if len(row) == width), default=width)


def _full_lines(sample: list[Line], width: int) -> list[Line]:
    """Those with too many cells to be titles, padded to the width."""
    filled = [len(row) - row.count("") for _, row in sample]
    least = max(2, 0.6 * float(np.median(filled)))
    full = [
        (number, row + [""] * (width - len(row)))
        for (number, row), count in zip(sample, filled, strict=True)
        if count >= least and len(row) >= width - 1 and not is_trimming(row)
    ]
    if len(full) < 2:
        raise ValueError(NO_TABLE)
    return full


def _guess_header(full: list[Line], width: int) -> int:
    """The fullest line above the first that looks like the data below it, or 0."""
    rows = [row for _, row in full]
    numbers = numbers_among(chain.from_iterable(rows))
    words = {
        cell
        for cell in set(chain.from_iterable(rows)) - numbers
        if not is_missing(cell) and not PLACEHOLDER.fullmatch(cell)
    }

    def is_numeric(i: int) -> bool:
        cells = [row[i] for row in rows[min(len(rows) // 2, 10) :]]
        count = sum(cell in numbers for cell in cells)
        return count > 0 and count >= NUMERIC_SHARE * (count + len(words.intersection(cells)))

    numeric = [i for i in range(width) if is_numeric(i)]
    seen = {i: Counter(folded(row[i]) for row in rows) for i in {*range(width)} - {*numeric}}

    def is_data(row: list[str]) -> bool:
        # Data has numbers where the rows below have them, and names that come up again.
        copies = rows.count(row) if numeric and words.issuperset(filter(None, row)) else 1
        recurs = [seen[i][folded(row[i])] > copies for i in seen if row[i]]
        if not numeric:
            return sum(recurs) > len(recurs) / 2
        right = [row[i].strip() for i in numeric if row[i] in numbers]
        wrong = sum(row[i] in words for i in numeric)
        if any(recurs):
            return wrong <= len(right) + sum(recurs) * (row is not rows[0])
        # Columns may be named by numbers: 0, 1, 2 and so on, or years.
        counts = len(right) > (1 if recurs else 2) and all(
            a.isdecimal() and b.isdecimal() and int(b) == int(a) + 1 for a, b in pairwise(right)
        )
        names_label = any(folded(cell) in LABEL_NAMES[:-1] for cell in row)
        return wrong <= len(right) / 2 and not (names_label or (counts and row is rows[0]))

    first = next((i for i, row in enumerate(rows) if is_data(row)), 1)
    above = [(len(row) - row.count(""), number) for number, row in full[:first]]
    return max(above, default=(0, 0))[1]
