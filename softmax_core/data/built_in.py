"""The data sets that every visitor has."""

from dataclasses import replace
from functools import cache

from softmax_core.checks import check_choice
from softmax_core.data.dataset import Dataset
from softmax_core.data.mnist import mnist
from softmax_core.data.reading import Reading
from softmax_core.data.tables import Table
from softmax_core.data.uploads import table_dataset

BUILT_IN = {"mnist": "MNIST", "iris": "Iris", "wine": "Wine"}


@cache
def built_in(key: str) -> Dataset:
    check_choice("key", key, BUILT_IN)
    if key == "mnist":
        return mnist()
    from sklearn import datasets  # slow to import, and only tables need it

    bunch = {"iris": datasets.load_iris, "wine": datasets.load_wine}[key](as_frame=True)
    table = Table(bunch.data, bunch.target_names[bunch.target], "class", (), Reading())
    return replace(table_dataset(table, key), title=BUILT_IN[key])
