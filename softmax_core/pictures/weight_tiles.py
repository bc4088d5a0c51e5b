"""Weights as HTML: images with their colour scale or, for a table's features, a heat map."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.features import FEATURE_COUNTS
from softmax_core.pictures.markup import class_labels, note, table, tiles
from softmax_core.pictures.png import weights_url
from softmax_core.pictures.weights import (
    PALETTE,
    colour_limit,
    drawn,
    palette_indexes,
    strongest_features,
)

UNITS_SHOWN = 32


def signed(
    weights: Floats, names: Iterable[str], behind: Floats | None = None
) -> tuple[list[str], float]:
    """An image for each row of weights, and the end of their common scale."""
    pictures, limit = drawn(weights, behind)
    pairs = zip(pictures, names, strict=True)
    return [
        f'<img src="{weights_url(picture)}" alt="{escape(name)}">' for picture, name in pairs
    ], limit


def _css(colour: Bytes) -> str:
    return f"#{colour.tobytes().hex()}"


def legend(limit: float, low: str = "against", high: str = "for") -> str:
    gradient = ",".join(map(_css, PALETTE[np.linspace(0, 254, 11).astype(int)]))
    return (
        f'<div class="legend"><span>{low}: −{limit:g}</span>'
        f'<i style="background:linear-gradient(90deg,{gradient})">0</i>'
        f"<span>+{limit:g}: {high}</span></div>"
    )


def shade(value: float, limit: float) -> str:
    """A style attribute that colours a cell, with text that stays readable on it."""
    colour = PALETTE[palette_indexes(np.array(value), limit)]
    dark = ((colour / 255) ** 2.2) @ (0.2126, 0.7152, 0.0722) < 0.18
    return f'style="background:{_css(colour)};color:{"#fff" if dark else "#000"}"'


def heat_map(weights: Floats, captions: Sequence[str], feature_names: Sequence[str]) -> str:
    """A column for each row of `weights`, and a row for each of a table's features."""
    limit, shown = colour_limit(weights), strongest_features(weights)
    rows = (
        [
            escape(feature_names[j]),
            *(f"<span {shade(w, limit)}>{w:+.2f}</span>" for w in weights[:, j]),
        ]
        for j in shown
    )
    view = table(["Feature", *captions], rows, "Weights", "cells") + legend(limit)
    if len(shown) < len(feature_names):
        view += note(f"The {len(shown)} strongest of {len(feature_names):,} features.")
    return view


def weights_view(
    weights: Floats,
    class_names: Sequence[str],
    feature_names: Sequence[str] | None = None,  # of a table
    behind: Floats | None = None,  # an image for each class, to show under edge directions
    captions: Sequence[str] = (),
) -> str:
    """A row of weights per class, on one scale."""
    captions = captions or class_labels(class_names)
    if feature_names is not None:
        return heat_map(weights, captions, feature_names)
    images, limit = signed(weights, (f"Weights of class {name}" for name in class_names), behind)
    return tiles(images, captions, 5 if len(weights) <= 20 else 10) + legend(limit)


def hidden_units(W: Floats) -> str:
    sizes = np.linalg.norm(W, axis=1)
    units = np.flatnonzero(sizes > sizes.max() / 10)[:UNITS_SHOWN]  # Weight decay empties some.
    notice = f"{len(units)} of the {len(W)} hidden units."
    if W.shape[1] not in FEATURE_COUNTS.values():
        return heat_map(
            W[units],
            [f"Unit {u + 1}" for u in units],
            [f"Feature {j + 1}" for j in range(W.shape[1])],
        )
    images, limit = signed(W[units], (f"Weights of hidden unit {unit + 1}" for unit in units))
    return (
        tiles(images, [""] * len(images), 8)
        + legend(limit, "damps", "excites")
        + note(f"{notice} They learn parts of strokes, not whole digits.")
    )
