"""One hidden layer under the same softmax output."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit

from softmax_core.arrays import Floats
from softmax_core.maths.objective import Differentiable, Point
from softmax_core.maths.parallel import chunks, parallel_map
from softmax_core.maths.terms import class_scores, cross_entropy, weight_decay

Activation = Literal["relu", "tanh", "sigmoid"]
Elementwise = Callable[[Floats], Floats]

# Each function, and its derivative written in terms of its own output h.
ACTIVATIONS: dict[Activation, tuple[Elementwise, Elementwise]] = {
    "relu": (lambda z: np.maximum(z, 0), np.sign),
    "tanh": (np.tanh, lambda h: 1 - h * h),
    "sigmoid": (expit, lambda h: h * (1 - h)),
}


@dataclass(frozen=True)
class Dense:
    """h = f(W x + b)."""

    W: Floats  # (outputs, inputs)
    b: Floats
    activation: Activation

    def forward(self, X: Floats) -> Floats:
        return ACTIVATIONS[self.activation][0](X @ self.W.T + self.b)

    def backward(self, X: Floats, H: Floats, by_H: Floats) -> tuple[Floats, Floats]:
        """The loss's derivatives by W and b, from its derivative by the outputs H."""
        by_sum = by_H * ACTIVATIONS[self.activation][1](H)
        return by_sum.T @ X, by_sum.sum(axis=0)


def initial_weights(outputs: int, inputs: int, rng: np.random.Generator) -> Floats:
    """Uniform in ±√(6 / (inputs + outputs)), which keeps signals and gradients the same size."""
    limit = (6 / (inputs + outputs)) ** 0.5
    return rng.uniform(-limit, limit, (outputs, inputs))


def layers(
    params: Floats, width: int, classes: int, activation: Activation
) -> tuple[Dense, Floats, Floats]:
    """The hidden layer and the output's W and b, from one vector: both W, then both b."""
    hidden_W, W, hidden_b, b = np.split(params, -np.cumsum([classes, width, classes * width])[::-1])
    return Dense(hidden_W.reshape(width, -1), hidden_b, activation), W.reshape(classes, width), b


@dataclass(frozen=True)
class NetworkObjective(Differentiable):
    width: int
    activation: Activation
    seed: int = 0

    def start(self) -> Floats:
        rng = np.random.default_rng(self.seed)
        parts = [
            initial_weights(self.width, self.X.shape[1], rng).ravel(),
            initial_weights(self.classes, self.width, rng).ravel(),
            np.zeros(self.width + self.classes),
        ]
        return np.concatenate(parts, dtype=self.X[:1].dtype)

    def scores(self, params: Floats) -> Floats:
        hidden, W, b = layers(params, self.width, self.classes, self.activation)
        pieces = chunks(len(self.y), self.X.shape[1])
        return np.vstack(
            parallel_map(lambda rows: class_scores(W, b, hidden.forward(self.X[rows])), pieces)
        )

    def at(self, params: Floats) -> Point:
        hidden, W, b = layers(params, self.width, self.classes, self.activation)
        m = len(self.y)
        scores = np.empty((m, self.classes))

        def chunk_means(rows: slice) -> tuple[float, Floats]:
            X = self.X[rows]
            H = hidden.forward(X)
            scores[rows] = class_scores(W, b, H)
            loss, residual = cross_entropy(scores[rows], self.y[rows])
            # Without the tiny offset, sure answers leave subnormal numbers, which are slow.
            residual = (residual / m + 1e-18).astype(H.dtype)
            by_hidden_W, by_hidden_b = hidden.backward(X, H, residual @ W)
            parts = [by_hidden_W, residual.T @ H, by_hidden_b, residual.sum(axis=0)]
            return loss / m, np.concatenate([part.ravel() for part in parts])

        # With so many outputs to a row, even a mini-batch is worth sharing between two cores.
        pieces = chunks(m, self.X.shape[1] * (1 if m > 1000 else 1 + self.width // 32))
        losses, gradients = zip(*parallel_map(chunk_means, pieces), strict=True)
        gradient = sum(gradients[1:], gradients[0])
        weights = slice(hidden.W.size + W.size)
        penalty, decay = weight_decay(params[weights], self.lam)
        gradient[weights] += decay
        return Point(params, sum(losses), penalty, gradient, scores)
