"""Adam on mini-batches, for the hidden layer. One iteration is one pass over the training set."""

from collections.abc import Callable

import numpy as np

from softmax_core.maths.objective import Differentiable, Point

BATCH = 256
MEMORY, SQUARE_MEMORY = 0.9, 0.99  # how slowly the two running means forget


def adam(
    objective: Differentiable,
    point: Point,
    learning_rate: float,
    epochs: int,
    seed: int,
    report: Callable[[Point], None],
) -> None:
    """The learning rate falls in a straight line to zero, so that the last epoch settles."""
    rng, m = np.random.default_rng(seed), len(objective.y)
    batches = -(-m // BATCH)
    params = point.params.copy()
    mean, mean_square = np.zeros_like(params), np.zeros_like(params)
    step = 0
    for _ in range(epochs):
        for rows in np.array_split(rng.permutation(m), batches):
            gradient = objective.on_rows(rows).at(params).gradient
            rate = learning_rate * (1 - step / (epochs * batches))
            step += 1
            # The small constants keep idle weights' means clear of slow subnormal numbers.
            mean += (1 - MEMORY) * (gradient + 1e-20 - mean)
            mean_square += (1 - SQUARE_MEMORY) * (np.square(gradient) + 1e-16 - mean_square)
            unbiased = (1 - SQUARE_MEMORY**step) ** 0.5 / (1 - MEMORY**step)
            params -= rate * unbiased * mean / np.sqrt(mean_square)
        report(objective.at(params.copy()))
