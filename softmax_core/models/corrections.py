"""Teaches a fitted model a few examples, and changes as little else as it can.

A correction repeats the lesson's gradient step, W ← W − η (p − y) xᵀ, until its example is read
rightly. Most of x is shared with every other digit, so the plain step would spoil their answers
too. This one uses the unusual part of x: x times the inverse of MNIST's mean x xᵀ. Of all changes
that move the example's scores as far, that moves MNIST's scores least. A pen's path is
treated alike, with pen-written digits in MNIST's place.
"""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.assets import asset
from softmax_core.data.mnist import load_mnist
from softmax_core.digits.features import ImageFeatures, image_features
from softmax_core.digits.ink import NO_INK, Ink
from softmax_core.maths.network import Dense
from softmax_core.maths.softmax import softmax

LEARNED_ABOVE = 0.8  # Asking for a larger share would disturb other digits more.
SAME_ABOVE = 0.9  # the cosine, in whitened features, from which two drawings are one
MOST_REMEMBERED, MOST_STEPS = 50, 1000
USUAL_DIGITS, RIDGE = 10_000, 2e-4  # The ridge is a share of the features' mean square.
PATH_STEP = 4  # A longer step for the path spares pictures, and costs pen-written digits no more.


@dataclass(frozen=True)
class Corrections:
    """What a model has been told, oldest first. Later corrections take care to keep it."""

    ink: Ink = NO_INK
    # As rows of W, followed by those of the non-digits.
    classes: Ints = field(default_factory=lambda: np.zeros(0, int))


def unusual_part(X: Floats, kind: ImageFeatures, hidden: Dense | None, paths: Floats) -> Floats:
    """For each row that W sees, the direction in which to step [W, b, path weights]."""
    if hidden is None:
        whitening = _whitening(kind)
    else:
        whitening = inverse_moments(_with_ones(hidden.forward(_usual_features(kind))))
    return np.hstack([_with_ones(X) @ whitening, PATH_STEP * paths @ _path_whitening()])


def correcting_step(
    X: Floats, paths: Floats, unusual: Floats, scores: Floats, y: Ints
) -> tuple[Floats, Ints]:
    """The change in those weights after which each row is read as its y, and the rows that count.

    The last row is the newest: an older one that calls the same drawing otherwise gives way.
    """
    effect = np.hstack([_with_ones(X), paths]) @ unusual.T  # of each row's step, on each's scores
    lengths = np.sqrt(effect.diagonal())
    superseded = (effect[-1] > SAME_ABOVE * lengths * lengths[-1]) & (y != y[-1])
    kept = np.append(np.flatnonzero(~superseded[:-1])[1 - MOST_REMEMBERED :], len(y) - 1)
    effect, scores, y = effect[np.ix_(kept, kept)], scores[kept], y[kept]

    one_hot, steps = np.eye(scores.shape[1])[y], np.zeros(scores.shape)
    for step in range(MOST_STEPS):
        p = softmax(scores + effect @ steps)
        shares = (p * one_hot).sum(axis=1)
        # Should old corrections contradict each other, the newest has the last word.
        i = shares.argmin() if step < 0.8 * MOST_STEPS else -1
        if shares[i] > LEARNED_ABOVE:
            break
        steps[i] -= (p[i] - one_hot[i]) / effect[i, i]
    return steps.T @ unusual[kept], kept


def _with_ones(X: Floats) -> Floats:
    return np.column_stack([X, np.ones(len(X))])


def inverse_moments(rows: Floats) -> Floats:
    moments = rows.T @ rows / len(rows)
    return np.linalg.inv(moments + RIDGE * moments.diagonal().mean() * np.eye(len(moments)))


@cache
def _whitening(kind: ImageFeatures) -> Floats:
    return inverse_moments(_with_ones(image_features(load_mnist()[0].images[:USUAL_DIGITS], kind)))


@cache
def _path_whitening() -> Floats:
    return np.asarray(np.load(asset("models", "path_whitening.npy")))


@cache
def _usual_features(kind: ImageFeatures) -> Floats:
    return image_features(load_mnist()[0].images[: USUAL_DIGITS // 5], kind)
