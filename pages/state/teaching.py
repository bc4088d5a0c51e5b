"""The symbols that a visitor is teaching, and the model that follows from them."""

import json
import zlib
from base64 import b64decode, b64encode
from collections import deque
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import count
from typing import Any, NamedTuple
from unicodedata import category

import numpy as np

from pages.state.drawing import Drawing, restored_drawing
from softmax_core.arrays import Bytes
from softmax_core.assets import asset
from softmax_core.digits.features import SIDE
from softmax_core.digits.symbols import strokes_to_symbol
from softmax_core.models.model import Model
from softmax_core.models.teaching import teach_images

FEWEST_CLASSES, MOST_CLASSES, MOST_EXAMPLES = 2, 10, 20  # the last, of each class
LONGEST_NAME, MOST_UNDOS = 24, 50


@dataclass(frozen=True)
class Symbol:
    """A class. Each example is the bytes of a 28 × 28 image."""

    name: str
    examples: tuple[bytes, ...] = ()

    @cached_property
    def images(self) -> Bytes:
        return np.frombuffer(b"".join(self.examples), np.uint8).reshape(-1, SIDE, SIDE)

    @cached_property
    def memento(self) -> tuple[str, str]:
        return self.name, b64encode(zlib.compress(b"".join(self.examples))).decode()


Symbols = tuple[Symbol, ...]
BLANK = Symbol("Symbol 1"), Symbol("Symbol 2")


class Sample(Drawing):
    """What is on the pad at first. The visitor's own ink takes its place."""

    def with_stroke(self, points: Any) -> Drawing:
        return Drawing().with_stroke(points) if points else self


class Change(NamedTuple):
    name: str
    before: Symbols
    taken: Drawing = Drawing()  # from the pad


class Teaching:
    def __init__(self) -> None:
        self.symbols, self.drawing = opening_example()
        self.history: deque[Change] = deque(maxlen=MOST_UNDOS)
        self._fitted: tuple[list[tuple[bytes, ...]], Model] | None = None

    @property
    def taught(self) -> dict[str, Bytes]:
        """The images of each class that has any."""
        return {symbol.name: symbol.images for symbol in self.symbols if symbol.examples}

    @property
    def is_blank(self) -> bool:
        return self.symbols == BLANK

    def model(self) -> Model | None:
        """None until two classes have examples. It is fitted again only when they change."""
        examples = [symbol.examples for symbol in self.symbols if symbol.examples]
        if len(examples) < FEWEST_CLASSES:
            return None
        if self._fitted is None or self._fitted[0] != examples:
            self._fitted = examples, teach_images({k: list(v) for k, v in self.taught.items()})
        return replace(self._fitted[1], class_names=tuple(self.taught))

    def add_example(self, k: int) -> None:
        """Moves the drawing from the pad into class k."""
        symbol, image = self.symbols[k], strokes_to_symbol(self.drawing.strokes)
        if image is None:
            return
        if len(symbol.examples) >= MOST_EXAMPLES:
            raise ValueError(f"A class holds up to {MOST_EXAMPLES} examples. Remove one first.")
        self._put("adding", k, Symbol(symbol.name, (*symbol.examples, image.tobytes())))
        self.history[-1], self.drawing = self.history[-1]._replace(taken=self.drawing), Drawing()

    def remove_example(self, k: int, i: int) -> None:
        name, examples = self.symbols[k].name, self.symbols[k].examples
        self._put("removing", k, Symbol(name, examples[:i] + examples[i + 1 :]))

    def rename(self, k: int, typed: str) -> None:
        """An empty name changes nothing."""
        text = "".join(c for c in typed if category(c) not in ("Cc", "Cs"))  # no control codes
        name = " ".join(text[:LONGEST_NAME].split())
        if name in ("", self.symbols[k].name):
            return
        if name in (symbol.name for symbol in self.symbols):
            raise ValueError(f"There is already a class called “{name}”. Choose another name.")
        self._put("renaming", k, Symbol(name, self.symbols[k].examples))

    def add_class(self) -> None:
        if len(self.symbols) < MOST_CLASSES:
            self._change("adding", (*self.symbols, _unnamed(self.symbols)))

    def remove_class(self, k: int) -> None:
        if len(self.symbols) > FEWEST_CLASSES:
            self._put("removing", k)

    def clear(self) -> None:
        self._change("clearing", BLANK)
        if isinstance(self.drawing, Sample):
            self.drawing = Drawing()

    def undo(self) -> None:
        """A drawing that went to the wrong class returns to the pad, if that is still empty."""
        if self.history:
            _, self.symbols, taken = self.history.pop()
            self.drawing = self.drawing if self.drawing.strokes else taken

    def _put(self, change: str, k: int, *instead: Symbol) -> None:
        self._change(change, (*self.symbols[:k], *instead, *self.symbols[k + 1 :]))

    def _change(self, change: str, symbols: Symbols) -> None:
        if symbols != self.symbols:
            self.history.append(Change(change, self.symbols))
            self.symbols = symbols

    def memento(self) -> dict[str, Any]:
        """With the last change, so that it can still be undone after a reload."""
        return {
            "symbols": _packed(self.symbols),
            "last": [(change.name, _packed(change.before)) for change in list(self.history)[-1:]],
            "drawing": None if isinstance(self.drawing, Sample) else self.drawing.memento(),
        }

    def restore(self, memento: dict[str, Any]) -> None:
        self.symbols = _unpacked(memento["symbols"])
        self.history.clear()
        self.history.extend(Change(str(name), _unpacked(kept)) for name, kept in memento["last"])
        if memento["drawing"]:
            self.drawing = restored_drawing(memento["drawing"])


def _packed(symbols: Symbols) -> list[tuple[str, str]]:
    return [symbol.memento for symbol in symbols]


def _unpacked(mementos: list[tuple[str, str]]) -> Symbols:
    return tuple(_restored(name, packed) for name, packed in mementos[:MOST_CLASSES])


def _restored(name: str, packed: str) -> Symbol:
    pixels = zlib.decompressobj().decompress(b64decode(packed), MOST_EXAMPLES * SIDE**2)
    return Symbol(str(name), tuple(map(bytes, np.frombuffer(pixels, "B").reshape(-1, SIDE**2))))


def _unnamed(others: Symbols) -> Symbol:
    names = (f"Symbol {number}" for number in count(len(others) + 1))
    return Symbol(next(name for name in names if all(name != other.name for other in others)))


@cache
def opening_example() -> tuple[Symbols, Drawing]:
    example = json.loads(asset("symbols.json").read_text("utf-8"))
    symbols = tuple(
        Symbol(name, tuple(np.asarray(strokes_to_symbol(strokes)).tobytes() for strokes in some))
        for name, some in example["classes"].items()
    )
    return symbols, Sample(Drawing().with_stroke(example["pad"][0]).strokes)
