"""Versions of J and its gradient at λ = 0, all but one mistaken, to fit to a student's."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from softmax_core.homework.examples import TYPICAL, Example, Outputs
from softmax_core.maths.softmax import Floats

CLASSES, EXAMPLES, EVERYTHING = 1, 0, None  # axes of the scores


@dataclass(frozen=True)
class Version:
    largest_over: int | None = CLASSES
    sum_over: int | None = CLASSES
    intercept_times: int = 1
    scores_times: int = 1
    labels_times: int = 1

    def __call__(self, example: Example) -> Outputs:
        m, Y = len(example.X), np.eye(len(example.W))[example.y]
        Z = self.scores_times * (example.X @ example.W.T + self.intercept_times * example.b)
        E = np.exp(Z - Z.max(axis=self.largest_over, keepdims=True))
        P = E / E.sum(axis=self.sum_over, keepdims=True)
        errors = (P - self.labels_times * Y) / m
        return {"J": -(Y * np.log(P)).sum() / m, "dW": errors.T @ example.X, "db": errors.sum(0)}

    def mistakes(self) -> list[tuple[str, str]]:
        """Each a kind, and advice about an output called {}."""
        return [
            (kind, advice)
            for made, kind, advice in [
                (
                    self.sum_over != CLASSES,
                    "axis",
                    "The softmax behind {} sums along the wrong axis. Each example's probabilities "
                    "must add up to 1, whatever the other examples are. Print yours, and add them.",
                ),
                (
                    self.sum_over == CLASSES and self.largest_over == EXAMPLES,
                    "axis",
                    "The softmax behind {} takes its maximum along the wrong axis. A shift is "
                    "harmless only if all of one example's scores move by the same amount.",
                ),
                (self.intercept_times == 0, "intercept", "The scores behind {} leave out b."),
                (
                    self.intercept_times < 0,
                    "sign",
                    "Behind {}, a larger b lowers its class's score.",
                ),
                (
                    self.scores_times < 0,
                    "sign",
                    "Behind {}, a higher score gets a lower probability.",
                ),
                (
                    self.labels_times < 0,
                    "sign",
                    "A sign is wrong inside {}. An example that is predicted perfectly should add "
                    "nothing to the gradient. Does it in yours?",
                ),
            ]
            if made
        ]


AXES = (CLASSES, EVERYTHING, EXAMPLES)
VERSIONS = sorted(
    (Version(*choices) for choices in product(AXES, AXES, (1, 0, -1), (1, -1), (1, -1))),
    key=lambda version: len(version.mistakes()),
)


def factor_between(yours: list[Floats], *terms: list[Floats]) -> float | None:
    """If `yours` is a sum of multiples of the terms, the multiple of the first."""
    target, columns = np.ravel(yours), np.column_stack([np.ravel(term) for term in terms])
    if not np.isfinite(target).all():
        return None
    factors = np.linalg.lstsq(columns, target)[0]
    left_over = np.abs(columns @ factors - target).max()
    return float(factors[0]) if left_over <= 1e-3 * np.abs(target).max() + 1e-6 else None


def fit(name: str, yours: list[Floats]) -> tuple[Version, float] | None:
    """The least mistaken version that gives this output on TYPICAL, and its multiplier."""
    # A penalty that is there even at λ = 0 must not hide the rest.
    stray = [{"J": (one.W**2).sum(), "dW": one.W, "db": one.b}[name] for one in TYPICAL]
    for version in VERSIONS:
        factor = factor_between(yours, [version(one)[name] for one in TYPICAL], stray)
        if factor is not None:
            return version, factor
    return None
