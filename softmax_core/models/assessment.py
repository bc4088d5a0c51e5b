"""How right a model's probabilities are, and where they go wrong."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from softmax_core.arrays import Floats, Ints

BINS = 10


@dataclass(frozen=True, eq=False)
class Assessment:
    probabilities: Floats
    labels: Ints

    @cached_property
    def predicted(self) -> Ints:
        return np.asarray(self.probabilities.argmax(axis=1))

    @cached_property
    def confidence(self) -> Floats:
        return np.asarray(self.probabilities.max(axis=1))

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.predicted == self.labels))

    @cached_property
    def confusion(self) -> Ints:
        """Counts, with a row per true class and a column per predicted class."""
        classes = self.probabilities.shape[1]
        return np.bincount(self.labels * classes + self.predicted, minlength=classes**2).reshape(
            classes, classes
        )

    def precision_and_recall(self) -> tuple[Floats, Floats]:
        """NaN for a class that is never predicted, or never occurs."""
        right = self.confusion.diagonal()
        with np.errstate(invalid="ignore"):
            return right / self.confusion.sum(axis=0), right / self.confusion.sum(axis=1)

    def in_cell(self, true: int, predicted: int) -> Ints:
        return self._surest_first((self.labels == true) & (self.predicted == predicted))

    def mistakes(self) -> Ints:
        return self._surest_first(self.labels != self.predicted)

    def _surest_first(self, chosen: Ints) -> Ints:
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(-self.confidence[rows], kind="stable")]

    def reliability(self) -> tuple[Floats, Floats, Ints]:
        """For each tenth of confidence that has examples: mean confidence, accuracy and count."""
        bins = np.minimum((self.confidence * BINS).astype(int), BINS - 1)
        counts = np.bincount(bins)
        confidence, right = (
            np.bincount(bins, self.confidence),
            np.bincount(bins, self.predicted == self.labels),
        )
        used = counts > 0
        return confidence[used] / counts[used], right[used] / counts[used], counts[used]

    @property
    def calibration_error(self) -> float:
        """The expected gap between confidence and accuracy."""
        confidence, accuracy, counts = self.reliability()
        return float(np.average(np.abs(confidence - accuracy), weights=counts))
