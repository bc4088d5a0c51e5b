"""The data sets that every visitor has."""

from functools import cache

from softmax_core.data.dataset import Dataset
from softmax_core.data.mnist import mnist

BUILT_IN = {"mnist": "MNIST", "iris": "Iris", "wine": "Wine"}


@cache
def built_in(key: str) -> Dataset:
    if key == "mnist":
        return mnist()
    from sklearn import datasets  # slow to import, and only tables need it

    from softmax_core.data.tables import Table
    from softmax_core.data.uploads import table_dataset

    bunch = {"iris": datasets.load_iris, "wine": datasets.load_wine}[key](as_frame=True)
    table = Table(bunch.data, bunch.target_names[bunch.target], "class", ())
    return table_dataset(table, key, BUILT_IN[key])
