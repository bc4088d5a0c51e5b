"""The formula as written, to set beside the safe one."""

import numpy as np

from softmax_core.arrays import Floats


def naive_softmax(scores: Floats) -> tuple[Floats, Floats]:
    """The exponentials, and their shares of their sum."""
    with np.errstate(all="ignore"):
        exponentials = np.exp(scores)
        return exponentials, exponentials / exponentials.sum()


LARGEST_EXPONENT = float(np.log(np.finfo(float).max))
