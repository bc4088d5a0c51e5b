"""Weights as signed images, on one diverging scale centred on zero."""

import numpy as np
from matplotlib import colormaps

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.features import FEATURE_COUNTS, SIDE
from softmax_core.pictures.strokes import (
    CELL,
    as_strokes,
    as_strokes_on,
    silhouettes,
    symbol_silhouettes,
)

COLOUR_MAP = "RdBu_r"  # safe for every common kind of colour blindness
PALETTE: Bytes = colormaps[COLOUR_MAP](np.linspace(0, 1, 255), bytes=True)[:, :3]
MOST_FEATURES_SHOWN = 30  # of a table


def colour_limit(weights: Floats) -> float:
    """Where the scale ends. The rare outlier saturates, so that it cannot wash out the rest."""
    sizes = np.abs(weights)
    limit = np.quantile(sizes, 0.997) if sizes.size > 2000 else sizes.max()
    return float(f"{limit or sizes.max() or 1:.2g}")


def drawn(weights: Floats, behind: Floats | None = None) -> tuple[list[Bytes], float]:
    """A picture for each row of weights, and the end of their common scale.

    Pixel weights come as palette indexes. Strokes come as RGB if a 28 × 28 image for each row is to
    show `behind` them.
    """
    if weights.shape[1] == SIDE**2:
        limit = colour_limit(weights)
        return list(palette_indexes(weights.reshape(-1, SIDE, SIDE), limit)), limit
    are_shapes = weights.shape[1] == FEATURE_COUNTS["shapes"]
    images = as_strokes_on(weights, behind) if are_shapes else as_strokes(weights)
    indexes = palette_indexes(
        images, limit := colour_limit(images[:, CELL // 2 :: CELL, CELL // 2 :: CELL])
    )
    if behind is None:
        return list(indexes), limit
    shade = 1 - (0.22 * symbol_silhouettes(behind) if are_shapes else 0.17 * silhouettes(behind))
    return list((PALETTE[indexes] * shade[..., None]).astype(np.uint8)), limit


def palette_indexes(values: Floats, limit: float) -> Bytes:
    return np.asarray(np.rint(127 + 127 * np.clip(values / limit, -1, 1)), np.uint8)


def centred(W: Floats) -> Floats:
    """The same model, with weights that sum to zero over the classes."""
    return np.asarray(W - W.mean(axis=0))


def strongest_features(W: Floats) -> list[int]:
    """The columns with the largest weights, in their own order."""
    return sorted(np.argsort(-np.abs(W).max(axis=0), kind="stable")[:MOST_FEATURES_SHOWN].tolist())
