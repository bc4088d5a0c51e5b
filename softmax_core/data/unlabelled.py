"""The lines of a file as a model's inputs. A line is read on its own, by what the model knows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from softmax_core.arrays import Floats
from softmax_core.data.cells import OTHER_MARK, Texts, folded, is_missing, joined, parse_numbers
from softmax_core.data.columns import Column
from softmax_core.data.encoding import NumberColumn, TableEncoding
from softmax_core.data.formats import open_upload
from softmax_core.data.idx import parse_idx
from softmax_core.data.layout import Layout
from softmax_core.data.lines import Lines, in_blocks, open_lines
from softmax_core.data.matching import NOT_IMAGES, image_layout, in_known_words, table_layout
from softmax_core.data.pixels import PIXELS, as_images, pixel_columns
from softmax_core.data.reading import Reading
from softmax_core.data.wording import counted, lines_named, listed
from softmax_core.files import Source

if TYPE_CHECKING:
    from softmax_core.data.dataset import Inputs

BLOCK_VALUES = 1_000_000  # cells or features
MOST_BLOCK_ROWS = 20_000
USUAL_SPREAD = 6  # in standard deviations: how far from its training mean a number may well lie


@dataclass(frozen=True)
class Block:
    answerable: NDArray[np.bool_]  # for each line
    inputs: Inputs  # of the answerable lines
    others: dict[str, Texts]  # the columns that the model does not read


@dataclass
class Remarks:
    """What came up, under the words that will introduce it."""

    notes: list[str] = field(default_factory=list)
    lines: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    cells: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, words: str, cells: list[str]) -> None:
        if cells:
            self.cells[words] = list(dict.fromkeys(self.cells[words] + cells))[:20]

    def sentences(self) -> list[str]:
        return [
            *self.notes,
            *(
                f"No answer for {counted(len(numbers), kind)}: {lines_named(numbers)}."
                for kind, numbers in self.lines.items()
            ),
            *(f"{words}: {listed(cells)}." for words, cells in self.cells.items()),
        ]


def unlabelled_blocks(
    source: Source, encoding: TableEncoding | None, remarks: Remarks
) -> Iterator[Block]:
    """Rows of a table for `encoding`, or images if there is none."""
    upload = open_upload([source], wanted="test")
    remarks.notes += upload.notes
    if upload.kind == "table":
        lines = open_lines(upload.contents[0], Reading(decimal="."))
        remarks.notes += lines.notes
        return (
            _table_blocks(lines, encoding, remarks) if encoding else _image_blocks(lines, remarks)
        )
    if encoding:
        raise ValueError("This file holds images, and the model reads a table.")
    is_one_idx = upload.kind == "idx" and len(upload.contents) == 1
    if not is_one_idx or (images := parse_idx(upload.contents[0])).ndim != 3:
        raise ValueError(NOT_IMAGES)
    parts = np.array_split(images, 1 + images.size // BLOCK_VALUES)
    return (Block(np.ones(len(part), bool), part, {}) for part in parts)


def _cells(
    lines: Lines, layout: Layout, features: int, remarks: Remarks
) -> Iterator[tuple[NDArray[np.bool_], dict[str, Texts]]]:
    """Blocks of cells by column, after which of their lines are whole."""
    width, names = len(layout.titles), layout.names
    whole: list[bool] = []

    def rows() -> Iterator[list[str]]:
        for number, row in lines.split(layout.separator):
            if number >= layout.start:
                row = layout.fitted(row)
                if "\n" in "".join(row):
                    remarks.add(
                        "Quotation marks join several lines into one row", [f"line {number}"]
                    )
                fault = _fault(row, layout)
                whole.append(not fault)
                if fault:
                    remarks.lines[fault].append(number)
                yield (row + [""] * width)[:width] if fault else row

    size = min(MOST_BLOCK_ROWS, 1 + BLOCK_VALUES // max(width, features))
    for columns in in_blocks(rows(), width, size):
        yield np.array(whole), dict(zip(names, columns, strict=True))
        whole.clear()


def _fault(row: list[str], layout: Layout) -> str | None:
    if not any(map(str.strip, row)):
        return "empty line"
    if len(row) != len(layout.titles):
        return "short line" if len(row) < len(layout.titles) else "overlong line"
    return "repeated header" if row == layout.titles else None


def _table_blocks(lines: Lines, encoding: TableEncoding, remarks: Remarks) -> Iterator[Block]:
    import pandas as pd  # slow to import

    lines = in_known_words(lines, encoding)
    layout = table_layout(lines, encoding)
    if not layout.header:
        remarks.add("There is no header, so the columns count as", layout.names)
    spelled = {folded(name): name for name in layout.names}
    is_settled = layout.separator == ","  # Between commas, a point is always the decimal mark.
    trained = encoding.decimal or ("," if layout.separator == ";" else ".")
    for whole, cells in _cells(lines, layout, len(encoding.feature_names), remarks):
        table = {}
        for known in encoding.columns:
            name = known.name
            column = Column.of(name, cells.pop(spelled[folded(name)]).filter(whole), trained)
            if isinstance(known, NumberColumn):
                if column.words:
                    remarks.add(f"Units ignored in “{name}”", column.units)
                    column = column.without_units(trained)
                table[name] = _numbers(column, known, trained, is_settled, remarks)[column.codes]
                remarks.add(f"No number in “{name}”, so taken as missing", [*column.words])
                if np.isnan(table[name]).any():
                    remarks.add(
                        "Columns with missing numbers, which count as the training median", [name]
                    )
            else:
                table[name] = np.array(column.values.to_pylist(), object)[column.codes]
                unseen = column.values.filter(known.positions(column) < 0).to_pylist()
                unseen = [cell for cell in unseen if not is_missing(cell)]
                remarks.add(f"Unseen categories in “{name}”, which count for nothing", unseen)
        yield Block(whole, pd.DataFrame(table), cells)


def _numbers(
    column: Column, known: NumberColumn, decimal: str, is_settled: bool, remarks: Remarks
) -> Floats:
    """For each value. One such as 1,125 is read as in training, unless only its other meaning is
    anything like the numbers that the model was trained on."""
    usual, other = column.value_numbers, parse_numbers(column.values, OTHER_MARK[decimal])
    numbers, doubtful = usual.copy(), np.flatnonzero((usual != other) & ~np.isnan(usual))
    for i, cell in zip(doubtful, column.values.take(doubtful).to_pylist(), strict=True):
        usual_off, other_off = (abs(n[i] - known.mean) / known.scale for n in (usual, other))
        if is_settled and "." in cell:
            numbers[i] = min(usual[i], other[i], key=abs)
        elif other_off < USUAL_SPREAD < usual_off:
            numbers[i] = other[i]
            words = f"Read with another decimal mark than in training, to fit “{known.name}”"
            remarks.add(words, [cell])
        elif other_off < USUAL_SPREAD:
            words = f"Read with “{decimal}” as the decimal mark, though “{known.name}” fits either"
            remarks.add(words, [cell])
    return numbers


def _image_blocks(lines: Lines, remarks: Remarks) -> Iterator[Block]:
    layout = image_layout(lines)
    blocks = _cells(lines, layout, PIXELS, remarks)
    if not (first := next(blocks, None)):
        return
    columns = [Column.of(name, cells.filter(first[0]), ".") for name, cells in first[1].items()]
    if not (names := [column.name for column in pixel_columns(columns)]):
        raise ValueError(NOT_IMAGES)
    if not layout.header:
        remarks.add("There is no header. Not taken for pixels", sorted(first[1].keys() - {*names}))
    line = layout.start
    for whole, cells in chain([first], blocks):
        pixels = Column.of("", joined([cells.pop(name) for name in names]), ".")
        grey = np.fmin(pixels.value_numbers, parse_numbers(pixels.values, ","))  # 1,000 is 1.
        grey = grey[pixels.codes].reshape(PIXELS, -1).T
        fit = whole & ((grey >= 0) & (grey <= 255)).all(axis=1)
        if (faulty := np.flatnonzero(whole & ~fit)).size:
            remarks.lines["incomplete image"] += (line + faulty).tolist()
        line += len(whole)
        yield Block(fit, as_images(grey[fit], grey[fit].max(axis=1, keepdims=True) <= 1), cells)
