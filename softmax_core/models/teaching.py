"""Softmax regression from a few examples of each symbol. `docs/teaching-symbols.md` explains."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from softmax_core.arrays import Bytes, Floats
from softmax_core.assets import asset
from softmax_core.digits.features import SIDE, image_features
from softmax_core.digits.symbols import Example, symbol_image
from softmax_core.maths.objective import Objective
from softmax_core.models.model import Model
from softmax_core.solvers.driver import Method, minimise

MOST_CLASSES, MOST_EXAMPLES = 100, 100  # the second, of each class
LAM = 0.02
SHARPENING = 2.5  # So few examples leave the fit too modest: this makes 90% mean about 90%.


def teach(examples: Mapping[str, Iterable[Example]]) -> Model:
    """A model of these classes. Each example is strokes, or a picture's path or binary file."""
    if not isinstance(examples, Mapping):
        raise ValueError('Give a dict of examples by class: {"star": [strokes, "star.png"], …}.')
    if not 2 <= len(examples) <= MOST_CLASSES:
        raise ValueError(f"Teach 2 to {MOST_CLASSES} classes, not {len(examples):,}.")
    names = [str(name) for name in examples]
    if not all(name.strip() for name in names) or len(set(names)) < len(names):
        raise ValueError("Give every class a name of its own.")
    return teach_images({str(name): _images(str(name), given) for name, given in examples.items()})


def _images(name: str, given: Iterable[Example]) -> list[Bytes]:
    if isinstance(given, str | bytes) or hasattr(given, "read") or not isinstance(given, Iterable):
        raise ValueError(f"Put the examples of {name!r} in a list, even if there is only one.")
    examples = list(islice(given, MOST_EXAMPLES + 1))
    if not 1 <= len(examples) <= MOST_EXAMPLES:
        raise ValueError(f"Give 1 to {MOST_EXAMPLES} examples of {name!r}.")
    images = []
    for number, example in enumerate(examples, 1):
        try:
            image = symbol_image(example)
        except ValueError as problem:
            raise ValueError(f"Example {number} of {name!r}: {problem}") from None
        if image is None:
            raise ValueError(f"Example {number} of {name!r} has no ink. Draw it or leave it out.")
        images.append(image)
    return images


def teach_images(images: Mapping[str, Sequence[Bytes]]) -> Model:
    """`teach`, from what `symbol_image` made of each example. No class may be empty."""
    classes = [np.array([_features(image.tobytes()) for image in some]) for some in images.values()]
    W, b = fit_few(classes, _shipped_variation())
    about = {
        "settings": {"lam": LAM, "sharpening": SHARPENING, "features": "shapes"},
        "data": ["Taught examples"],
    }
    return Model(W, b, tuple(images), "shapes", False, about, framing="symbol")


def fit_few(classes: Sequence[Floats], variation: Floats) -> tuple[Floats, Floats]:
    """W and b, from each class's rows of features. Rows of `variation` are what to discount."""

    def shrunk(rows: Floats) -> Floats:
        return rows - (rows @ variation.T) @ variation

    X = shrunk(np.vstack(classes))
    counts = np.array([len(rows) for rows in classes])
    # Repeat the examples of smaller classes, or the largest would win every close call.
    rows = ((counts.cumsum() - counts)[:, None] + np.arange(counts.max()) % counts[:, None]).ravel()
    centre = X[rows].mean(axis=0)
    # The optimum lies in the span of the examples, so solve in that far smaller space.
    span, coordinates = np.linalg.qr((X - centre).T)
    y = np.arange(len(classes)).repeat(counts.max())
    objective = Objective(
        coordinates.T[rows].astype(float), y, len(classes), LAM, fit_intercept=False
    )
    W = SHARPENING * minimise(objective, Method("lbfgs")).point.params[:, :-1] @ span.T
    # Shrinking is linear and symmetric, so it can move from every input into the weights.
    return shrunk(W).astype(np.float32), (-W @ centre).astype(np.float32)


@lru_cache(1024)
def _features(image: bytes) -> Floats:
    """Remembered, so that adding an example costs the features of that one alone."""
    return image_features(np.frombuffer(image, np.uint8).reshape(1, SIDE, SIDE), "shapes").ravel()


@cache
def _shipped_variation() -> Floats:
    return np.asarray(np.load(asset("models", "variation.npy")), np.float32)
