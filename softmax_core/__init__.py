"""Softmax regression: the mathematics, data and file formats behind Softmax Lab."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from softmax_core.data.built_in import built_in as built_in
    from softmax_core.data.mnist import load_mnist as load_mnist
    from softmax_core.data.tables import read_table as read_table
    from softmax_core.data.uploads import read_dataset as read_dataset
    from softmax_core.homework.check import check_homework as check_homework
    from softmax_core.models.arrays_in import check_gradient as check_gradient
    from softmax_core.models.estimator import SoftmaxRegression as SoftmaxRegression
    from softmax_core.models.model import load_model as load_model
    from softmax_core.models.teaching import teach as teach
    from softmax_core.runs.settings import Settings as Settings
    from softmax_core.runs.training import train as train

_HOMES = {
    "Settings": "runs.settings",
    "SoftmaxRegression": "models.estimator",
    "built_in": "data.built_in",
    "check_gradient": "models.arrays_in",
    "check_homework": "homework.check",
    "load_mnist": "data.mnist",
    "load_model": "models.model",
    "read_dataset": "data.uploads",
    "read_table": "data.tables",
    "teach": "models.teaching",
    "train": "runs.training",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    """Imports on first use: scikit-learn takes a second, and the app starts without it."""
    if name not in _HOMES:
        raise AttributeError(f"module 'softmax_core' has no attribute {name!r}")
    return getattr(import_module(f"softmax_core.{_HOMES[name]}"), name)
