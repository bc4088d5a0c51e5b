"""A data set: labelled images or table rows, with a test set put aside."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from softmax_core.arrays import Bytes, Floats, Ints
from softmax_core.digits.features import ImageFeatures, image_features
from softmax_core.digits.symbols import Framing

if TYPE_CHECKING:
    import pandas as pd

    Inputs = Bytes | pd.DataFrame

TEST_SHARE = 1 / 5


@dataclass(frozen=True, eq=False)
class Dataset:
    key: str  # names it in a link
    title: str
    class_names: tuple[str, ...]
    inputs: Inputs  # (m, 28, 28) images, or a table
    labels: Ints  # indexes into class_names
    test_inputs: Inputs
    test_labels: Ints
    digits: bool = False  # whether a drawn digit means anything to its models
    notes: tuple[str, ...] = ()  # what reading it did
    decimal: str | None = None  # a table's decimal mark, which its models remember
    original: Dataset | None = None  # the same data under another title, whose features it shares
    framing: Framing = "digit"  # how ink became its images, which its models repeat
    _features: dict[tuple[str, bool], Floats] = field(default_factory=dict, init=False, repr=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False, repr=False)

    @property
    def has_images(self) -> bool:
        return isinstance(self.inputs, np.ndarray)

    def features(self, kind: ImageFeatures, *, test: bool = False) -> Floats:
        """The images' features, computed once. Everyone shares them, so they are read-only."""
        if self.original:
            return self.original.features(kind, test=test)
        if (kind, test) not in self._features:
            with self._lock:
                if (kind, test) not in self._features:
                    X = image_features(np.asarray(self.test_inputs if test else self.inputs), kind)
                    X.flags.writeable = False
                    self._features[kind, test] = X
        return self._features[kind, test]

    @cached_property
    def class_means(self) -> Floats:
        """The mean image of each class."""
        images = np.asarray(self.inputs)
        classes = [images[self.labels == k] for k in range(len(self.class_names))]
        return np.array([members.sum(axis=0) / max(1, len(members)) for members in classes])


def rows_of(inputs: Inputs, rows: Ints) -> Inputs:
    return inputs[rows] if isinstance(inputs, np.ndarray) else inputs.iloc[rows]


def row_hashes(inputs: Inputs) -> Ints:
    """Equal for equal rows."""
    if isinstance(inputs, np.ndarray):
        return np.array([hash(image.tobytes()) for image in inputs])
    from pandas.util import hash_pandas_object

    return np.asarray(hash_pandas_object(inputs, index=False))


def even_shuffle(labels: Ints) -> Ints:
    """A fixed shuffle in which any stretch holds every class in proportion.

    Files are often sorted by class, and splits are cut from the ends. A class's first example goes
    to the very front, so that even the rarest class is trained on.
    """
    rng, place = np.random.default_rng(0), np.empty(len(labels))
    for label in np.unique(labels):
        members = rng.permutation(np.flatnonzero(labels == label))
        place[members] = np.arange(len(members)) / len(members)
    return np.argsort(place, kind="stable")
