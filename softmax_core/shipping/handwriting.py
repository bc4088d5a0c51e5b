"""The `handwriting` model: softmax regression on edge directions, of MNIST and of pen strokes."""

import numpy as np

from softmax_core.data import mnist
from softmax_core.digits.features import image_features
from softmax_core.digits.strokes import strokes_to_image
from softmax_core.maths.objective import Objective
from softmax_core.models.model import Model
from softmax_core.shipping import pen_digits
from softmax_core.shipping.augment import NON_DIGITS, non_digit, unsteady, warped, with_any_pen
from softmax_core.solvers.driver import Method, minimise

LAM = 1.5e-5
MNIST_COPIES, PEN_COPIES = 5, 14  # varied copies of each digit, beside the original
NON_DIGIT_COUNTS = dict.fromkeys(NON_DIGITS, 1500) | {"scribble": 16_000, "dot": 100}


def fit_handwriting(
    scanned: mnist.Digits, written: list[pen_digits.PenDigit], lam: float = LAM
) -> Model:
    """Non-digits are further classes of the same fit. Without them, a softmax over ten remains."""
    rng = np.random.default_rng(0)
    examples = [
        *zip(scanned.images, scanned.labels, strict=True),
        *(
            (warped(image, rng), label)
            for image, label in zip(scanned.images, scanned.labels, strict=True)
            for _ in range(MNIST_COPIES)
        ),
        *((strokes_to_image(digit.strokes), digit.label) for digit in written),
        *(
            (with_any_pen(unsteady(digit.strokes, rng), rng), digit.label)
            for digit in written * PEN_COPIES
        ),
        *(
            (with_any_pen(non_digit(kind, rng), rng), label)
            for label, kind in enumerate(NON_DIGITS, 10)
            for _ in range(NON_DIGIT_COUNTS[kind])
        ),
    ]
    images, labels = (np.array(part) for part in zip(*examples, strict=True))
    objective = Objective(image_features(images, "directions"), labels, 10 + len(NON_DIGITS), lam)
    fit = minimise(objective, Method())
    about = {
        "settings": {"lam": lam, "solver": "auto", "features": "directions"},
        "made": (
            f"{fit.outcome} after {fit.iterations} iterations on {len(labels):,} images: "
            f"{len(scanned.labels):,} MNIST digits with {MNIST_COPIES} warped copies each, "
            f"{len(written):,} pen digits with {PEN_COPIES} varied copies each, and generated "
            f"non-digits ({', '.join(NON_DIGITS)})"
        ),
        "data": [mnist.CREDIT, pen_digits.CREDIT],
    }
    digits, others = np.split(fit.point.params, [10])
    centre = digits.mean(axis=0)  # Changes no probability, and makes the ten read as a usual fit.
    digits, others = (digits - centre).astype(np.float32), (others - centre).astype(np.float32)
    return Model(
        digits[:, :-1], digits[:, -1], mnist.DIGITS, "directions", True, about, non_digits=others
    )
