"""One digit's way through a model, with numbers that a reader can check on a calculator.

Each number is worked out from the rounded ones before it, so the arithmetic holds as it is shown.
"""

import math
from dataclasses import dataclass

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.softmax import cost_and_gradient

STEP_SIZE = 0.01  # small enough that no digit's step overshoots


def places(value: float, at_least: int = 2) -> int:
    """How many decimal places show three significant digits."""
    return max(at_least, 2 - math.floor(math.log10(abs(value)))) if value else at_least


def _rounded(values: Floats) -> Floats:
    return np.array([round(value, places(value)) for value in values.tolist()])


@dataclass(frozen=True, eq=False)
class Working:
    x: Floats  # (n,): the pixels, from 0 to 1
    W: Floats
    b: Floats
    pros: Floats  # for each class, the sum of the positive products of pixel and weight
    cons: Floats  # and of the negative ones
    intercepts: Floats
    scores: Floats
    exps: Floats
    total: float
    probabilities: Floats

    def loss(self, truth: int) -> float:
        return abs(math.log(self.probabilities[truth]))


def work_out(W: Floats, b: Floats, x: Floats) -> Working:
    products = W * x
    pros, cons = products.clip(min=0).sum(axis=1), products.clip(max=0).sum(axis=1)
    pros, cons, intercepts = np.round(np.array([pros, cons, b], float), 2)
    scores = np.round(pros + cons + intercepts, 2)
    exps = _rounded(np.exp(scores))
    total = round(float(exps.sum()), 2)
    return Working(x, W, b, pros, cons, intercepts, scores, exps, total, _rounded(exps / total))


def step_downhill(before: Working, truth: int) -> Working:
    """After one step of gradient descent on this digit's loss alone."""
    _, dW, db = cost_and_gradient(before.W, before.b, before.x[None], np.array([truth]), lam=0)
    return work_out(before.W - STEP_SIZE * dW, before.b - STEP_SIZE * db, before.x)
