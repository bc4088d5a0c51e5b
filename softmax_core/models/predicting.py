"""A model's answers for the lines of a file."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from softmax_core.arrays import Floats
from softmax_core.data.encoding import TableEncoding
from softmax_core.data.uploads import read_unlabelled
from softmax_core.digits.features import ImageFeatures
from softmax_core.files import Source


def predict_file(
    source: Source,
    features: ImageFeatures | TableEncoding,
    class_names: tuple[str, ...],
    predict_proba: Callable[[Any], Floats],
) -> pd.DataFrame:
    rows = read_unlabelled(source, features if isinstance(features, TableEncoding) else None)
    return pd.DataFrame({"prediction": np.array(class_names)[predict_proba(rows).argmax(axis=1)]})
