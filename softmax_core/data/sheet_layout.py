"""Finds the separator and the header of delimited text, from its first rows."""

import csv
import io
import itertools
from collections import Counter

import numpy as np

from softmax_core.data.cells import folded, is_missing, is_number

SAMPLE_CHARACTERS, SAMPLE_ROWS = 300_000, 2000
SEPARATORS = "\t;|, "  # The earlier wins a tie: a comma may be a decimal mark.
NUMERIC_SHARE = 0.8  # of a column's filled cells, for the rest to count as slips

Sample = list[tuple[int, list[str]]]  # each non-empty row, after the line at which it starts


def best_split(text: str) -> tuple[str, Sample]:
    """The separator that cuts the most rows into the same number of cells."""
    whole, text = len(text) <= SAMPLE_CHARACTERS, text[:SAMPLE_CHARACTERS]

    def split(separator: str) -> Sample:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows, line = [], 0
        try:
            for row in itertools.islice(reader, SAMPLE_ROWS):
                if "".join(row).strip():
                    rows.append((line, row))
                line = reader.line_num
        except csv.Error:
            return []
        return rows if whole else rows[:-1]

    def evenness(separator: str) -> float:
        width = usual_width(rows := samples[separator])
        share = sum(len(row) == width for _, row in rows) / max(1, len(rows))
        return (share * (0.5 if separator == " " else 0.9 if separator == "," else 1)) * (width > 1)

    samples = {separator: split(separator) for separator in SEPARATORS}
    separator = max(SEPARATORS, key=evenness)
    if not evenness(separator) or len(samples[separator]) < 2:
        raise ValueError("Found no table: it needs at least two rows and two columns.")
    return separator, samples[separator]


def usual_width(sample: Sample) -> int:
    widths = Counter(len(row) for _, row in sample)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_header(sample: Sample, width: int) -> tuple[list[str] | None, int]:
    """The header, if there is one, and the index of the first row of data."""
    rows = [row + [""] * (width - len(row)) for _, row in sample[:200]]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    full = [
        i
        for i, count in enumerate(filled)
        if count >= max(2, np.median(filled) * 0.6) and len(sample[i][1]) >= width - 1
    ]
    if not full:
        raise ValueError("Found no table: it needs at least two rows and two columns.")
    columns = list(zip(*rows[min(len(rows) // 2, full[0] + 10) :], strict=False))
    numeric = [i for i, column in enumerate(columns) if _mostly_numbers(column)]

    def is_data(row: list[str]) -> bool:
        # A header's names do not come up again below it.
        recurs = [
            sum(folded(other[i]) == folded(row[i]) for other in rows) > 1
            for i in range(width)
            if i not in numeric and row[i].strip()
        ]
        if not numeric:
            return sum(recurs) > len(recurs) / 2
        numbers = [row[i].strip() for i in numeric if is_number(row[i])]
        words = [i for i in numeric if not is_number(row[i]) and not is_missing(row[i])]
        # Columns may be named by numbers: 0, 1, 2 and so on, or years.
        whole = [int(number) for number in numbers if number.isdecimal()]
        counting = (
            len(whole) == len(numbers) > 1
            and set(np.diff(whole)) == {1}
            and (len(whole) > 2 or bool(recurs))
        )
        is_numbered_header = counting and row is rows[full[0]] and not any(recurs)
        return len(words) <= len(numbers) / (1 if any(recurs) else 2) and not is_numbered_header

    first = next((i for i in full if is_data(rows[i])), full[0] + 1)
    if first >= len(sample):
        raise ValueError("This table has a header but no rows.")
    above = [i for i in full if i < first]
    if not above:
        return None, first
    header = max(reversed(above), key=lambda i: filled[i])
    return rows[header], header + 1


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    numbers = sum(count for cell, count in Counter(filled).items() if is_number(cell))
    return bool(filled) and numbers >= NUMERIC_SHARE * len(filled)
