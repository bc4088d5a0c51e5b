"""From a visitor's files to a data set, or to rows that a model can label."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from softmax_core.arrays import Bytes, Ints
from softmax_core.data.dataset import TEST_SHARE, Dataset, count_repeats, even_shuffle, rows_of
from softmax_core.data.encoding import TableEncoding
from softmax_core.data.idx import is_idx, parse_idx
from softmax_core.data.mnist import shows_digits
from softmax_core.data.sheets import MOST_MEGABYTES, counted, parse_sheet
from softmax_core.data.tables import MOST_CLASSES, Table, labelled
from softmax_core.digits.features import SIDE
from softmax_core.files import Source, read_bytes

if TYPE_CHECKING:
    from softmax_core.data.dataset import Inputs

FEWEST_ROWS, MOST_IMAGES = 6, 100_000


def fingerprint(contents: Sequence[bytes]) -> str:
    """Names files in a link by their content, and says nothing of whose they are."""
    digests = sorted(hashlib.sha256(content).digest() for content in contents)
    return f"file-{hashlib.sha256(b''.join(digests)).hexdigest()[:12]}"


def read_dataset(
    sources: Sequence[Source], label: str | None = None, leave_out: Sequence[str] | None = None
) -> Dataset:
    """One table, or two or four IDX files, split as the app splits them."""
    contents = [read_bytes(source, MOST_MEGABYTES) for source in sources]
    key = fingerprint(contents)
    if len(sources) == 1:
        return table_dataset(labelled(parse_sheet(contents[0]), label, leave_out), key, "Your data")
    return idx_dataset(contents, key, "Your data")


def table_dataset(table: Table, key: str, title: str) -> Dataset:
    names, labels = np.unique(table.labels, return_inverse=True)
    images = _as_images(table.features)
    inputs = table.features if images is None else images
    dataset = _with_test_split(key, title, tuple(map(str, names)), inputs, labels)
    return _described(replace(dataset, notes=table.notes + dataset.notes))


def idx_dataset(contents: Sequence[bytes], key: str, title: str) -> Dataset:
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
    values, codes = np.unique(np.concatenate(labels), return_inverse=True)
    if not 2 <= len(values) <= MOST_CLASSES:
        raise ValueError(f"The labels name {len(values)} classes; 2 to {MOST_CLASSES} are allowed.")
    names = tuple(map(str, values))
    if len(images) == 1:
        return _described(_with_test_split(key, title, names, images[0], codes))
    training, test = np.split(codes, lengths[:1])
    order = even_shuffle(training)
    return _described(
        Dataset(key, title, names, images[0][order], training[order], images[1], test)
    )


def _as_images(features: pd.DataFrame) -> Bytes | None:
    """784 columns of grey values, from 0 to 255 or from 0 to 1, are pictures."""
    if features.shape[1] != SIDE**2 or features.select_dtypes("number").shape[1] < SIDE**2:
        return None
    pixels = features.to_numpy(np.float32)
    if not 0 <= pixels.min() <= pixels.max() <= 255:
        return None
    grey = np.rint(pixels * 255 if pixels.max() <= 1 else pixels)
    return np.ascontiguousarray(grey, np.uint8).reshape(-1, SIDE, SIDE)


def _with_test_split(
    key: str, title: str, names: tuple[str, ...], inputs: "Inputs", labels: Ints
) -> Dataset:
    if len(labels) < FEWEST_ROWS:
        raise ValueError(f"Training and testing need at least {FEWEST_ROWS} labelled rows.")
    training, test = np.split(even_shuffle(labels), [round(len(labels) * (1 - TEST_SHARE))])
    note = f"Set {counted(len(test), 'row')} aside for testing, from every class in proportion."
    return Dataset(
        key,
        title,
        names,
        rows_of(inputs, training),
        labels[training],
        rows_of(inputs, test),
        labels[test],
        notes=(note,),
    )


def _described(dataset: Dataset) -> Dataset:
    if dataset.has_images and len(dataset.labels) > MOST_IMAGES:
        raise ValueError(f"There are more training images than the limit of {MOST_IMAGES:,}.")
    repeats = count_repeats(dataset.inputs, dataset.test_inputs)
    note = f"Test rows that also appear among the training rows: {repeats:,}."
    digits = shows_digits(dataset)
    flattering = " They flatter the test accuracy." * bool(repeats)
    return replace(dataset, digits=digits, notes=(*dataset.notes, note + flattering))


def read_unlabelled(source: Source, encoding: TableEncoding | None) -> "Inputs":
    """The rows to predict: a table for `encoding`, or images if there is none."""
    content = read_bytes(source, MOST_MEGABYTES)
    if encoding is None:
        images = (
            parse_idx(content)
            if is_idx(content)
            else _as_images(parse_sheet(content).cells.iloc[:, -(SIDE**2) :])
        )
        if images is None or images.ndim != 3:
            raise ValueError("This model reads images: 784 columns of grey values, or an IDX file.")
        return images
    sheet, names = (
        parse_sheet(content, every_row=True),
        [column.name for column in encoding.columns],
    )
    if sheet.has_header or list(sheet.cells.columns[: len(names)]) == names:
        return sheet.cells
    # Which columns were removed, the label among them, cannot be told from their positions.
    if sheet.cells.shape[1] != len(names):
        raise ValueError(
            f"This file has no header and {counted(sheet.cells.shape[1], 'column')}, and the model "
            f"reads {len(names):,}. Remove the label and any column that was left out of training."
        )
    return sheet.cells.set_axis(names, axis="columns")
