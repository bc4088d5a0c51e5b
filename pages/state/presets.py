"""Settings that show one idea in one click."""

from dataclasses import replace

from softmax_core.data.dataset import Dataset
from softmax_core.data.mnist import mnist
from softmax_core.runs.settings import Settings

PRESETS = {
    "Default": Settings(),
    "Best fit": Settings(solver="auto"),
    "Plain gradient descent": Settings(solver="gd", iterations=200),
    "Classic recipe": Settings(
        lam=0.0, parameterization="reference", solver="cg", validation_size=0
    ),
    "No intercept": Settings(intercept=False, validation_size=0),
    "Overfitting": Settings(lam=1e-8, training_size=5000),
}
SHOWS = {
    "Default": "A good solver, slow enough to watch.",
    "Best fit": "The lowest loss there is, in a few large steps.",
    "Plain gradient descent": "The simplest solver, and how slowly it goes.",
    "Classic recipe": "The textbook way: one class pinned, and no weight decay.",
    "No intercept": "The exercise from Stanford's UFLDL tutorial.",
    "Overfitting": "Few examples, learned by heart: new ones fare worse.",
}


def presets_for(dataset: Dataset) -> dict[str, Settings]:
    """On other data than MNIST, a preset takes the same share of the rows."""
    share = len(dataset.labels) / len(mnist().labels)
    return {
        name: replace(
            preset,
            data=dataset.key,
            training_size=preset.training_size and max(2, round(preset.training_size * share)),
        )
        for name, preset in PRESETS.items()
    }
