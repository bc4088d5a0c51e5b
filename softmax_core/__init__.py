"""Softmax regression: the mathematics, data and file formats behind Softmax Lab."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from softmax_core.data.mnist import load_mnist
    from softmax_core.data.tables import read_table
    from softmax_core.models.arrays_in import check_gradient
    from softmax_core.models.estimator import SoftmaxRegression
    from softmax_core.models.model import load_model

__all__ = ["SoftmaxRegression", "check_gradient", "load_mnist", "load_model", "read_table"]

_HOMES = {
    "SoftmaxRegression": "models.estimator",
    "check_gradient": "models.arrays_in",
    "load_mnist": "data.mnist",
    "load_model": "models.model",
    "read_table": "data.tables",
}


def __getattr__(name: str) -> object:
    """Imports on first use: scikit-learn takes a second, and the app starts without it."""
    if name not in _HOMES:
        raise AttributeError(f"module 'softmax_core' has no attribute {name!r}")
    return getattr(import_module(f"softmax_core.{_HOMES[name]}"), name)
