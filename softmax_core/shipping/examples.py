"""The images and drawings that the `handwriting` model learns from."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from softmax_core.arrays import Bytes, Floats
from softmax_core.data.mnist import Digits
from softmax_core.digits.features import DIRECTIONS_LENGTH, image_features
from softmax_core.shipping.augment import NON_DIGITS, Rng, non_digit, unsteady, warped, with_any_pen
from softmax_core.shipping.forms import (
    DIGIT_FORMS,
    DOODLES,
    LETTERS,
    PLAIN_FORMS,
    struck_through,
    written,
)
from softmax_core.shipping.pen_digits import PenDigit
from softmax_core.shipping.rows import in_a_row
from softmax_core.shipping.symbols import Symbol

Strokes = list[Floats]

MNIST_COPIES, PEN_COPIES, SYMBOL_COPIES = 7, 10, 8  # varied copies of each, beside the original
NARROW_COPIES = 4
PER_FORM, PER_DOODLE, PAIRS = 500, 400, 10_000
STRUCK_FORMS = 12  # Slashed and barred 0s vary so much that they count as this many forms.
SCRAWLS = dict.fromkeys(NON_DIGITS, 1000) | {"scribble": 10_000, "dot": 100}
ALIKE_ABOVE = 0.875  # the cosine between two images' features


def scanned_digits(scanned: Digits, rng: Rng) -> Iterator[tuple[Bytes, int]]:
    for image, label in zip(scanned.images, scanned.labels, strict=True):
        yield image, label
        yield from ((warped(image, rng), label) for _ in range(MNIST_COPIES))


def pen_digits(digits: list[PenDigit], rng: Rng) -> Iterator[tuple[Strokes, int]]:
    for digit in digits:
        yield from ((copy, digit.label) for copy in _copies(digit.strokes, PEN_COPIES, rng))


def _generated(forms: dict[int, list[str]], rng: Rng, each: int) -> Iterator[tuple[Strokes, int]]:
    for label, ways in forms.items():
        for form in ways * each:
            yield unsteady(written(form, rng.uniform(0.5, 1), rng), rng), label


def taught_forms(
    digits: list[PenDigit], rng: Rng, each: int = PER_FORM
) -> Iterator[tuple[Strokes, int]]:
    yield from _generated(DIGIT_FORMS, rng, each)
    zeros = [digit.strokes for digit in digits if digit.label == 0 and len(digit.strokes) == 1]
    for i in rng.integers(len(zeros), size=STRUCK_FORMS * each):
        yield unsteady(struck_through(zeros[i], rng), rng), 0


def paths_only(digits: list[PenDigit], rng: Rng) -> Iterator[tuple[Strokes, int]]:
    """Plain digits and narrow ones: MNIST has their images, and the pen digits have few."""
    yield from _generated(PLAIN_FORMS, rng, PER_FORM)
    for label, ways in PLAIN_FORMS.items():  # Some hands, and a mouse, draw ruler-straight lines.
        yield from ((written(form, rng.uniform(0.5, 1), rng), label) for form in ways * PER_FORM)
    for digit in digits * NARROW_COPIES:
        width = rng.uniform(0.5, 0.9)
        yield [stroke * (width, 1) for stroke in unsteady(digit.strokes, rng)], digit.label


def made_up_non_digits(digits: list[PenDigit], rng: Rng) -> Iterator[Strokes]:
    for kind, count in SCRAWLS.items():
        yield from (non_digit(kind, rng) for _ in range(count))
    for form in [*LETTERS.values(), *DOODLES.values()] * PER_DOODLE:
        yield unsteady(written(form, rng.uniform(0.7, 1.2), rng), rng)
    # Two digits are not one, which is how the model tells where a number's digits part.
    # The pen digits are wide, and have few of the plain 1s that are so easily overlooked.
    hands = [digit.strokes for digit in digits]
    hands += [written("50 54 59", 1, rng) for _ in range(len(digits) // 3)]
    for pair in rng.integers(len(hands), size=(PAIRS, 2)):
        narrow = [[stroke * (0.7, 1) for stroke in hands[i]] for i in pair]
        left, right = in_a_row(narrow, rng)
        yield left + right


def real_non_digits(symbols: list[Symbol], rng: Rng) -> Iterator[Strokes]:
    for symbol in symbols:
        yield from _copies(symbol.strokes, SYMBOL_COPIES, rng)


def unlike_digits(symbols: list[Symbol], scanned: Digits, digits: list[PenDigit]) -> list[Symbol]:
    """Leaves out each character whose usual drawing has a twin among the digits, as o and θ do."""
    rng = np.random.default_rng(0)
    twins = [
        *scanned.images[:5000],
        *(with_any_pen(digit.strokes, rng) for digit in digits[::3]),
        *(with_any_pen(form, rng) for form, _ in taught_forms(digits, rng, PER_FORM // 20)),
    ]
    known, kept = image_features(np.array(twins), "directions"), list[Symbol]()
    for _, same in groupby(symbols, lambda symbol: (symbol.alphabet, symbol.character)):
        drawings = list(same)
        X = image_features(np.array([with_any_pen(d.strokes, rng) for d in drawings]), "directions")
        if np.median((X @ known.T).max(axis=1)) < ALIKE_ABOVE * DIRECTIONS_LENGTH**2:
            kept += drawings
    return kept


def _copies(strokes: Strokes, count: int, rng: Rng) -> Iterator[Strokes]:
    yield strokes
    yield from (unsteady(strokes, rng) for _ in range(count))
