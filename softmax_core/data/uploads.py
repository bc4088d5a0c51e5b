"""From a visitor's files to a data set."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from softmax_core.arrays import Ints
from softmax_core.data.dataset import TEST_SHARE, Dataset, even_shuffle, row_hashes, rows_of
from softmax_core.data.formats import Upload, open_upload
from softmax_core.data.grid import Grid, read_grid
from softmax_core.data.idx import parse_idx
from softmax_core.data.limits import MOST_CLASSES, MOST_IMAGES, check_limit
from softmax_core.data.lines import open_lines
from softmax_core.data.mnist import shows_digits
from softmax_core.data.picture_folders import read_picture_folders
from softmax_core.data.pixels import as_images
from softmax_core.data.reading import Reading, link_ending
from softmax_core.data.tables import Table, labelled
from softmax_core.data.wording import counted
from softmax_core.files import Source

if TYPE_CHECKING:
    from softmax_core.data.dataset import Inputs

TITLE = "Your data"
FEWEST_ROWS = 6


def read_dataset(
    sources: Sequence[Source],
    label: str | None = None,
    leave_out: Collection[str] | None = None,
    **choices: Any,
) -> Dataset:
    """A table, IDX files or a zip, split as the app splits them. The rest is as in `read_table`."""
    upload, chosen = open_upload(sources), Reading(label, leave_out, **choices)
    if upload.kind == "table":
        grid = read_grid(open_lines(upload.contents[0], chosen))
        table = labelled(grid)
        dataset = table_dataset(table, table_key(upload, chosen, grid, table))
    else:
        dataset = image_dataset(upload)
    return replace(dataset, notes=upload.notes + dataset.notes)


def table_key(upload: Upload, chosen: Reading, grid: Grid, table: Table) -> str:
    """Names the file and how it was read, so that a link can repeat both."""
    return upload.fingerprint + link_ending(chosen, table.reading, grid.is_text)


def table_dataset(table: Table, key: str) -> Dataset:
    if len(table.labels) < FEWEST_ROWS:
        raise ValueError(f"Training and testing need at least {FEWEST_ROWS} labelled rows.")
    inputs: Inputs = table.features
    if table.has_images:
        grey = table.features.to_numpy()
        inputs = as_images(grey, grey.max() <= 1)
    dataset = _with_test_split(key, inputs, table.labels)
    return replace(dataset, notes=table.notes + dataset.notes, decimal=table.reading.decimal)


def image_dataset(upload: Upload) -> Dataset:
    if upload.kind == "idx":
        return _idx_dataset(upload.contents, upload.fingerprint)
    images, folders, framing, notes = read_picture_folders(upload.contents[0])
    dataset = _with_test_split(upload.fingerprint, images, folders)
    digits = dataset.digits and framing == "digit"  # Draw frames its ink as a digit.
    return replace(dataset, notes=(*notes, *dataset.notes), digits=digits, framing=framing)


def _idx_dataset(contents: Sequence[bytes], key: str) -> Dataset:
    """Images and labels are paired by their lengths, so the files' names do not matter."""
    arrays = sorted(map(parse_idx, contents), key=len, reverse=True)
    images, labels = ([a for a in arrays if a.ndim == ndim] for ndim in (3, 1))
    lengths = [len(part) for part in images]
    if len(images) not in (1, 2) or lengths != [len(part) for part in labels]:
        raise ValueError(
            "IDX data comes as two or four files: images with as many labels, for training and, "
            "if you have them, for testing. Choose them together."
        )
    if len(set(lengths)) < len(lengths):
        raise ValueError(
            "Both IDX sets have the same length, so their labels cannot be told apart."
        )
    if len(images) == 1:
        return _with_test_split(key, images[0], labels[0])
    names, codes = _classes(np.concatenate(labels))
    training, test = np.split(codes, lengths[:1])
    order = even_shuffle(training)
    return _described(
        Dataset(key, TITLE, names, images[0][order], training[order], images[1], test)
    )


def _classes(labels: ArrayLike) -> tuple[tuple[str, ...], Ints]:
    values, codes = np.unique(np.asarray(labels), return_inverse=True)
    if not 2 <= len(values) <= MOST_CLASSES:
        raise ValueError(f"There must be 2 to {MOST_CLASSES} classes, not {len(values):,}.")
    return tuple(map(str, values)), codes


def _with_test_split(key: str, inputs: Inputs, labels: ArrayLike) -> Dataset:
    names, codes = _classes(labels)
    # The shuffle starts with one example of each class, which training must keep.
    cut = max(len(names), min(len(codes) - 1, round(len(codes) * (1 - TEST_SHARE))))
    training, test = np.split(even_shuffle(codes), [cut])
    note = f"Set {counted(len(test), 'row')} aside for testing, from every class in proportion."
    if not len(test):
        test, note = training, "With one example of each class, the same ones serve for testing."
    parts = rows_of(inputs, training), codes[training], rows_of(inputs, test), codes[test]
    return _described(Dataset(key, TITLE, names, *parts, notes=(note,)))


def _described(dataset: Dataset) -> Dataset:
    if dataset.has_images:
        check_limit(len(dataset.labels), MOST_IMAGES, "training images")
    repeats = int(np.isin(row_hashes(dataset.test_inputs), row_hashes(dataset.inputs)).sum())
    note = f"Test rows that also appear among the training rows: {repeats:,}."
    flattering = " They flatter the test accuracy." * bool(repeats)
    return replace(dataset, digits=shows_digits(dataset), notes=(*dataset.notes, note + flattering))
