"""A column of cells, kept as text, and what it is likely to be: numbers, names or an ID."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from softmax_core.arrays import Floats, Ints
from softmax_core.data.cells import (
    WITH_UNIT,
    Texts,
    folded,
    is_missing,
    number_text,
    parse_numbers,
    strip_units,
)
from softmax_core.data.limits import MOST_CATEGORIES

NUMERIC_SHARE = 0.8  # of a column's filled cells, for the rest to count as slips
FEW_NUMBERS = 10  # So few may be codes, and more are measurements.
ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|index|no\.?|nr\.?|row|#))|.*([a-z]I[dD]|[编序学]号)")
PLACEHOLDER = re.compile(r"[\W_]*|#.*[!?]")  # a dash, say, or a spreadsheet's #DIV/0!


@dataclass(frozen=True, eq=False)
class Column:
    """Each different cell is kept, and interpreted, once."""

    name: str
    is_named: bool  # by the header
    values: Texts  # the different cells
    codes: Ints  # for each row, an index into `values`
    value_numbers: Floats  # for each value, its number or NaN

    @classmethod
    def of(cls, name: str, cells: Texts, decimal: str, *, is_named: bool = True) -> Self:
        encoded = cells.dictionary_encode()
        values = encoded.dictionary
        codes = encoded.indices.to_numpy().astype(np.min_scalar_type(len(values)))
        return cls(name, is_named, values, codes, parse_numbers(values, decimal))

    @property
    def numbers(self) -> Floats:
        """For each row, its number or NaN."""
        return self.value_numbers[self.codes]

    @cached_property
    def distinct_numbers(self) -> Floats:
        return np.unique(self.value_numbers[~np.isnan(self.value_numbers)])

    @cached_property
    def counts(self) -> Ints:
        """For each value, how many rows hold it."""
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def number_count(self) -> int:
        return int(self.counts[~np.isnan(self.value_numbers)].sum())

    @cached_property
    def words(self) -> Counter[str]:
        """The cells that are neither numbers nor missing."""
        rest = np.isnan(self.value_numbers)
        found = zip(self.values.filter(rest).to_pylist(), self.counts[rest].tolist(), strict=True)
        return Counter({cell: count for cell, count in found if not is_missing(cell)})

    @property
    def units(self) -> list[str]:
        """What stands after a number in its words."""
        return sorted({found[2] for word in self.words if (found := re.match(WITH_UNIT, word))})

    def without_units(self, decimal: str) -> Self:
        values = strip_units(self.values)
        return replace(self, values=values, value_numbers=parse_numbers(values, decimal))

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.distinct_numbers % 1 == 0).all())

    @cached_property
    def is_text(self) -> bool:
        words, few = self.words, len(self.distinct_numbers) <= FEW_NUMBERS
        if len(self.distinct_numbers) > 2:  # Beside fewer, a dash is itself a value.
            words = Counter({w: n for w, n in words.items() if not PLACEHOLDER.fullmatch(w)})
        if few and words.total() > 2:  # as in 1, 2, 3, "more"
            return True
        if not few and len(words) == 1:  # as in "unknown", however often
            return False
        return self.number_count < NUMERIC_SHARE * (self.number_count + words.total())

    def names(self) -> NDArray[Any]:
        """For each row, its name or None. Spellings that fold alike become the commonest one."""
        cells = [" ".join(cell.split()) for cell in self.values.to_pylist()]
        spellings: Counter[str] = Counter()
        for cell, count in zip(cells, self.counts.tolist(), strict=True):
            spellings[cell] += count
        usual = {folded(spelling): spelling for spelling, _ in reversed(spellings.most_common())}
        names = [None if is_missing(cell) else usual[folded(cell)] for cell in cells]
        return np.array(names, object)[self.codes]

    def classes(self) -> NDArray[Any]:
        """As `names`, with 9.0 spelled 9, unless that would make one class of 1.1 and 1.10."""
        if self.is_text:
            return self.names()
        cells = self.values.filter(~np.isnan(self.value_numbers)).to_pylist()
        if len({re.sub(r"[.,]0*$", "", cell.strip()) for cell in cells}) > len(
            self.distinct_numbers
        ):
            return self.names()
        names = [None if np.isnan(n) else number_text(n) for n in self.value_numbers]
        return np.array(names, object)[self.codes]

    @cached_property
    def is_id(self) -> bool:
        """Whether it only tells rows apart. In a file sorted by class it gives the answer away."""
        if self.is_text:
            names = [name for name in self.names() if name]
            return len(set(names)) > min(MOST_CATEGORIES, max(5, 0.9 * len(names)))
        numbers = self.distinct_numbers
        if not (self.is_whole and len(numbers) == self.number_count >= 5):
            return False
        counting = np.mean(np.diff(numbers) == 1) > 0.9
        starts = len(numbers) > 100 or numbers[0] in (0, 1)
        is_padded = any(re.match(r"0\d", cell) for cell in self.values[:1000].to_pylist())
        return bool((counting and starts) or is_padded or ID_NAME.fullmatch(self.name))
