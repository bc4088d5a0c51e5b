"""Turns a CSV, TSV or xlsx file into delimited text."""

import csv
import io
import zipfile

import charset_normalizer

from softmax_core.files import MEGABYTE

MOST_WORKBOOK_MEGABYTES, MOST_WORKBOOK_CELLS = 50, 2_000_000


def sheet_text(content: bytes) -> tuple[str, list[str]]:
    """The text, with plain line ends, and any notes for the reader."""
    is_workbook = content.startswith(b"PK\x03\x04")
    text, notes = _workbook_as_csv(content) if is_workbook else (_decode(content), [])
    return text.replace("\r\n", "\n").replace("\r", "\n"), notes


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
                note = f"Read the sheet “{sheet.title}”."
                return text.getvalue(), [note] if len(book.worksheets) > 1 else []
    except Exception as error:  # openpyxl lets its parsers' many errors through
        if error is too_large:
            raise
        raise ValueError(
            "This is not a readable xlsx workbook. Save it again, or as CSV."
        ) from None
    raise ValueError("No sheet of this workbook holds a table.")
