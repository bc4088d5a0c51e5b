"""`variation.npy`: the ways in which drawings of one symbol differ, which `teach` discounts."""

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.assets import asset
from softmax_core.digits.features import image_features
from softmax_core.digits.symbols import symbol_image
from softmax_core.shipping.symbols import Symbol

WAYS = 64
HARMLESS_VARIANCE = 0.04  # Along a way that varies less than this, little is shrunk.


def learn_variation(symbols: list[Symbol]) -> Floats:
    """Rows U such that x − x UᵀU has less of whatever changes from one drawer to the next."""
    X = image_features(np.array([symbol_image(symbol.strokes) for symbol in symbols]), "shapes")
    characters = np.array([f"{symbol.alphabet} {symbol.character}" for symbol in symbols])
    for character in np.unique(characters):
        X[characters == character] -= X[characters == character].mean(axis=0)
    variances, ways = np.linalg.eigh(np.cov(X.T))
    kept = (1 + variances[-WAYS:] / HARMLESS_VARIANCE) ** -0.5
    return np.asarray((ways[:, -WAYS:] * np.sqrt(1 - kept)).T, np.float32)


def save_variation(symbols: list[Symbol]) -> None:
    np.save(asset("models", "variation.npy"), learn_variation(symbols).astype(np.float16))
