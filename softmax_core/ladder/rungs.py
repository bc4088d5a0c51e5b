"""The rungs, and how each one is trained and measured."""

import importlib.util
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from softmax_core.arrays import Bytes, Ints
from softmax_core.data.mnist import load_mnist, mnist
from softmax_core.digits.features import image_features
from softmax_core.runs.settings import Settings
from softmax_core.runs.training import train

HIDDEN_LAYER = Settings(width=256, solver="adam", iterations=12, learning_rate=0.01, lam=3e-5)
OUR_RUNGS = {
    "Softmax, pixels": Settings(solver="auto"),
    "Softmax, deskewed": Settings(solver="auto", features="deskewed"),
    "Softmax, edge directions": Settings(solver="auto", features="directions"),
    "Hidden layer": HIDDEN_LAYER,
}
LENET = "LeNet-5"
RUNGS = (*OUR_RUNGS, "Nearest neighbours", "Random forest", "RBF SVM", LENET)


@dataclass(frozen=True)
class Rung:
    name: str
    model: Any
    training_seconds: float
    prediction_seconds: float
    megabytes: float
    predicted: Ints  # for the first test digits

    @property
    def error(self) -> float:
        return float(np.mean(self.predicted != load_mnist()[1].labels[: len(self.predicted)]))

    def predict(self, images: Bytes) -> Ints:
        if self.name in OUR_RUNGS:
            return np.asarray(self.model.predict_proba(images).argmax(axis=1))
        return np.asarray(self.model.predict(image_features(images, "pixels")))


def is_installed(name: str) -> bool:
    return name != LENET or importlib.util.find_spec("torch") is not None


def _library_model(name: str) -> Any:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC

    if name == LENET:
        from softmax_core.ladder.lenet import LeNet

        return LeNet()
    return {
        "Nearest neighbours": KNeighborsClassifier(3, weights="distance"),
        "Random forest": RandomForestClassifier(300, n_jobs=-1, random_state=0),
        "RBF SVM": SVC(C=10, cache_size=300),
    }[name]


def climb(
    name: str, training_size: int, test_size: int, on_iteration: Callable[[], object] = lambda: None
) -> Rung:
    """Trains one rung on the first digits. Its time includes its features."""
    training, test = load_mnist()
    images, labels = training.images[:training_size], training.labels[:training_size]
    model = None if name in OUR_RUNGS else _library_model(name)
    began = time.perf_counter()
    if model is None:
        dataset = replace(mnist(), inputs=images, labels=labels)
        model = train(
            dataset, replace(OUR_RUNGS[name], validation_size=0), lambda _: on_iteration()
        ).model
    else:
        model.fit(image_features(images, "pixels"), labels)
        if name == "Random forest":
            model.n_jobs = 1  # For one drawn digit, starting threads takes longer than the answer.
    rung = Rung(
        name, model, time.perf_counter() - began, 0, len(pickle.dumps(model)) / 1e6, labels[:0]
    )
    began = time.perf_counter()
    predicted = rung.predict(test.images[:test_size])
    return replace(rung, prediction_seconds=time.perf_counter() - began, predicted=predicted)
