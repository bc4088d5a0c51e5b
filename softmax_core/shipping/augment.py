"""Made-up data: digits as a mouse, a finger or another hand would draw them, and non-digits."""

import numpy as np
from PIL import Image
from scipy import ndimage

from softmax_core.arrays import Bytes, Floats
from softmax_core.digits.features import SIDE
from softmax_core.digits.framing import PEN
from softmax_core.digits.strokes import Normalisation, strokes_to_image

Rng = np.random.Generator


def _random_linear_map(rng: Rng, strength: float) -> Floats:
    turn, shear, stretch = rng.normal(0, strength, 3) * (0.13, 0.12, 0.2)
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    return np.asarray(rotation @ [[np.exp(stretch), shear], [0, 1]])


def unsteady(strokes: list[Floats], rng: Rng) -> list[Floats]:
    """The strokes bent and slanted; now and then jerky, cut short or drawn twice."""
    points = np.vstack(strokes)
    middle, size = points.mean(axis=0), np.ptp(points, axis=0).max() + 1e-9
    linear, waves = _random_linear_map(rng, 1), rng.normal(0, 3, (2, 4))
    phases, bends = rng.uniform(0, 2 * np.pi, 4), rng.normal(0, 0.03, (4, 2))
    varied = []
    for stroke in strokes:
        path = (stroke - middle) / size
        if rng.random() < 0.3:
            path = path[
                rng.integers(len(path) // 10 + 1) : len(path) - rng.integers(len(path) // 10 + 1)
            ]
        if rng.random() < 0.25:  # A mouse gives few points, and a shaky line.
            path = np.vstack([path[:: rng.integers(2, 5)], path[-1:]])
            path += rng.normal(0, 0.012, path.shape)
        path = (path + np.sin(path @ waves + phases) @ bends + rng.normal(0, 0.02, 2)) @ linear.T
        varied.append(path)
        if rng.random() < 0.08:
            varied.append(path[: rng.integers(len(path)) + 1] + rng.normal(0, 0.04, 2))
    return varied


def with_any_pen(strokes: list[Floats], rng: Rng) -> Bytes:
    image = strokes_to_image(strokes, Normalisation(pen=PEN * rng.uniform(0.7, 1.3)))
    assert image is not None
    return image


def warped(image: Bytes, rng: Rng) -> Bytes:
    """An MNIST image slightly turned, stretched, scaled and moved."""
    linear, middle = _random_linear_map(rng, 0.7) * rng.uniform(0.93, 1.1), np.full(2, SIDE / 2)
    affine = np.column_stack([linear, middle - linear @ middle + rng.normal(0, 0.5, 2)])
    picture = Image.fromarray(image).transform(
        (SIDE, SIDE), Image.Transform.AFFINE, affine.ravel().tolist(), Image.Resampling.BICUBIC
    )
    return np.asarray(picture)


NON_DIGITS = ("scribble", "zigzag", "coil", "filled shape", "dot", "dash", "cross")


def non_digit(kind: str, rng: Rng) -> list[Floats]:
    """Strokes that are no digit."""
    count = int(rng.integers(6, 22))
    if kind == "scribble":
        corners = rng.random((count + 2, 2))
        wander = ndimage.gaussian_filter1d(rng.normal(size=(25 * count, 2)), 6, axis=0)
        walk = rng.normal(size=(10 * count, 2)).cumsum(axis=0)
        strokes = [[corners], [wander], [walk], np.array_split(corners, count // 2)][
            rng.integers(4)
        ]
    elif kind == "zigzag":
        strokes = [np.column_stack([np.arange(count) % 2, np.linspace(0, 1, count)])]
        strokes[0] += rng.normal(0, rng.uniform(0, 0.1), (count, 2)) * (1, 0.3)
    elif kind == "coil":
        t = np.linspace(0, 1, 300)
        turn, inward = t * np.pi * count * 0.8, rng.random() < 0.5
        circle = np.column_stack([np.cos(turn), np.sin(turn)])
        strokes = [
            circle * t[:, None] if inward else circle + np.outer(t, (rng.uniform(1.5, 4), 0))
        ]
    elif kind == "filled shape":
        y = np.linspace(-1, 1, 3 * count)
        half_width = np.sqrt(1 - y * y) if rng.random() < 0.3 else np.ones_like(y)
        strokes = [np.column_stack([half_width * (-1) ** np.arange(len(y)), y])]
    elif kind == "dot":
        strokes = [np.zeros((1, 2))]
    elif kind == "dash":
        strokes = [np.column_stack([np.linspace(0, 1, 5), rng.normal(0, 0.02, 5)])]
    else:
        strokes = [np.array([[0, 0], [1, 1]]), np.array([[0, 1], [1, 0]])]
        strokes = [stroke + rng.normal(0, 0.06, (2, 2)) for stroke in strokes]
    linear = _random_linear_map(rng, rng.uniform(0, 1.3))
    if kind in ("zigzag", "coil", "filled shape"):
        turn = rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)])
        linear = linear @ [[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]
    return [stroke @ linear.T for stroke in strokes]
