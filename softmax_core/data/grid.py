"""The named columns of a table file, without its titles, remarks and totals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from softmax_core.data.cells import Texts, folded, guess_decimal, joined
from softmax_core.data.columns import FEW_NUMBERS, Column
from softmax_core.data.layout import (
    NO_TABLE,
    Layout,
    column_names,
    find_layout,
    guess_separator,
    is_trimming,
)
from softmax_core.data.limits import MOST_CATEGORIES, MOST_CELLS, check_limit
from softmax_core.data.lines import Lines, in_blocks
from softmax_core.data.reading import Reading
from softmax_core.data.wording import counted, lines_named, listed

BLOCK_CELLS = 1_000_000
TOTAL = re.compile(r"(grand )?(total|totals|sum|mean|average|合计|总计|平均值?):?")


@dataclass(frozen=True)
class Grid:
    columns: list[Column]
    reading: Reading  # with all but the columns' roles settled
    notes: tuple[str, ...]

    @property
    def is_text(self) -> dict[str, bool]:
        return {column.name: column.is_text for column in self.columns}

    def column(self, name: str) -> Column:
        if column := self._by_name.get(folded(str(name))):
            return column
        raise ValueError(f"There is no column “{name}”. The columns are {listed([*self.is_text])}.")

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {folded(column.name): column for column in self.columns}


def read_grid(lines: Lines) -> Grid:
    reading, notes = lines.reading, list(lines.notes)
    layout = find_layout(lines, guess_separator(lines), reading.header)
    width = len(layout.titles)
    check_limit(lines.content.count(b"\n") * width, MOST_CELLS, "cells")
    blocks = list(in_blocks(_rows(lines, layout, notes), width, BLOCK_CELLS // width))
    if not blocks:
        raise ValueError("This table has a header but no rows.")
    cells = [joined([block.pop() for block in blocks]) for _ in range(width)][::-1]
    used = [i for i in range(width) if layout.titles[i] or any(cells[i].unique()[:2].to_pylist())]
    if len(used) < 2:
        raise ValueError(NO_TABLE)
    while (total := _closing_total(cells[used[0]])) is not None:
        notes.append(f"Skipped a closing row of totals, “{cells[used[0]][total]}”.")
        cells = [joined([column[:total], column[total + 1 :]]) for column in cells]

    decimal = reading.decimal or guess_decimal(cells, layout.separator)
    names = layout.names
    names = [names[i] for i in used] if layout.header else column_names([""] * len(used))
    columns = [
        _measured(
            Column.of(name, cells[i], decimal, is_named=bool(layout.titles[i])), decimal, notes
        )
        for i, name in zip(used, names, strict=True)
    ]
    reading = replace(reading, separator=layout.separator, decimal=decimal, header=layout.header)
    return Grid(columns, reading, tuple(notes))


def _rows(lines: Lines, layout: Layout, notes: list[str]) -> Iterator[list[str]]:
    """The rows of data. What is skipped is added to `notes`."""
    width, named = len(layout.titles), sum(map(bool, layout.titles))
    is_wide = (named or width) > 2  # In a narrower table, a lone cell is just a gap.
    lead = next((i for i, title in enumerate(layout.titles) if title), 0)
    titles, remarks, short = 0, [], []
    for number, row in lines.split(layout.separator):
        if not any(row) or number == layout.header:
            continue
        if number < layout.start:
            titles += 1
        elif len(row := layout.fitted(row)) > width:
            raise ValueError(
                f"Line {number:,} has {len(row)} cells, where the table has {width}. "
                "Put quotes around any cell that holds the separator."
            )
        elif (
            row == layout.titles
            or (is_wide and _is_remark(row, lead))
            or (number == layout.start and is_trimming(row))
        ):
            remarks.append(number)
        elif len(row) < width:
            short.append(number)
        else:
            yield row
    if titles:
        notes.append(f"Skipped {counted(titles, 'title row')} above the table.")
    if remarks:
        notes.append(f"Skipped as remarks or repeated headers: {lines_named(remarks)}.")
    if short:
        notes.append(
            f"Left out {counted(len(short), 'short row')}, with fewer than {width} cells: "
            f"{lines_named(short)}."
        )


def _measured(column: Column, decimal: str, notes: list[str]) -> Column:
    """Numbers, if the column has one unit typed beside them. A few whole ones may be names."""
    if len(column.words) > FEW_NUMBERS and len(units := column.units) == 1:
        bare = column.without_units(decimal)
        if not bare.is_text and (not bare.is_whole or len(bare.values) > MOST_CATEGORIES / 2):
            notes.append(f"Read “{column.name}” as numbers, without the unit “{units[0]}”.")
            return bare
    return column


def _is_remark(row: list[str], lead: int) -> bool:
    """Words alone on their line, no further right than the column `lead`."""
    return row.count("") == len(row) - 1 and any(map(str.isalpha, "".join(row[: lead + 1])))


def _closing_total(lead: Texts) -> int | None:
    """The row, among the last few, that alone is called "Total"."""
    for row in range(max(0, len(lead) - 5), len(lead)):
        name = lead[row].as_py()
        if TOTAL.fullmatch(folded(name)) and lead.to_pylist().count(name) == 1:
            return row
    return None
