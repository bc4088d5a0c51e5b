"""Weights as signed images, on one diverging scale centred on zero."""

import numpy as np
from matplotlib import colormaps

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.features import SIDE
from softmax_core.pictures.strokes import CELL, as_strokes, silhouettes

COLOUR_MAP = "RdBu_r"  # safe for every common kind of colour blindness
PALETTE: Bytes = colormaps[COLOUR_MAP](np.linspace(0, 1, 255), bytes=True)[:, :3]
MOST_FEATURES_SHOWN = 30  # of a table


def _as_images(weights: Floats) -> Floats:
    """One square image for each row of pixel weights or of direction weights."""
    is_pixels = weights.shape[1] == SIDE**2
    return weights.reshape(-1, SIDE, SIDE) if is_pixels else as_strokes(weights)


def colour_limit(weights: Floats) -> float:
    """Where the scale ends. The rare outlier saturates, so that it cannot wash out the rest."""
    sizes = np.abs(weights)
    limit = np.quantile(sizes, 0.997) if sizes.size > 2000 else sizes.max()
    return float(f"{limit or sizes.max() or 1:.2g}")


def drawn(weights: Floats, behind: Floats | None = None) -> tuple[list[Bytes], float]:
    """A picture for each row of weights, and the end of their common scale.

    Pixel weights come as palette indexes. Strokes come as RGB if digits are to show `behind` them.
    """
    images = _as_images(weights)
    if images.shape[1] == SIDE:
        return list(palette_indexes(images, limit := colour_limit(weights))), limit
    indexes = palette_indexes(
        images, limit := colour_limit(images[:, CELL // 2 :: CELL, CELL // 2 :: CELL])
    )
    if behind is None:
        return list(indexes), limit
    shade = 1 - 0.17 * silhouettes(behind)
    return list((PALETTE[indexes] * shade[..., None]).astype(np.uint8)), limit


def palette_indexes(values: Floats, limit: float) -> Bytes:
    return np.asarray(np.rint(127 + 127 * np.clip(values / limit, -1, 1)), np.uint8)


def centred(W: Floats) -> Floats:
    """The same model, with weights that sum to zero over the classes."""
    return np.asarray(W - W.mean(axis=0))


def strongest_features(W: Floats) -> list[int]:
    """The columns with the largest weights, in their own order."""
    return sorted(np.argsort(-np.abs(W).max(axis=0), kind="stable")[:MOST_FEATURES_SHOWN].tolist())
