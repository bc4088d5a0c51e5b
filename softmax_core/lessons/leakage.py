"""A simulation of Kaggle's split, and what it does for a model that memorises."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.data.mnist import mnist
from softmax_core.maths.parallel import chunks, parallel_map

KAGGLE_TRAINING, KAGGLE_TEST = 42_000, 28_000
SCORED = 1000  # of the simulated test set
STAGE = 5000  # digits memorised between reports


@dataclass(frozen=True)
class Leak:
    memorised: int  # of the original training digits
    seen: float  # the share of the scored digits that is among them
    reported: float  # accuracy on the scored digits
    honest: float  # the same, with each digit's own copy forgotten


def recall(x: Floats, memory: Floats, labels: Ints) -> int:
    """A model that only memorises: it answers with the label of the most similar digit."""
    distances = ((memory - x) ** 2).sum(axis=1)
    return int(labels[distances.argmin()])  # A digit that it has seen is at distance 0.


def squared_distances(X: Floats, memory: Floats) -> Floats:
    """From each row of X to each memorised row, less a constant for each row of X."""
    return np.asarray(np.square(memory).sum(axis=1) - 2 * X @ memory.T)


def simulate_leakage(on_progress: Callable[[tuple[Leak, ...]], object]) -> tuple[Leak, ...]:
    """`recall` in bulk: it memorises ever more of MNIST, and is scored on a re-cut test set."""
    data = mnist()
    train, test = data.features("pixels"), data.features("pixels", test=True)
    labels = np.concatenate([data.labels, data.test_labels])
    scored = np.sort(np.random.default_rng(0).permutation(len(labels))[KAGGLE_TRAINING:][:SCORED])
    X = np.vstack(
        [train[scored[scored < len(train)]], test[scored[scored >= len(train)] - len(train)]]
    )

    def nearest_other(rows: slice) -> tuple[Floats, Ints]:
        index = np.arange(start, start + STAGE)[rows]
        distances = squared_distances(X, train[start : start + STAGE][rows])
        distances[scored[:, None] == index] = np.inf
        return distances.min(axis=1), index[distances.argmin(axis=1)]

    leaks: tuple[Leak, ...] = ()
    found = []
    for start in range(0, len(train), STAGE):
        found += parallel_map(nearest_other, chunks(STAGE, train.shape[1]))
        distances, neighbours = (np.array(part) for part in zip(*found, strict=True))
        right = labels[neighbours[distances.argmin(axis=0), np.arange(SCORED)]] == labels[scored]
        seen = scored < start + STAGE  # Such a digit is its own nearest neighbour, at distance 0.
        leaks += (Leak(start + STAGE, seen.mean(), (right | seen).mean(), right.mean()),)
        on_progress(leaks)
    return leaks
