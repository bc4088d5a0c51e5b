"""Finds the table in a CSV, TSV or xlsx file: its separator, header and columns' types."""

import contextlib
import csv
import io
import itertools
import warnings
import zipfile
from collections import Counter
from dataclasses import dataclass

import charset_normalizer
import numpy as np
import pandas as pd

from softmax_core.data.cells import (
    as_numbers,
    as_text,
    decimal_mark,
    folded,
    is_missing,
    is_number,
)
from softmax_core.data.files import MEGABYTE

MOST_MEGABYTES, MOST_WORKBOOK_MEGABYTES = 200, 50
MOST_ROWS, MOST_COLUMNS, MOST_CELLS, MOST_WORKBOOK_CELLS = 1_000_000, 5_000, 60_000_000, 2_000_000
SAMPLE_CHARACTERS, SAMPLE_ROWS = 300_000, 2000
SEPARATORS = "\t;|, "  # The earlier wins a tie: a comma may be a decimal mark.
NUMERIC_SHARE = 0.8  # of a column's filled cells, for the rest to count as slips


@dataclass(frozen=True)
class Sheet:
    cells: pd.DataFrame  # each column holds either numbers or text
    has_header: bool
    notes: tuple[str, ...]


def parse_sheet(content: bytes) -> Sheet:
    text, notes = (
        _workbook_as_csv(content) if content.startswith(b"PK\x03\x04") else (_decode(content), [])
    )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    separator, sample = _best_split(text[:SAMPLE_CHARACTERS], whole=len(text) <= SAMPLE_CHARACTERS)
    width = _usual_width(sample)
    lines = text.count("\n")
    if lines > MOST_ROWS + 1 or width > MOST_COLUMNS or lines * width > MOST_CELLS:
        raise ValueError(
            f"This table is past the limits: {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns, "
            f"{MOST_CELLS:,} cells."
        )
    header, first = _find_header(sample, width)
    if titles := first - (header is not None):
        notes.append(f"Skipped {counted(titles, 'title row')} above the table.")
    body = [row for _, row in sample[first:]]
    decimal = decimal_mark({cell for row in body for cell in row}, separator)
    width = max(width, len(header or []), *map(len, body[:1]))
    cells = _read_cells(text, sample[first][0], separator, width, body, decimal)
    cells = _without_clutter(cells, header, notes)

    names = _column_names(header or [], width)
    columns = {names[i]: _typed(cells[i], names[i], decimal, notes) for i in range(width)}
    empty = [
        name
        for i, name in enumerate(names)
        if not (header and "".join(header[i : i + 1]).strip()) and columns[name].isna().all()
    ]
    table = pd.DataFrame({name: column for name, column in columns.items() if name not in empty})
    if header is None:
        table.columns = pd.Index(_column_names([], table.shape[1]))
    return Sheet(table.dropna(how="all").reset_index(drop=True), header is not None, tuple(notes))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _decode(content: bytes) -> str:
    match = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise ValueError("This is not a CSV, TSV or xlsx file. Save the table as one of those.")
    return text.removeprefix("\ufeff")


def _workbook_as_csv(content: bytes) -> tuple[str, list[str]]:
    """The first sheet that holds a table."""
    import openpyxl  # slow to import

    too_large = ValueError(
        f"This workbook is past the limits ({MOST_WORKBOOK_MEGABYTES} MB unpacked, "
        f"{MOST_WORKBOOK_CELLS:,} cells). Save it as CSV, which may be far larger."
    )
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > MOST_WORKBOOK_MEGABYTES * MEGABYTE:
            raise too_large
        book, seen = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True), 0
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs write them wrong.
            rows = []
            for row in sheet.iter_rows(values_only=True):
                if (seen := seen + len(row) + 1) > MOST_WORKBOOK_CELLS:
                    raise too_large
                rows.append(row)
            if (
                sheet.sheet_state == "visible"
                and sum(sum(c is not None for c in row) > 1 for row in rows) > 3
            ):
                text, width = io.StringIO(), max(map(len, rows))
                if width * len(rows) > MOST_WORKBOOK_CELLS:
                    raise too_large
                csv.writer(text).writerows([*row, *[None] * (width - len(row))] for row in rows)
                return text.getvalue(), [f"Read the sheet “{sheet.title}”."] * (
                    len(book.worksheets) > 1
                )
    except Exception as error:  # openpyxl lets its parsers' many errors through
        if error is too_large:
            raise
        raise ValueError(
            "This is not a readable xlsx workbook. Save it again, or as CSV."
        ) from None
    raise ValueError("No sheet of this workbook holds a table.")


Sample = list[tuple[int, list[str]]]  # each non-empty row, after the line at which it starts


def _best_split(text: str, whole: bool) -> tuple[str, Sample]:
    """The separator that cuts the most rows into the same number of cells."""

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
        width = _usual_width(rows := samples[separator])
        share = sum(len(row) == width for _, row in rows) / max(1, len(rows))
        return (share * (0.5 if separator == " " else 0.9 if separator == "," else 1)) * (width > 1)

    samples = {separator: split(separator) for separator in SEPARATORS}
    separator = max(SEPARATORS, key=evenness)
    if not evenness(separator) or len(samples[separator]) < 2:
        raise ValueError("Found no table: it needs at least two rows and two columns.")
    return separator, samples[separator]


def _usual_width(sample: Sample) -> int:
    widths = Counter(len(row) for _, row in sample)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _find_header(sample: Sample, width: int) -> tuple[list[str] | None, int]:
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


def _read_cells(
    text: str, line: int, separator: str, width: int, sample: list[list[str]], decimal: str
) -> pd.DataFrame:
    """Pandas reads plain numbers itself, for speed; all else stays text until `_typed`."""
    marked = (
        {i for row in sample for i, cell in enumerate(row) if "." in cell}
        if decimal == ","
        else set()
    )
    body = text.split("\n", line)[line]
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            cells = pd.read_csv(
                io.BytesIO(body.encode()),
                sep=separator,
                names=range(width + 1),  # One spare, since some rows end with a separator.
                dtype=dict.fromkeys(marked, str),
                skipinitialspace=True,
                keep_default_na=False,
                na_values=["", "NA", "?"],
            )
    except pd.errors.ParserError:
        cells = None
    if cells is not None and cells[width].isna().all() and isinstance(cells.index, pd.RangeIndex):
        return cells.drop(columns=width)
    reader = csv.reader(io.StringIO(body), delimiter=separator, skipinitialspace=True)
    with contextlib.suppress(csv.Error):
        for row in reader:
            if len(row) > width + 1 or "".join(row[width:]).strip():
                raise ValueError(
                    f"Line {line + reader.line_num:,} has {len(row)} cells, where the table has "
                    f"{width}. Put quotes around any cell that holds the separator."
                )
    raise ValueError("A quotation mark in this file is never closed.")


def _without_clutter(
    cells: pd.DataFrame, header: list[str] | None, notes: list[str]
) -> pd.DataFrame:
    """Drops repeated headers, totals, and remarks that stand alone on their row."""
    filled = cells.notna().to_numpy()
    if not filled.any():
        return cells
    used = np.flatnonzero(filled.any(axis=0))
    lead = cells[used[0]]
    if lead.dtype.kind in "iuf":
        return cells
    lead = lead.fillna("").astype(str).str.strip().str.casefold()
    clutter = ((filled.sum(axis=1) == 1) & (len(used) > 2) & (lead != "")).to_numpy(copy=True)
    is_total = lead.str.fullmatch(r"(grand )?(total|totals|sum):?").to_numpy()
    clutter |= is_total & (is_total.sum() == 1) & (np.arange(len(lead)) >= len(lead) - 5)
    if header:
        clutter |= (lead == folded(header[used[0]])) & (
            cells[used[-1]].astype(str).str.strip() == "".join(header[used[-1] :][:1]).strip()
        )
    if clutter.any():
        notes.append(
            f"Skipped {counted(int(clutter.sum()), 'row')} of totals, remarks or repeated headers."
        )
    return cells.iloc[np.flatnonzero(~clutter)]


def _column_names(header: list[str], width: int) -> list[str]:
    names: dict[str, str] = {}
    for i, cell in enumerate([*header, *[""] * width][:width]):
        name = " ".join(cell.split()) or f"column {i + 1}"
        while folded(name) in names:
            name += f" ({i + 1})"
        names[folded(name)] = name
    return list(names.values())


def _typed(cells: pd.Series, name: str, decimal: str, notes: list[str]) -> pd.Series:
    if cells.dtype.kind in "iu":
        return cells
    numbers, unreadable = as_numbers(cells, decimal)
    if numbers.count() < NUMERIC_SHARE * (numbers.count() + unreadable.sum()):
        return as_text(cells)
    if unreadable.any():
        slips = cells[unreadable].astype(str)
        # A few numbers and one recurring word, as in 1, 2, 3, "more", are all names.
        if numbers.nunique() <= 10 and len(slips) > 2 and slips.str.contains(r"\w").all():
            return as_text(cells)
        notes.append(
            f"In “{name}”, treated {counted(len(slips), 'cell')} with no number, "
            f"such as “{slips.iloc[0]}”, as missing."
        )
    return numbers
