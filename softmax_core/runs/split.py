"""Cuts a data set into training and validation rows, and turns them into features."""

from dataclasses import dataclass

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.data.dataset import Dataset, row_hashes
from softmax_core.data.encoding import TableEncoding, fit_encoding
from softmax_core.digits.features import ImageFeatures
from softmax_core.maths.objective import Rows, in_working_precision
from softmax_core.runs.settings import Settings
from softmax_core.solvers.driver import DEFAULT_TOL


@dataclass(frozen=True)
class PickedRows:
    """Some rows of a shared matrix, fetched as needed: a copy per visitor would fill the memory."""

    X: Floats
    picked: Ints

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.picked), self.X.shape[1]

    def __getitem__(self, rows: slice | Ints) -> Floats:
        return self.X[self.picked[rows]]


@dataclass(frozen=True)
class Split:
    X: Rows
    y: Ints
    validation_X: Rows
    validation_y: Ints
    features: ImageFeatures | TableEncoding


def split_sizes(dataset: Dataset, settings: Settings) -> tuple[int, int]:
    """Rows for training and for validation."""
    total, training, validation = (
        len(dataset.labels),
        settings.training_size,
        settings.validation_size,
    )
    if validation is None:
        kept = training or len(dataset.class_names)  # The first rows hold one of each class.
        validation = max(0, min(total // 6, total - kept))
    if training is None:
        training = max(2, total - validation)
    if training + validation > total:
        raise ValueError(
            f"{training:,} training and {validation:,} validation rows are more than the "
            f"{total:,} that there are. Lower the training size or the validation size."
        )
    return training, validation


def split_rows(dataset: Dataset, settings: Settings) -> tuple[Ints, Ints]:
    """Training takes the first rows, and validation the last."""
    (training, validation), total = split_sizes(dataset, settings), len(dataset.labels)
    order = (
        np.random.default_rng(settings.seed).permutation(total)
        if settings.seed
        else np.arange(total)
    )
    return np.sort(order[:training]), np.sort(order[total - validation :])


def validation_repeats(dataset: Dataset, settings: Settings) -> int:
    """How many validation rows also appear among the training rows."""
    hashes, (training, validation) = row_hashes(dataset.inputs), split_rows(dataset, settings)
    return int(np.isin(hashes[validation], hashes[training]).sum())


def split(dataset: Dataset, settings: Settings) -> Split:
    training, validation = split_rows(dataset, settings)
    features: ImageFeatures | TableEncoding
    if isinstance(dataset.inputs, np.ndarray):
        features, X = settings.features, dataset.features(settings.features)
    else:
        features = fit_encoding(dataset.inputs.iloc[training], dataset.decimal)
        X = in_working_precision(features.encode(dataset.inputs), DEFAULT_TOL)

    def part(rows: Ints) -> Rows:
        is_one_stretch = len(rows) and rows[-1] - rows[0] == len(rows) - 1
        return X[rows[0] : rows[-1] + 1] if is_one_stretch else PickedRows(X, rows)

    labels = dataset.labels
    return Split(part(training), labels[training], part(validation), labels[validation], features)
