"""A run: its settings, and a snapshot per recorded iteration. Every page is a view of runs."""

from bisect import bisect_left
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.data.dataset import Dataset
from softmax_core.data.encoding import TableEncoding
from softmax_core.data.mnist import CREDIT
from softmax_core.digits.features import ImageFeatures
from softmax_core.maths.network import layers
from softmax_core.maths.softmax import softmax
from softmax_core.models.model import Model
from softmax_core.runs.settings import Settings
from softmax_core.solvers.driver import Outcome


@dataclass(frozen=True, eq=False)
class Snapshot:
    iteration: int
    seconds: float  # of fitting, without pauses, queues or validation
    data_loss: float
    penalty: float
    accuracy: float
    validation_loss: float | None  # cross-entropy alone, like data_loss
    validation_accuracy: float | None
    params: Floats

    @property
    def loss(self) -> float:
        return self.data_loss + self.penalty


FIGURES = (
    "iteration",
    "seconds",
    "data_loss",
    "penalty",
    "accuracy",
    "validation_loss",
    "validation_accuracy",
)


@dataclass(frozen=True, eq=False)
class Run:
    settings: Settings
    dataset: Dataset
    features: ImageFeatures | TableEncoding
    snapshots: tuple[Snapshot, ...]
    outcome: Outcome | None = None  # None while it lasts

    @property
    def last(self) -> Snapshot:
        return self.snapshots[-1]

    def until(self, iteration: float) -> Self:
        """The run as it stood at its first snapshot from that iteration on."""
        count = 1 + bisect_left(self.snapshots, iteration, key=lambda snapshot: snapshot.iteration)
        return (
            self
            if count >= len(self.snapshots)
            else replace(self, snapshots=self.snapshots[:count], outcome=None)
        )

    @cached_property
    def model(self) -> Model:
        """The model at the last snapshot."""
        settings, dataset, params = self.settings, self.dataset, self.last.params
        if settings.width:
            hidden, W, b = layers(
                params, settings.width, len(dataset.class_names), settings.activation
            )
        else:
            hidden, W, b = None, params[:, :-1], params[:, -1]
        about = {
            "settings": asdict(settings),
            "iteration": self.last.iteration,
            "data": [CREDIT if dataset.key == "mnist" else dataset.title],
        }
        return Model(W, b, dataset.class_names, self.features, dataset.digits, about, hidden)

    def test_probabilities(self) -> Floats:
        if isinstance(self.features, TableEncoding):
            return self.model.predict_proba(self.dataset.test_inputs)
        return softmax(self.model.scores(self.dataset.features(self.features, test=True)))

    @cached_property
    def test_accuracy(self) -> float:
        return float(np.mean(self.test_probabilities().argmax(axis=1) == self.dataset.test_labels))
