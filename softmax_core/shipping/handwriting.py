"""The `handwriting` model: softmax regression on edges and paths, of digits and of non-digits."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from softmax_core.arrays import Floats, Ints
from softmax_core.assets import asset
from softmax_core.data import mnist
from softmax_core.digits.features import image_features
from softmax_core.digits.ink import Ink, penned, stacked
from softmax_core.digits.paths import path_features
from softmax_core.digits.strokes import clean_strokes
from softmax_core.maths.objective import Objective
from softmax_core.models.corrections import inverse_moments
from softmax_core.models.model import Model
from softmax_core.shipping import examples, pen_digits
from softmax_core.shipping.augment import Rng, with_any_pen
from softmax_core.shipping.symbols import CREDIT as SYMBOLS_CREDIT
from softmax_core.shipping.symbols import Symbol
from softmax_core.solvers.driver import Method, minimise

LAM, PATH_LAM = 1.5e-5, 5e-5
METHOD = Method(tol=1e-3)
NON_DIGIT_CLASSES = 40  # One linear score cannot describe all that is no digit.
CLASSES = 10 + NON_DIGIT_CLASSES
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
    scans, scan_labels = zip(*examples.scanned_digits(scanned, rng), strict=True)
    drawn = chain(examples.pen_digits(written, rng), examples.taught_forms(written, rng))
    digits, labels = _inked(drawn, rng)
    unlike = examples.unlike_digits(symbols, scanned, written)
    marks = chain(examples.made_up_non_digits(written, rng), examples.real_non_digits(unlike, rng))
    others, _ = _inked(((mark, -1) for mark in marks), rng)
    more, more_labels = _inked(examples.paths_only(written, rng), rng)

    X = image_features(np.vstack([scans, digits.images, others.images]), "directions")
    clusters = MiniBatchKMeans(NON_DIGIT_CLASSES, n_init=1, random_state=0)
    kinds = 10 + clusters.fit_predict(X[-len(others) :])
    y = np.hstack([scan_labels, labels, kinds])
    fit = minimise(Objective(X, y, CLASSES, lam), METHOD)
    # A fit of its own: in a joint one, neither part would learn what the other already gets right.
    paths, path_labels = stacked([digits, others, more]).paths, [*labels, *kinds, *more_labels]
    on_paths = Objective(paths, np.array(path_labels), CLASSES, PATH_LAM, fit_intercept=False)
    path_weights = _centred(minimise(on_paths, METHOD).point.params)[:, :-1]
    about = {
        "settings": {"lam": lam, "path_lam": PATH_LAM, "solver": "auto", "features": "directions"},
        "made": (
            f"{fit.outcome} after {fit.iterations} iterations on {len(y):,} images: varied copies "
            f"of {len(scanned.labels):,} MNIST digits, {len(written):,} pen digits, generated "
            f"digit forms, generated non-digits, and {len(unlike):,} drawings of symbols, "
            f"model-labelled as unlike any digit. Path weights: {len(paths):,} drawings"
        ),
        "data": [mnist.CREDIT, pen_digits.CREDIT, SYMBOLS_CREDIT],
    }
    params = _centred(fit.point.params)
    params[10:, -1] -= BENEFIT_OF_THE_DOUBT
    model = Model(params[:10, :-1], params[:10, -1], mnist.DIGITS, "directions", True, about)
    return replace(model, non_digits=params[10:], path_weights=path_weights)


def save_path_whitening(written: list[pen_digits.PenDigit]) -> None:
    """What corrections need in order to tell the unusual part of a path."""
    rng = np.random.default_rng(0)
    drawn = chain(examples.taught_forms(written, rng, 100), examples.paths_only(written, rng))
    usual = stacked([_inked(drawn, rng)[0], *(penned(digit.strokes) for digit in written)])
    whitening = inverse_moments(usual.paths.astype(float))
    np.save(asset("models", "path_whitening.npy"), whitening.astype(np.float32))


def _inked(drawings: Iterable[tuple[examples.Strokes, int]], rng: Rng) -> tuple[Ink, Ints]:
    rows = [(with_any_pen(s, rng), path_features(clean_strokes(s)), k) for s, k in drawings]
    images, paths, labels = map(np.array, zip(*rows, strict=True))
    return Ink(images, paths), labels


def _centred(params: Floats) -> Floats:
    """This changes no probability, and makes the ten digits read as a usual fit."""
    return np.asarray(params - params[:10].mean(axis=0), np.float32)
