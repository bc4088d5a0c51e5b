"""Finds a model's columns in a file to predict. Nothing is guessed from the rows below."""

import re
from dataclasses import replace

import numpy as np

from softmax_core.data.cells import folded, is_missing, numbers_among, parse_numbers, texts
from softmax_core.data.encoding import NumberColumn, TableEncoding, TextColumn
from softmax_core.data.layout import Layout, headed_layout, trimmed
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
    present, titles = set(map(folded, layout.names)), [*map(folded, row)]
    for key, name in needed.items():
        if key not in present:
            raise _missing(name)
        if titles.count(key) > 1 and not any(other.startswith(f"{key} (") for other in needed):
            raise ValueError(f"There are several columns “{name}”. Remove or rename the others.")
    # R writes no title above its row names. It quotes the header, or else numbers the rows.
    is_quoted = lines.content.startswith(b'"')
    if separator == " " or (separator == "\t" and is_quoted):
        return replace(layout, titles=["", *row], row_name=".*" if is_quoted else r"\d+")
    return layout


def _missing(name: str) -> ValueError:
    return ValueError(f"The model needs a column “{name}”, and there is none.")


def _headless(samples: dict[str | None, list[Line]], encoding: TableEncoding) -> Layout:
    """A file without a header holds just the model's columns, in order. If the training file had
    none either, they may also stand where they stood in that."""
    names = [column.name for column in encoding.columns]
    places = [int(name[7:]) - 1 for name in names if re.fullmatch(r"column [1-9]\d*", name)]
    for separator, sample in samples.items():
        for row in [row for _, row in sample if len(row) >= len(names)][:1]:
            width = max(len(names), len(trimmed(row)))
            if width == len(names) and _is_data(row, encoding):
                return Layout(separator, 0, 1, names)
            is_as_trained = len(places) == len(names) and max(places) < width
            if is_as_trained and _is_data([row[place] for place in places], encoding):
                return Layout(separator, 0, 1, [""] * width)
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
                return Layout(separator, 0, 1, [""] * len(trimmed(row)))
    raise ValueError(NOT_IMAGES)
