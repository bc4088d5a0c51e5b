"""A labelled table: each column is given its role, and only then turned into numbers or names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from softmax_core.data.columns import Column
from softmax_core.data.formats import open_upload
from softmax_core.data.grid import Grid, read_grid
from softmax_core.data.labels import guess_label, telltales
from softmax_core.data.limits import MOST_CLASSES, MOST_COLUMNS, MOST_VALUES, check_limit
from softmax_core.data.lines import open_lines
from softmax_core.data.pixels import PIXEL_NAME, PIXELS, is_grey, pixel_columns
from softmax_core.data.reading import Reading
from softmax_core.data.wording import counted, listed
from softmax_core.files import Source

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Table:
    features: pd.DataFrame  # numbers as numbers and text as text, NaN where missing
    labels: NDArray[Any]  # integers if every class name is one, else text
    label: str  # the column that they came from
    notes: tuple[str, ...]  # what was skipped, dropped or left out
    reading: Reading  # every choice, whether made or guessed
    rivals: tuple[str, ...] = ()  # columns that would do as well as a guessed label
    has_images: bool = False  # whether the features are an image's pixels, in order


def read_table(
    source: Source,
    label: str | None = None,
    leave_out: Collection[str] | None = None,
    **choices: Any,
) -> Table:
    """`choices` are the other parts of a `Reading`. Whatever is not given is guessed."""
    upload, reading = open_upload([source]), Reading(label, leave_out, **choices)
    if upload.kind != "table":
        raise ValueError("This file holds images, not a table. Open it with read_dataset.")
    table = labelled(read_grid(open_lines(upload.contents[0], reading)))
    return replace(table, notes=upload.notes + table.notes)


def with_roles(grid: Grid) -> Reading:
    """The grid's reading, with the roles of its columns guessed where they were not chosen."""
    reading, columns = grid.reading, grid.columns

    def named(names: Collection[str] | None, guess: list[Column]) -> list[str]:
        chosen = set(guess if names is None else map(grid.column, names))
        return [column.name for column in columns if column in chosen]

    leave_out = named(reading.leave_out, [column for column in columns if column.is_id])
    return replace(
        reading,
        leave_out=named([*leave_out, *_unnamed_indexes(grid)], []),
        categories=named(reading.categories, [column for column in columns if column.is_text]),
    )


def _unnamed_indexes(grid: Grid) -> list[str]:
    """As pandas and R write one, at each saving. It may be shuffled, have gaps, or start again."""

    def is_index(column: Column) -> bool:
        unnamed = not column.is_named or re.fullmatch(r"Unnamed: [\d.]+", column.name)
        varied = len(column.values) > len(column.codes) * (0.9 if column.is_text else 0.1)
        return bool(unnamed and varied and (column.is_text or column.is_whole))

    return [column.name for column in takewhile(is_index, grid.columns) if grid.reading.header]


def labelled(grid: Grid) -> Table:
    import pandas as pd  # slow to import, and only tables need it

    reading, notes = with_roles(grid), list(grid.notes)
    left_out, categories = set(reading.leave_out or ()), set(reading.categories or ())
    label, rivals = _label(grid, left_out, notes)
    names = _classes(label)
    indexes = _unnamed_indexes(grid)
    ids = [c.name for c in grid.columns if c.is_id or c.name in indexes]
    if ids := [name for name in ids if name in left_out and name != label.name]:
        notes.append(f"Left out as ID-like: {listed(ids)}.")
    rows = np.flatnonzero(pd.notna(names))
    if len(rows) < len(names):
        marks = label.values.take(np.unique(label.codes[pd.isna(names)])).to_pylist()
        which = f", where it says {listed(marks)}" if (marks := [*filter(None, marks)]) else ""
        notes.append(f"Dropped {counted(len(names) - len(rows), 'row')} without a label{which}.")
    sizes = Counter(names[rows].tolist())
    if lone := sorted(name for name, size in sizes.items() if size == 1):
        notes.append(f"Classes of a single row, which may be slips: {listed(lone)}.")
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) for name in sizes)
    labels = names[rows].astype(int if whole else object)

    kept = [c for c in grid.columns if c is not label and c.name not in left_out]
    has_images = len(kept) == PIXELS and all(
        c.name not in categories and is_grey(c) and not np.isnan(c.numbers[rows]).any()
        for c in kept
    )
    if has_images:
        features = pd.DataFrame({c.name: _grey(c)[rows] for c in pixel_columns(kept) or kept})
    else:
        _check_size(kept, categories, len(rows))
        typed = {c.name: c.names() if c.name in categories else _numbers(c, notes) for c in kept}
        series = {name: pd.Series(cells[rows], dtype=cells.dtype) for name, cells in typed.items()}
        features = pd.DataFrame(series)
        notes += _feature_notes(features, labels)
    reading = replace(reading, label=label.name)
    return Table(features, labels, label.name, tuple(notes), reading, rivals, has_images)


def _label(grid: Grid, left_out: set[str], notes: list[str]) -> tuple[Column, tuple[str, ...]]:
    if grid.reading.label is not None:
        return grid.column(grid.reading.label), ()
    label, *others = guess_label([c for c in grid.columns if c.name not in left_out or c.is_id])
    rivals = [column.name for column in others]
    doubt = f" It could also be {listed(rivals)}." if rivals else ""
    notes.append(f"Took “{label.name}” for the label.{doubt}")
    return label, tuple(rivals)


def _classes(label: Column) -> NDArray[Any]:
    if PIXEL_NAME.fullmatch(label.name):
        raise ValueError(f"“{label.name}” is a pixel. Choose another label column.")
    count = len(label.distinct_numbers)
    if count <= MOST_CLASSES:  # Naming a million numbers would only delay the refusal.
        names = label.classes()
        if 2 <= (count := len({*names} - {None})) <= MOST_CLASSES:
            return names
    raise ValueError(
        f"“{label.name}” has {counted(count, 'different value')}, and a label needs 2 to "
        f"{MOST_CLASSES}. Choose another label column."
    )


def _grey(column: Column) -> NDArray[Any]:
    kind = np.uint8 if column.is_whole else np.float32
    return np.nan_to_num(column.value_numbers).astype(kind)[column.codes]


def _numbers(column: Column, notes: list[str]) -> NDArray[Any]:
    if slips := column.words:
        notes.append(
            f"In “{column.name}”, treated {counted(slips.total(), 'cell')} with no number, "
            f"such as {listed([next(iter(slips))])}, as missing."
        )
    are_integers = column.is_whole and (np.abs(column.value_numbers) < 2**53).all()
    return column.numbers.astype(int) if are_integers else column.numbers


def _check_size(kept: list[Column], categories: set[str], rows: int) -> None:
    if not kept:
        raise ValueError("No columns are left to learn from.")
    widths = {c.name: len(c.values) if c.name in categories else 1 for c in kept}
    width, widest = sum(widths.values()), max(widths, key=widths.__getitem__)
    advice = f"Each category counts as one. Leave out “{widest}”." * (widths[widest] > 1)
    check_limit(width, MOST_COLUMNS, "features", advice)
    check_limit(width * rows, MOST_VALUES, "values (rows × features)", advice)


def _feature_notes(features: pd.DataFrame, labels: NDArray[Any]) -> list[str]:
    notes = []
    if missing := int(features.isna().to_numpy().sum()):
        notes.append(
            f"{counted(missing, 'missing cell')}: a number becomes its column's training median, "
            "and text a category of its own."
        )
    if names := telltales(features, labels):
        notes.append(
            f"One column alone predicts the label perfectly: {listed(names)}. Leave it out if it "
            "would not be known beforehand."
        )
    return notes
