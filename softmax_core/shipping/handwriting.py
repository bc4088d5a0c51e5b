"""The `handwriting` model: softmax regression on edge directions, of digits and of non-digits."""

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from softmax_core.data import mnist
from softmax_core.digits.features import image_features
from softmax_core.maths.objective import Objective
from softmax_core.models.model import Model
from softmax_core.shipping import examples, pen_digits
from softmax_core.shipping.symbols import CREDIT as SYMBOLS_CREDIT
from softmax_core.shipping.symbols import Symbol
from softmax_core.solvers.driver import Method, minimise

LAM = 1.5e-5
NON_DIGIT_CLASSES = 40  # One linear score cannot describe all that is no digit.
# Taken off their intercepts: calling a real digit "Not sure" is the worse mistake.
BENEFIT_OF_THE_DOUBT = 1.5


def fit_handwriting(
    scanned: mnist.Digits,
    written: list[pen_digits.PenDigit],
    symbols: list[Symbol],
    lam: float = LAM,
) -> Model:
    """Non-digits are further classes of the same fit. Without them, a softmax over ten remains."""
    rng = np.random.default_rng(0)
    pairs = [
        *examples.scanned_digits(scanned, rng),
        *examples.pen_digits(written, rng),
        *examples.taught_forms(written, rng),
    ]
    images, labels = (np.array(part) for part in zip(*pairs, strict=True))
    unlike = examples.unlike_digits(symbols, scanned, written)
    others = [*examples.made_up_non_digits(written, rng), *examples.real_non_digits(unlike, rng)]
    X = image_features(np.vstack([images, others]), "directions")
    kinds = MiniBatchKMeans(NON_DIGIT_CLASSES, n_init=1, random_state=0).fit_predict(
        X[len(labels) :]
    )
    y = np.append(labels, 10 + kinds)
    fit = minimise(Objective(X, y, 10 + NON_DIGIT_CLASSES, lam), Method(tol=1e-3))
    about = {
        "settings": {"lam": lam, "solver": "auto", "features": "directions"},
        "made": (
            f"{fit.outcome} after {fit.iterations} iterations on {len(y):,} images: varied copies "
            f"of {len(scanned.labels):,} MNIST digits, {len(written):,} pen digits, generated "
            f"digit forms, generated non-digits, and {len(unlike):,} drawings of symbols, "
            "model-labelled as unlike any digit"
        ),
        "data": [mnist.CREDIT, pen_digits.CREDIT, SYMBOLS_CREDIT],
    }
    # Centring changes no probability, and makes the ten read as a usual fit.
    params = (fit.point.params - fit.point.params[:10].mean(axis=0)).astype(np.float32)
    params[10:, -1] -= BENEFIT_OF_THE_DOUBT
    W, b = params[:10, :-1], params[:10, -1]
    return Model(W, b, mnist.DIGITS, "directions", True, about, non_digits=params[10:])
