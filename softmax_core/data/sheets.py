"""Reads the table in a CSV, TSV or xlsx file into named columns of numbers or of text."""

import contextlib
import csv
import io
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from softmax_core.data.cells import as_numbers, as_text, decimal_mark, folded
from softmax_core.data.sheet_layout import NUMERIC_SHARE, best_split, find_header, usual_width
from softmax_core.data.sheet_text import sheet_text

MOST_MEGABYTES = 200
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 1_000_000, 5_000, 60_000_000


@dataclass(frozen=True)
class Sheet:
    cells: pd.DataFrame  # each column holds either numbers or text
    has_header: bool
    notes: tuple[str, ...]


def parse_sheet(content: bytes, *, every_row: bool = False) -> Sheet:
    """`every_row` keeps rows with one value or only "NA", so that predictions line up."""
    text, notes = sheet_text(content)
    separator, sample = best_split(text)
    width = usual_width(sample)
    lines = text.count("\n")
    if lines > MOST_ROWS + 1 or width > MOST_COLUMNS or lines * width > MOST_CELLS:
        raise ValueError(
            f"This table is past the limits: {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns, "
            f"{MOST_CELLS:,} cells."
        )
    header, first = find_header(sample, width)
    if titles := first - (header is not None):
        notes.append(f"Skipped {counted(titles, 'title row')} above the table.")
    body = [row for _, row in sample[first:]]
    decimal = decimal_mark({cell for row in body for cell in row}, separator)
    width = max(width, len(header or []), *map(len, body[:1]))
    missing = [""] if every_row else ["", "NA", "?"]
    cells = _read_cells(text, sample[first][0], separator, width, body, decimal, missing)
    cells = _without_clutter(cells, header, notes, every_row)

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
    table = table[(cells if every_row else table).notna().any(axis=1)]
    return Sheet(table.reset_index(drop=True), header is not None, tuple(notes))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _read_cells(
    text: str,
    line: int,
    separator: str,
    width: int,
    sample: list[list[str]],
    decimal: str,
    missing: list[str],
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
                na_values=missing,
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
    cells: pd.DataFrame, header: list[str] | None, notes: list[str], keep_lone: bool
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
    clutter = (
        (filled.sum(axis=1) == 1) & (len(used) > 2 and not keep_lone) & (lead != "")
    ).to_numpy(copy=True)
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
