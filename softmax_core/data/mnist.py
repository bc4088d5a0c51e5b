"""The MNIST that ships in `assets/`."""

import gzip
from dataclasses import dataclass
from functools import cache

import numpy as np

from softmax_core.arrays import Bytes, Ints
from softmax_core.assets import asset
from softmax_core.data.dataset import Dataset
from softmax_core.data.idx import parse_idx

DIGITS = tuple("0123456789")
FEWEST_ALIKE = 7  # of the ten classes, for images to count as digits
CREDIT = "MNIST: Yann LeCun, Corinna Cortes and Christopher Burges, from NIST data. CC BY-SA 3.0."


@dataclass(frozen=True)
class Digits:
    images: Bytes  # (m, 28, 28), read-only
    labels: Ints


@cache
def load_mnist() -> tuple[Digits, Digits]:
    """The 60,000 training and the 10,000 test digits."""

    def read(name: str) -> Bytes:
        return parse_idx(gzip.decompress(asset("mnist", f"{name}-ubyte.gz").read_bytes()))

    def digits(part: str) -> Digits:
        labels = read(f"{part}-labels-idx1").astype(int)
        labels.flags.writeable = False  # Every caller shares it.
        return Digits(read(f"{part}-images-idx3"), labels)

    return digits("train"), digits("t10k")


@cache
def mnist() -> Dataset:
    train, test = load_mnist()
    return Dataset(
        "mnist", "MNIST", DIGITS, train.images, train.labels, test.images, test.labels, digits=True
    )


def shows_digits(dataset: Dataset) -> bool:
    """Whether each class's mean image is most like that of MNIST's class of the same name.

    Names alone cannot tell: Fashion-MNIST's classes are also called 0 to 9.
    """
    if not dataset.has_images or dataset.class_names != DIGITS:
        return False
    theirs, ours = (
        (means - means.mean(axis=0)).reshape(len(DIGITS), -1)
        for means in (dataset.class_means, mnist().class_means)
    )
    likeness = theirs @ ours.T / np.linalg.norm(ours, axis=1)
    return bool(np.sum(likeness.argmax(axis=1) == np.arange(len(DIGITS))) >= FEWEST_ALIKE)
