"""A fitted model, which applies its own features."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from softmax_core.arrays import Bytes, Floats
from softmax_core.assets import asset
from softmax_core.data.encoding import TableEncoding
from softmax_core.digits.features import SIDE, ImageFeatures, image_features
from softmax_core.digits.photos import photo_to_image
from softmax_core.digits.strokes import strokes_to_image
from softmax_core.digits.symbols import Framing, picture_to_symbol, strokes_to_symbol
from softmax_core.files import Source
from softmax_core.maths.network import Dense
from softmax_core.maths.softmax import softmax
from softmax_core.maths.terms import class_scores
from softmax_core.models.model_file import read_model, write_model
from softmax_core.models.predicting import predict_file

if TYPE_CHECKING:
    import pandas as pd

SHIPPED = ("handwriting", "pixels")
SURE_ABOVE = 0.5


@dataclass(frozen=True, eq=False)
class Model:
    W: Floats
    b: Floats
    class_names: tuple[str, ...]
    features: ImageFeatures | TableEncoding
    reads_digits: bool
    about: Mapping[str, Any] = field(default_factory=dict)  # its settings and its data's source
    hidden: Dense | None = None
    # Further classes, as rows of [W, b], for what is no digit. They count only in `judge`.
    non_digits: Floats | None = None
    framing: Framing = "digit"  # how ink becomes an image: as it did for its examples

    def encode(self, inputs: Any) -> Floats:
        """Features, from a DataFrame for a table's model and from images otherwise."""
        if not isinstance(self.features, TableEncoding):
            return image_features(_checked_images(inputs), self.features)
        if not hasattr(inputs, "columns"):
            raise ValueError("This model was trained on a table: give it a DataFrame.")
        return self.features.encode(inputs)

    def scores(self, X: Floats) -> Floats:
        return class_scores(self.W, self.b, self.hidden.forward(X) if self.hidden else X)

    def predict_proba(self, inputs: Any) -> Floats:
        """(m, K), with columns in the order of `class_names`."""
        return softmax(self.scores(self.encode(inputs)))

    def predict_file(self, source: Source) -> pd.DataFrame:
        """A row for each line below the header. `.attrs["notes"]` says what needs saying."""
        return predict_file(source, self.features, self.class_names, self.predict_proba)

    def judge(self, images: Bytes) -> tuple[Floats, NDArray[np.bool_]]:
        """Probabilities, and whether the best class outweighs all the rest, non-digits included."""
        X = self.encode(images)
        scores = with_others = self.scores(X)
        if (others := self.non_digits) is not None:
            with_others = np.hstack([scores, class_scores(others[:, :-1], others[:, -1], X)])
        return softmax(scores), softmax(with_others)[:, : scores.shape[1]].max(axis=1) > SURE_ABOVE

    def read_strokes(self, strokes: Iterable[ArrayLike]) -> Floats | None:
        """A probability per class, or None for no ink. Points are (x, y), with y downward."""
        redraw = strokes_to_symbol if self.framing == "symbol" else strokes_to_image
        return self._read(redraw(strokes))

    def read_image(self, source: Source) -> Floats | None:
        """A probability per class for a PNG, JPEG or WebP picture, or None for a blank page."""
        redraw = picture_to_symbol if self.framing == "symbol" else photo_to_image
        return self._read(redraw(source))

    def _read(self, image: Bytes | None) -> Floats | None:
        if isinstance(self.features, TableEncoding):
            raise ValueError("This model was trained on a table, so it cannot read a drawing.")
        return None if image is None else np.asarray(self.predict_proba(image[None])[0])

    def save(self, target: str | os.PathLike[str] | IO[bytes]) -> None:
        write_model(vars(self), target)


def _checked_images(inputs: Any) -> Bytes:
    images = np.asarray(inputs)
    if images.shape[1:] not in ((SIDE, SIDE), (SIDE**2,)) or images.dtype.kind not in "iuf":
        raise ValueError(f"Images must be numbers of shape (m, 28, 28), not {images.shape}.")
    if images.dtype != np.uint8 and images.size:
        if not 0 <= images.min() <= images.max() <= 255:
            raise ValueError("Pixels must run from 0 to 255, with no NaN.")
        if images.dtype.kind == "f" and 0 < images.max() <= 1:
            raise ValueError("Pixels must run from 0 to 255; these stop at 1. Multiply by 255.")
    return images.reshape(-1, SIDE, SIDE)


def load_model(source: Source) -> Model:
    """A shipped model, "handwriting" or "pixels", or a file written by `Model.save`."""
    if isinstance(source, str) and source in SHIPPED:
        return _shipped(source)
    return Model(**read_model(source))


@cache
def _shipped(name: str) -> Model:
    return load_model(asset("models", f"{name}.npz"))
