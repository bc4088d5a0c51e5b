"""A table file as numbered lines of cells, whatever its format. No cell is interpreted here."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import chardet
import numpy as np

from softmax_core.data.cells import Texts, guess_decimal, number_text, texts
from softmax_core.data.limits import MOST_ROWS, check_limit
from softmax_core.data.reading import ENCODINGS, SEPARATORS, Reading
from softmax_core.data.typed_rows import arff_rows, is_arff, workbook_rows
from softmax_core.files import MEGABYTE

Line = tuple[int, list[str]]  # its number, from 1, and its cells

ZIP = b"PK\x03\x04"
GUESSED_ENCODINGS = ("ascii", "utf-8-sig", *ENCODINGS[:6])  # With more, short files go wrong.
SAMPLE_LINES, SAMPLE_CELLS = 200, 100_000
LONGEST_LINE = 1_000_000


@dataclass(frozen=True)
class Lines:
    content: bytes
    reading: Reading  # with what the format has settled
    rows: list[list[str]] | None = None  # of a file whose cells need no cutting apart
    notes: tuple[str, ...] = ()

    @property
    def separators(self) -> tuple[str | None, ...]:
        """Those that are still possible."""
        is_open = self.rows is None and self.reading.separator is None
        return SEPARATORS if is_open else (self.reading.separator,)

    def split(self, separator: str | None) -> Iterator[Line]:
        if self.rows is not None:
            yield from enumerate(self.rows, 1)
            return
        text = _text(self.content, self.reading.encoding)
        # An empty line is added, which only an open quotation would swallow.
        lines = chain(iter(partial(text.readline, LONGEST_LINE), ""), ["\n"])
        reader = csv.reader(lines, delimiter=str(separator), skipinitialspace=True)
        number = 1
        try:
            with suppress(csv.Error):  # a cell without end
                row, following = next(reader), reader.line_num + 1
                for next_row in reader:
                    yield number, row
                    number, row, following = following, next_row, reader.line_num + 1
                if not row:
                    return
        except UnicodeError:
            raise ValueError(
                f"This file is not all in {self.reading.encoding}. Choose its encoding, "
                "or save it as UTF-8."
            ) from None
        raise OpenQuote(f"A quotation mark at or just after line {number:,} is never closed.")

    def sample(self, separator: str | None) -> list[Line]:
        """The first lines that are not empty."""
        sample, size = [], 0
        with suppress(OpenQuote):  # Another separator may close it.
            for number, row in self.split(separator):
                if any(row):
                    sample.append((number, row))
                    size += len(row)
                if len(sample) == SAMPLE_LINES or size > SAMPLE_CELLS:
                    break
        return sample


class OpenQuote(ValueError):
    pass


def open_lines(content: bytes, reading: Reading) -> Lines:
    if content.startswith(ZIP):
        return _typed(*workbook_rows(content), replace(reading, encoding=None))
    check_limit(max(content.count(b"\n"), content.count(b"\r")) - 1, MOST_ROWS, "rows")
    reading = replace(reading, encoding=reading.encoding or guess_encoding(content))
    if is_arff(content):
        rows, declared = arff_rows(_text(content, reading.encoding))
        categories = declared if reading.categories is None else reading.categories
        return _typed(rows, [], replace(reading, header=1, categories=categories))
    return Lines(content, reading)


def guess_encoding(content: bytes) -> str:
    evidence = content if b"\0" in content[:1000] else _foreign_words(content)  # UTF-16 has zeros.
    found = chardet.detect(evidence, include_encodings=GUESSED_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise ValueError("This is not a CSV, TSV, xlsx or ARFF file. Save the table as one.")
    return found["encoding"] if found["encoding"] in ENCODINGS else "utf-8"


def _foreign_words(content: bytes) -> bytes:
    """Each once: chardet expects prose, and one word in every row of a column misleads it."""
    if content.isascii() or not (first := re.search(rb"[\x80-\xff]", content)):
        return b"none"
    end = content.find(b"\n", first.start() + MEGABYTE)
    stretch = content[max(0, first.start() - 20) : end if end > 0 else None]
    return b" ".join(dict.fromkeys(re.findall(rb"[A-Za-z]{0,20}[\x80-\xff][@-\xff]*", stretch)))


def _text(content: bytes, encoding: str | None) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig" if encoding == "utf-8" else encoding)


def _typed(rows: list[list[Any]], notes: list[str], reading: Reading) -> Lines:
    """Only text can leave the decimal mark in doubt: a number is spelled so that it cannot."""
    words = texts(list({cell: 0 for row in rows for cell in row if isinstance(cell, str)}))
    decimal = reading.decimal or guess_decimal([words], None)

    def spelled(cell: Any) -> str:
        if isinstance(cell, float):
            return re.sub(r"^-?\d{1,3}\.\d{3}$", r"\g<0>0", number_text(cell))  # not as 1.125
        return "" if cell is None else str(cell).strip()

    reading = replace(reading, separator=None, decimal=decimal)
    return Lines(b"", reading, [[spelled(cell) for cell in row] for row in rows], tuple(notes))


def in_blocks(rows: Iterable[list[str]], width: int, size: int) -> Iterator[list[Texts]]:
    """The columns of `size` rows at a time. Arrow holds a cell in a tenth of Python's space."""
    cells: list[str] = []

    def columns() -> list[Texts]:
        block = texts(cells)
        cells.clear()
        return [block.take(np.arange(i, len(block), width)) for i in range(width)]

    for row in rows:
        cells += row
        if len(cells) >= size * width:
            yield columns()
    if cells:
        yield columns()
