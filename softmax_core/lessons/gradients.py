"""The gradient of one digit's loss, and a check of the gradient on a tiny problem."""

from functools import cache

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.data.mnist import mnist
from softmax_core.lessons.playground import step_downhill
from softmax_core.maths.gradient_check import GradientCheck
from softmax_core.maths.softmax import cost_and_gradient

EXAMPLES, FEATURES, CLASSES = 20, 8, 3  # of the check
PASS_BELOW = 1e-7
CHECK_STEPS = tuple(10.0**power for power in range(-12, 1))


@cache
def half_trained() -> tuple[Floats, Floats]:
    """W and b after a few steps on a few digits: unsure enough to have a gradient worth seeing."""
    X, y = mnist().features("pixels")[100:400].astype(float), mnist().labels[100:400]
    W: Floats = np.zeros((10, X.shape[1]))
    b: Floats = np.zeros(10)
    for _ in range(8):
        W, b = step_downhill(W, b, X, y, 0, 0.4)
    return W, b


def numeric_gradient(W: Floats, b: Floats, X: Floats, y: Ints, lam: float, h: float) -> Floats:
    """Nudges each weight up and down by h, and sees how J answers."""
    slopes = np.zeros_like(W)
    for index in np.ndindex(W.shape):
        nudge = np.zeros_like(W)
        nudge[index] = h
        above, _, _ = cost_and_gradient(W + nudge, b, X, y, lam)
        below, _, _ = cost_and_gradient(W - nudge, b, X, y, lam)
        slopes[index] = (above - below) / (2 * h)
    return slopes


def buggy_gradient(W: Floats, b: Floats, X: Floats, y: Ints) -> Floats:
    """The sum over the examples is divided by n features, and not by m examples."""
    m, n = X.shape
    _, dW, _ = cost_and_gradient(W, b, X, y, lam=0)
    return np.asarray(dW * m / n)


@cache
def gradient_check(h: float, buggy: bool) -> GradientCheck:
    rng = np.random.default_rng(0)
    W, b = rng.normal(size=(CLASSES, FEATURES)) / 2, rng.normal(size=CLASSES)
    X, y = rng.normal(size=(EXAMPLES, FEATURES)), np.arange(EXAMPLES) % CLASSES
    analytic = buggy_gradient(W, b, X, y) if buggy else cost_and_gradient(W, b, X, y, 0)[1]
    return GradientCheck(analytic.ravel(), numeric_gradient(W, b, X, y, 0, h).ravel())
