"""The arguments that a student's function is tried on. All are small, so loops are quick."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from softmax_core.maths.softmax import Floats, Ints, cost_and_gradient

OUTPUTS = ("J", "dW", "db")
Outputs = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Example:
    W: Floats
    b: Floats
    X: Floats
    y: Ints
    lam: float

    def right(self) -> Outputs:
        values = cost_and_gradient(self.W, self.b, self.X, self.y, self.lam)
        return dict(zip(OUTPUTS, map(np.asarray, values), strict=True))

    def __str__(self) -> str:
        """Python, to paste."""
        arrays = [f"{name} = np.array({getattr(self, name).tolist()})" for name in "WbXy"]
        return "\n".join([*arrays, f"lam = {self.lam}"])


def close(yours: Floats, right: Floats, tolerance: float = 1e-4) -> bool:
    """Loose enough for float32. NaN is close to nothing."""
    return bool(np.abs(yours - right).max() <= tolerance * max(1, np.abs(right).max()))


def at_random(m: int, n: int, K: int, seed: int = 0) -> Example:
    rng = np.random.default_rng(seed)
    W, b, X = (rng.uniform(-1, 1, shape).round(2) for shape in ((K, n), K, (m, n)))
    y = rng.permutation(np.append(np.arange(K), rng.integers(K, size=m))[:m])
    return Example(W, b, X, y, round(rng.uniform(0.2, 2), 2))


def by_hand(m: int, n: int, K: int, weights: bool, intercepts: bool, lam: float) -> Example:
    W = np.array([[2.0, 0], [0, 1], [-1, 1]])[:K, :n] * weights + 0  # + 0 turns −0.0 into 0.0
    X = np.array([[1.0, 2], [2, 0], [0, 1]])[:m, :n]
    return Example(W, np.array([1.0, 0, 2])[:K] * intercepts, X, np.array([0, 1, 0])[:m], lam)


def raised(example: Example, by: float | list[float]) -> Example:
    """Adds `by` to all of each example's scores, which changes no probability."""
    W, X = example.W.copy(), example.X.copy()
    W[:, 0], X[:, 0] = 1000, np.resize(by, len(X)) / 1000
    return replace(example, W=W, X=X, lam=0.0)


def with_lead(lead: float, example: Example) -> Example:
    """Each example's own class scores `lead` more than the others."""
    K, n = example.W.shape
    return Example(lead * np.eye(K, n) + 0, np.zeros(K), np.eye(K, n)[example.y], example.y, 0.0)


# No two of m, n, K and their products are equal, so a wrong size cannot pass for the right one.
EXAMPLES, FEATURES, CLASSES = 7, 5, 3
TYPICAL = [at_random(EXAMPLES, FEATURES, CLASSES, seed) for seed in range(8)]
UNUSUAL = [at_random(*sizes) for sizes in ((1, 3, 4), (6, 1, 2), (4, 4, 4), (2, 6, 5), (40, 9, 10))]
# Simplest first, and small enough for pencil and paper.
TINY = [
    by_hand(m, n, K, weights, intercepts, lam)
    for K, n, m in product((2, 3), (1, 2), (1, 2, 3))
    for lam, weights, intercepts in product((0.0, 0.1), (False, True), (False, True))
]
