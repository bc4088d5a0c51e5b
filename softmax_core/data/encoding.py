"""Turns a table into numbers: fitted by scikit-learn, and kept as plain values for saving."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from softmax_core.arrays import Floats, Ints
from softmax_core.data.cells import LARGEST, folded, is_missing, number_text, texts
from softmax_core.data.columns import Column

if TYPE_CHECKING:
    import pandas as pd

MISSING = "(missing)"


@dataclass(frozen=True)
class NumberColumn:
    name: str
    fill: float  # the training median, for missing cells
    mean: float
    scale: float

    @property
    def feature_names(self) -> list[str]:
        return [self.name]

    def encode(self, cells: pd.Series) -> Floats:
        if cells.dtype.kind in "iuf":
            numbers = cells.to_numpy(float, na_value=np.nan)
        else:
            column = _column(self.name, cells)
            if column.words and not column.number_count:
                example = next(iter(column.words))
                raise ValueError(f"Column “{self.name}” should hold numbers, not “{example}”.")
            numbers = column.numbers
        filled = np.where(np.abs(numbers) < LARGEST, numbers, self.fill)
        return ((filled - self.mean) / self.scale)[:, None]


@dataclass(frozen=True)
class TextColumn:
    name: str
    categories: tuple[str, ...]  # one feature each; a value never seen sets none of them

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.name} = {category}" for category in self.categories]

    def encode(self, cells: pd.Series) -> Floats:
        column = _column(self.name, cells)
        found = self.positions(column)[column.codes]
        return np.asarray(found[:, None] == np.arange(len(self.categories)), float)

    def positions(self, column: Column) -> Ints:
        """The category of each of the column's different values, or −1."""
        position = {folded(category): index for index, category in enumerate(self.categories)}

        def find(cell: str, number: float) -> int:
            name = MISSING if is_missing(cell) else folded(cell)
            if name not in position and not np.isnan(number):
                name = number_text(number)  # Programs write the category 2 as 2.0.
            return position.get(name, -1)

        return np.array([*map(find, column.values.to_pylist(), column.value_numbers)], int)


def _column(name: str, cells: pd.Series) -> Column:
    return Column.of(name, texts(cells.astype(str).where(cells.notna(), "").tolist()), ".")


@dataclass(frozen=True)
class TableEncoding:
    columns: tuple[NumberColumn | TextColumn, ...]
    decimal: str | None = None  # the training file's mark, if it is known

    @property
    def feature_names(self) -> list[str]:
        return [name for column in self.columns for name in column.feature_names]

    def encode(self, table: pd.DataFrame) -> Floats:
        by_name = {folded(str(name)): name for name in table.columns}
        for column in self.columns:
            if folded(column.name) not in by_name:
                raise ValueError(f"The model needs a column “{column.name}”, and there is none.")
        return np.hstack([c.encode(table[by_name[folded(c.name)]]) for c in self.columns])


def fit_encoding(training: pd.DataFrame, decimal: str | None = None) -> TableEncoding:
    """Numbers are imputed and standardised; text is one-hot encoded."""
    from sklearn.impute import SimpleImputer  # slow to import, and only tables need it
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    columns: dict[str, NumberColumn | TextColumn] = {}
    numbers = training.select_dtypes("number")
    if len(numbers.columns):
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        scaler = StandardScaler().fit(imputer.fit_transform(numbers.to_numpy(float)))
        for name, *values in zip(
            numbers.columns, imputer.statistics_, scaler.mean_, scaler.scale_, strict=True
        ):
            columns[name] = NumberColumn(name, *map(float, values))
    for name in training.columns.difference(numbers.columns):
        encoder = OneHotEncoder().fit(training[[name]].fillna(MISSING).to_numpy(object))
        columns[name] = TextColumn(name, tuple(encoder.categories_[0]))
    return TableEncoding(tuple(columns[name] for name in training.columns), decimal)
