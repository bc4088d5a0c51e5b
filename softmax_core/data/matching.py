"""Finds a model's columns in a file to predict. Nothing is guessed from the rows below."""

from dataclasses import replace

import numpy as np

from softmax_core.data.cells import folded, is_missing, numbers_among, parse_numbers, texts
from softmax_core.data.encoding import NumberColumn, TableEncoding, TextColumn
from softmax_core.data.layout import Layout, column_names, headed_layout, trimmed
from softmax_core.data.lines import Line, Lines
from softmax_core.data.pixels import PIXELS
from softmax_core.data.reading import ENCODINGS
from softmax_core.data.wording import counted

NOT_IMAGES = "This model reads images: 784 columns of grey values, or an IDX file."


def in_known_words(lines: Lines, encoding: TableEncoding) -> Lines:
    """A few rows are too few to tell older encodings apart, but the model's words can."""
    if lines.reading.encoding in (None, "utf-8", "utf-16"):
        return lines
    words = [column.name for column in encoding.columns]
    words += [word for c in encoding.columns if isinstance(c, TextColumn) for word in c.categories]

    def words_found(name: str | None) -> int:
        text = lines.content[:100_000].decode(str(name), "replace")
        return sum(word in text for word in words if not word.isascii())

    best = max((lines.reading.encoding, *ENCODINGS[2:]), key=words_found)
    return replace(lines, reading=replace(lines.reading, encoding=best))


def table_layout(lines: Lines, encoding: TableEncoding) -> Layout:
    """The header is the first line that names the model's columns."""
    samples = {separator: lines.sample(separator) for separator in lines.separators}
    needed = {folded(column.name): column.name for column in encoding.columns}
    tried = [
        (separator, number, row) for separator, sample in samples.items() for number, row in sample
    ]
    if not tried:
        raise ValueError("This file has no rows.")
    named = [len(needed.keys() & map(folded, row)) for _, _, row in tried]
    if not any(named):
        return _headless(samples, encoding)
    separator, number, row = tried[named.index(max(named))]
    layout = Layout(separator, number, number + 1, row)
    present = set(map(folded, layout.names))
    if absent := [name for key, name in needed.items() if key not in present]:
        raise _missing(absent[0])
    return layout


def _missing(name: str) -> ValueError:
    return ValueError(f"The model needs a column “{name}”, and there is none.")


def _headless(samples: dict[str | None, list[Line]], encoding: TableEncoding) -> Layout:
    """Without a header, a file must start with a line of just the model's columns, in order."""
    names = [column.name for column in encoding.columns]
    # If those were the first columns of a file without a header, more may follow.
    are_first = names == column_names([""] * len(names))
    for separator, sample in samples.items():
        for number, row in [line for line in sample if len(line[1]) >= len(names)][:1]:
            extras = trimmed(row[len(names) :])
            if _is_data(row, encoding) and (are_first or not extras):
                return Layout(separator, 0, number, [*names, *[""] * len(extras)])
    widest = max((sample[0][1] for sample in samples.values() if sample), key=len)
    if len(widest) == len(names) or not numbers_among(widest):
        raise _missing(names[0])
    raise ValueError(
        f"This file has no header and {counted(len(widest), 'column')}, and the model reads "
        f"{len(names):,}. Remove the label and any column that was left out of training."
    )


def _is_data(row: list[str], encoding: TableEncoding) -> bool:
    numbers = numbers_among(row)
    numeric, known = [], []
    for cell, column in zip(row, encoding.columns, strict=False):
        if isinstance(column, NumberColumn):
            numeric.append(cell in numbers or is_missing(cell))
        else:
            known.append(folded(cell) in map(folded, column.categories))
    return all(numeric) if numeric else any(known)


def image_layout(lines: Lines) -> Layout:
    """The first line with a cell for each pixel is the header, unless it holds grey values."""
    for separator in lines.separators:
        sample = lines.sample(separator)
        for number, row in sample:
            if len(trimmed(row)) >= PIXELS:
                if np.mean(parse_numbers(texts(row), ".") <= 255) < 0.5:
                    return headed_layout(sample, separator, number)
                return Layout(separator, 0, number, [""] * len(trimmed(row)))
    raise ValueError(NOT_IMAGES)
