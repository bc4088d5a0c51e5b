"""A run: its settings, and a snapshot per recorded iteration. Every page is a view of runs."""

from bisect import bisect_left
from collections.abc import Sequence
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
from softmax_core.pictures import markup
from softmax_core.pictures.curves import curves, run_figures
from softmax_core.pictures.standalone import with_styles
from softmax_core.pictures.weights import centred
from softmax_core.runs.settings import Settings, differences
from softmax_core.solvers.driver import Outcome
from softmax_core.solvers.snapshot import Snapshot


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    settings: Settings
    dataset: Dataset
    features: ImageFeatures | TableEncoding
    snapshots: tuple[Snapshot, ...]
    outcome: Outcome | None = None  # None while it lasts
    advice: str | None = None  # if it ended badly

    @property
    def last(self) -> Snapshot:
        return self.snapshots[-1]

    def until(self, iteration: float) -> Self:
        """The run as it stood at its first snapshot from that iteration on."""
        count = 1 + bisect_left(self.snapshots, iteration, key=lambda snapshot: snapshot.iteration)
        return (
            self
            if count >= len(self.snapshots)
            else replace(self, snapshots=self.snapshots[:count], outcome=None, advice=None)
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
        names, digits = dataset.class_names, dataset.digits
        return Model(W, b, names, self.features, digits, about, hidden, framing=dataset.framing)

    def test_probabilities(self) -> Floats:
        if isinstance(self.features, TableEncoding):
            return self.model.predict_proba(self.dataset.test_inputs)
        return softmax(self.model.scores(self.dataset.features(self.features, test=True)))

    @cached_property
    def test_accuracy(self) -> float:
        return float(np.mean(self.test_probabilities().argmax(axis=1) == self.dataset.test_labels))

    @property
    def class_means(self) -> Floats | None:
        return self.dataset.class_means if self.dataset.has_images else None

    def centred(self) -> Self:
        """The same model, with its last weights shifted to sum to zero over the classes."""
        last = replace(self.last, params=centred(self.last.params))
        return replace(self, snapshots=(*self.snapshots[:-1], last))

    def weights_html(self, captions: Sequence[str] = ()) -> str:
        return self.model.weights_html(self.class_means, captions)

    def html(self, last_iteration: int | None = None) -> str:
        """Its curves, figures and weights."""
        return markup.beside(
            curves(self.snapshots, last_iteration or self.last.iteration, readable=False),
            run_figures(self.last, self.test_accuracy if self.outcome else None)
            + self.weights_html(),
        )

    def _repr_html_(self) -> str:
        return with_styles(markup.note(repr(self)) + self.html())

    def __repr__(self) -> str:
        names = ["lam", *differences([self.settings, Settings()])]
        settings = ", ".join(
            f"{name}={getattr(self.settings, name)!r}" for name in dict.fromkeys(names)
        )
        progress = (
            f"iteration {self.last.iteration}, J = {self.last.loss:.6g}" if self.snapshots else ""
        )
        return (
            f"<Run on {self.dataset.title} ({settings}): {self.outcome or 'under way'}, {progress}>"
        )
