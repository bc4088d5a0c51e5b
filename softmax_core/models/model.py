"""A fitted model, which applies its own features."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import IO, TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from softmax_core.arrays import Bytes, Floats
from softmax_core.assets import asset
from softmax_core.data.encoding import TableEncoding
from softmax_core.digits.features import SIDE, ImageFeatures, image_features
from softmax_core.digits.ink import NO_INK, Ink, penned, pictured, stacked
from softmax_core.digits.photos import photo_to_image
from softmax_core.digits.symbols import Framing, picture_to_symbol, strokes_to_symbol
from softmax_core.files import Source
from softmax_core.maths.network import Dense
from softmax_core.maths.softmax import softmax
from softmax_core.maths.terms import class_scores
from softmax_core.models.corrections import Corrections, correcting_step, unusual_part
from softmax_core.models.model_file import read_model, write_model
from softmax_core.models.numbers import SURE_ABOVE, digits_in_photo, digits_in_strokes
from softmax_core.models.predicting import predict_file
from softmax_core.pictures import markup
from softmax_core.pictures.standalone import with_styles
from softmax_core.pictures.weight_tiles import hidden_units, weights_view

if TYPE_CHECKING:
    import pandas as pd

SHIPPED = ("handwriting", "pixels")
NOT_A_DIGIT = "not a digit"


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    W: Floats
    b: Floats
    class_names: tuple[str, ...]
    features: ImageFeatures | TableEncoding
    reads_digits: bool
    about: Mapping[str, Any] = field(default_factory=dict)  # its settings and its data's source
    hidden: Dense | None = None
    # Further classes, as rows of [W, b], for what is no digit. They count only in `shares`.
    non_digits: Floats | None = None
    framing: Framing = "digit"  # how ink becomes an image: as it did for its examples
    corrections: Corrections = field(default_factory=Corrections)
    # For the line that a pen travelled: a row for each of W's, then of the non-digits'.
    path_weights: Floats | None = None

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
        return softmax(self._all_scores(inputs)[:, : len(self.W)])

    def predict_file(self, source: Source) -> pd.DataFrame:
        """A row for each line below the header. `.attrs["notes"]` says what needs saying."""
        return predict_file(source, self.features, self.class_names, self.predict_proba)

    def shares(self, images: Bytes | Ink) -> Floats:
        """(m, K + 1), adding up to 1: the share of each class, and last that of "not a digit"."""
        p, classes = softmax(self._all_scores(images)), len(self.W)
        return np.column_stack([p[:, :classes], p[:, classes:].sum(axis=1)])

    def judge(self, images: Bytes | Ink) -> tuple[Floats, NDArray[np.bool_]]:
        """Probabilities, and whether the best class has more than half of the `shares`."""
        scores, classes = self._all_scores(images), len(self.W)
        return softmax(scores[:, :classes]), softmax(scores)[:, :classes].max(axis=1) > SURE_ABOVE

    def _all_scores(self, inputs: Any, X: Floats | None = None) -> Floats:
        """`X` is the inputs' features, if they are at hand."""
        scores = self.scores(X := self.encode(inputs) if X is None else X)
        if (others := self.non_digits) is not None:
            scores = np.hstack([scores, class_scores(others[:, :-1], others[:, -1], X)])
        if isinstance(inputs, Ink) and self.path_weights is not None:
            scores = scores + inputs.paths @ self.path_weights.T
        return scores

    def read_strokes(self, strokes: Iterable[ArrayLike]) -> Floats | None:
        """A probability per class, or None for no ink. Points are (x, y), with y downward."""
        return self._read(self._redrawn(strokes))

    def read_image(self, source: Source) -> Floats | None:
        """A probability per class for a PNG, JPEG or WebP picture, or None for a blank page."""
        if self.framing == "symbol":
            return self._read(_as_ink(picture_to_symbol(source)))
        if not self.reads_digits:
            return self._read(_as_ink(photo_to_image(source)))
        digits = digits_in_photo(source, self.grouping_shares)
        if len(digits) > 1:
            raise ValueError(
                f"This picture holds {len(digits)} digits. Crop it to one, or use read_number."
            )
        return self._read(digits)

    def read_number(self, writing: Iterable[ArrayLike] | Source) -> str | None:
        """Up to six digits, such as "42", from strokes or a picture. None for no ink."""
        if not self.reads_digits or self.framing == "symbol":
            raise ValueError("This model was not trained on digits, so it cannot read a number.")
        if isinstance(writing, str | os.PathLike) or hasattr(writing, "read"):
            digits = digits_in_photo(cast(Source, writing), self.grouping_shares)
        else:
            digits = digits_in_strokes(writing, self.grouping_shares)
        return "".join(map(str, self.predict_proba(digits).argmax(axis=1))) if digits else None

    def grouping_shares(self, ink: Ink) -> Floats:
        """It takes paths to tell one digit from two, and a correction could split its own digit."""
        can_group = self.path_weights is not None and not self.corrections.ink
        return (self if can_group else _shipped("handwriting")).shares(ink)

    def corrected(self, example: Iterable[ArrayLike] | Bytes | Ink, name: str) -> Model:
        """A new model that reads these strokes, or this 28 × 28 image, as the class `name`."""
        if isinstance(self.features, TableEncoding):
            raise ValueError("This model was trained on a table, so it cannot read a drawing.")
        names = self.class_names if self.non_digits is None else (*self.class_names, NOT_A_DIGIT)
        if str(name) not in names:
            raise ValueError(f"This model has no class {name!r}. Choose from {', '.join(names)}.")
        if isinstance(example, np.ndarray) and example.shape == (SIDE, SIDE):
            example = pictured(_checked_images([example]).astype(np.uint8))
        if not (newest := example if isinstance(example, Ink) else self._redrawn(example)):
            raise ValueError("There is no ink to learn from. Draw something first.")
        ink, k = stacked([self.corrections.ink, newest]), names.index(str(name))
        X = self.encode(ink)
        scores = self._all_scores(ink, X)
        if k == len(self.W):  # the kind of non-digit that it most resembles
            k += int(scores[-1, k:].argmax())
        y = np.append(self.corrections.classes, k)
        X = self.hidden.forward(X) if self.hidden else X
        paths = ink.paths * (self.path_weights is not None)
        unusual = unusual_part(X, self.features, self.hidden, paths)
        change, kept = correcting_step(X, paths, unusual, scores, y)
        change, of_paths = np.hsplit(change.astype(self.W.dtype), [X.shape[1] + 1])
        own, others = np.split(change, [len(self.W)])
        return replace(
            self,
            W=self.W + own[:, :-1],
            b=self.b + own[:, -1],
            non_digits=None if self.non_digits is None else self.non_digits + others,
            path_weights=None if self.path_weights is None else self.path_weights + of_paths,
            corrections=Corrections(ink[kept], y[kept]),
        )

    def _redrawn(self, strokes: Iterable[ArrayLike]) -> Ink:
        return _as_ink(strokes_to_symbol(strokes)) if self.framing == "symbol" else penned(strokes)

    def _read(self, ink: Ink) -> Floats | None:
        if isinstance(self.features, TableEncoding):
            raise ValueError("This model was trained on a table, so it cannot read a drawing.")
        return np.asarray(self.predict_proba(ink)[0]) if ink else None

    def save(self, target: str | os.PathLike[str] | IO[bytes]) -> None:
        write_model(vars(self), target)

    @property
    def feature_names(self) -> list[str] | None:
        """Of a table's columns; None for images."""
        return self.features.feature_names if isinstance(self.features, TableEncoding) else None

    def weights_html(self, behind: Floats | None = None, captions: Sequence[str] = ()) -> str:
        """`behind` holds an image for each class, to show under edge directions."""
        if self.hidden:
            return hidden_units(self.hidden.W)
        return weights_view(self.W, self.class_names, self.feature_names, behind, captions)

    def _repr_html_(self) -> str:
        figures = {
            "Classes": f"{len(self.W):,}",
            "Weights per class": f"{self.W.shape[1]:,}",
            "‖W‖": f"{np.linalg.norm(self.W):.3g}",
        }
        return with_styles(markup.note(repr(self)) + markup.figures(figures) + self.weights_html())

    def __repr__(self) -> str:
        features = self.features if isinstance(self.features, str) else "a table's columns"
        hidden = f", through {len(self.hidden.b)} hidden units" if self.hidden else ""
        return f"<Model of {len(self.W)} classes, on {features}{hidden}>"


def _as_ink(image: Bytes | None) -> Ink:
    return NO_INK if image is None else pictured(image)


def _checked_images(inputs: Any) -> Bytes:
    images = inputs.images if isinstance(inputs, Ink) else np.asarray(inputs)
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
