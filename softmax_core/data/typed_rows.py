"""The rows of an xlsx workbook or an ARFF file, whose cells need no cutting apart."""

import io
import re
import zipfile
from html import unescape
from typing import IO, Any

from softmax_core.data.limits import MOST_WORKBOOK_CELLS, MOST_WORKBOOK_MEGABYTES, check_limit
from softmax_core.files import MEGABYTE

Cells = list[list[Any]]  # rows of equal length, with None for an empty cell

_USE_CSV = "Save it as CSV, which may be far larger."
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def workbook_rows(content: bytes) -> tuple[Cells, list[str]]:
    """The first sheet that holds a table or, failing that, the fullest; and a note on which."""
    parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
    megabytes = sum(part.file_size for part in parts) / MEGABYTE
    check_limit(megabytes, MOST_WORKBOOK_MEGABYTES, "MB when unpacked", _USE_CSV)
    try:
        sheets, size = _sheets(content)
    except Exception:  # openpyxl lets its parsers' many errors through
        raise ValueError(
            "This is not a readable xlsx workbook. Save it again, or as CSV."
        ) from None
    check_limit(size, MOST_WORKBOOK_CELLS, "cells or more", _USE_CSV)
    title = max(sheets, key=lambda title: (_is_table(sheets[title]), sum(_filled(sheets[title]))))
    return sheets[title], [f"Read the sheet “{title}”."] * (len(sheets) > 1)


def _filled(rows: Cells) -> list[int]:
    return [len(row) - row.count(None) for row in rows]


def _is_table(rows: Cells) -> bool:
    return sum(count > 1 for count in _filled(rows)) > 3


def _sheets(content: bytes) -> tuple[dict[str, Cells], int]:
    """Those after the first table are listed as empty. Reading stops at the limit on cells."""
    import openpyxl  # slow to import

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    sheets: dict[str, Cells] = {sheet.title: [] for sheet in visible or book.worksheets}
    size = 0
    for title, rows in sheets.items():
        sheet: Any = book[title]
        sheet.reset_dimensions()  # Some programs write them wrong.
        width = 1
        for row in sheet.iter_rows(values_only=True):
            rows.append(list(row))
            width = max(width, len(row))
            if size + width * len(rows) > MOST_WORKBOOK_CELLS:
                return {}, size + width * len(rows)
        size += width * len(rows)
        while rows and rows[-1].count(None) == len(rows[-1]):  # formatted, but never filled
            rows.pop()
        for cells in rows:
            cells += [None] * (width - len(cells))
        with sheet._get_source() as xml:  # Streaming, openpyxl does not report merged cells.
            _fill_merged(rows, _MERGED.findall(xml.read()))
        if _is_table(rows):
            break
    return sheets, size


def _fill_merged(rows: Cells, areas: list[bytes]) -> None:
    """A cell merged downwards holds for each of its rows. One merged across is a title."""
    from openpyxl.worksheet.cell_range import CellRange

    for area in (CellRange(name.decode()) for name in areas):
        merged = rows[area.min_row - 1 : area.max_row]
        if merged and area.min_col == area.max_col <= len(merged[0]):
            for row in merged:
                row[area.min_col - 1] = merged[0][area.min_col - 1]


def is_arff(content: bytes) -> bool:
    return bool(re.match(rb"(?i)(\xef\xbb\xbf)?(\s|%[^\n]*\n)*+@relation\s", content))


def arff_rows(text: IO[str]) -> tuple[Cells, list[str]]:
    """The rows, below their names; and the columns that are declared as categories."""
    from scipy.io import arff  # slow to import

    try:  # SciPy takes only ASCII, so other letters pass through it as HTML writes them.
        escaped = text.read().replace("&", "&amp;").encode("ascii", "xmlcharrefreplace")
        records, declared = arff.loadarff(io.StringIO(escaped.decode()))
    except Exception:  # SciPy, too, has many
        raise ValueError(
            "This ARFF file is damaged or sparse, or has strings. Save it from Weka as CSV."
        ) from None
    names = [unescape(name) for name in declared.names()]
    rows = [
        [unescape(cell.decode()) if isinstance(cell, bytes) else cell for cell in row]
        for row in records.tolist()
    ]
    kinds = zip(names, declared.types(), strict=True)
    return [names, *rows], [name for name, kind in kinds if kind == "nominal"]
