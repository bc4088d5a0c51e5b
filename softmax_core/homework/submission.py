"""Calls a student's function, and turns whatever happens into arrays or into advice."""

import io
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from softmax_core.homework.examples import OUTPUTS, Example, Outputs
from softmax_core.maths.softmax import Floats

SHAPES = (
    "X has a row per example, W a row per class, and y a class number from 0 per example. Print "
    "the .shape of each step. Is something transposed, or a size such as 10 written in? Has a "
    "sum or max lost an axis that keepdims=True would keep?"
)
HINTS: dict[type[Exception], tuple[str, str]] = {
    NotImplementedError: ("other", "It is not written yet. Start with J, then check again."),
    NameError: ("other", "Check the spelling, and that the import or cell defining it has run."),
    TypeError: ("other", "It is called as f(W, b, X, y, lam): four NumPy arrays and a number."),
    IndexError: ("shape", SHAPES),
}
SIZE_WORDS = ("shape", "dimension", "broadcast", "size", "axis")


@dataclass(frozen=True)
class Attempt:
    outputs: Outputs  # in the right shapes, with NaN for whatever could not be read
    faults: list[tuple[str, str]]  # each a kind of mistake, and advice
    error: Exception | None = None


@dataclass(frozen=True)
class Submission:
    function: Callable[..., Any]
    transposed: str = ""  # the arguments to hand over transposed
    _attempts: dict[Example, Attempt] = field(default_factory=dict)

    def attempt(self, example: Example) -> Attempt:
        if example not in self._attempts:
            self._attempts[example] = self._call(example)
        return self._attempts[example]

    def __call__(self, example: Example) -> Outputs:
        return self.attempt(example).outputs

    def _call(self, example: Example) -> Attempt:
        arrays = {name: getattr(example, name).copy() for name in "WbXy"}  # It may change them.
        arguments = [
            array.T if name in self.transposed else array for name, array in arrays.items()
        ]
        unread = {name: np.full_like(right, np.nan) for name, right in example.right().items()}
        try:
            with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
                returned = self.function(*arguments, example.lam)
        except Exception as error:
            return Attempt(unread, [advice_on(error)], error)
        if not isinstance(returned, tuple | list) or len(returned) != 3:
            kind, what = "shape", len(returned) if isinstance(returned, tuple | list) else 1
            if returned is None:
                kind, what = "other", 0
            advice = (
                f"Your function must end by returning three values: J, dW, db. It returns {what}."
            )
            return Attempt(unread, [(kind, advice)])
        outputs, faults = dict(unread), []
        for name, value in zip(OUTPUTS, returned, strict=True):
            array, shape = as_numbers(value), unread[name].shape
            if array is None:
                faults.append(("other", f"{name} is {value!r:.40} for now: it needs numbers."))
                continue
            if array.shape != shape:
                faults.append(("shape", advice_on_shape(name, array.shape, shape)))
            if array.size == unread[name].size:  # Read on, to find any other mistake too.
                flipped = array.shape != shape and array.shape[::-1] == shape
                outputs[name] = (array.T if flipped else array).reshape(shape)
        return Attempt(outputs, faults)


def as_numbers(value: Any) -> Floats | None:
    try:
        array = np.array(value.tolist() if hasattr(value, "tolist") else value)  # tensors too
    except ValueError:  # rows of different lengths
        return None
    return array.astype(float) if array.dtype.kind in "fiu" else None


def advice_on_shape(name: str, found: tuple[int, ...], wanted: tuple[int, ...]) -> str:
    if name == "J":
        return (
            f"J has shape {found}, but is one number for all the examples, and is returned first."
        )
    hint = "It is transposed." if found == wanted[::-1] else "The order is J, dW, db."
    return f"{name} has shape {found}, but needs the shape of {name[1]}, here {wanted}. {hint}"


def advice_on(error: Exception) -> tuple[str, str]:
    kind, hint = next(
        (advice for type_, advice in HINTS.items() if isinstance(error, type_)),
        ("other", "Run it on the example, and print each step up to that line."),
    )
    if isinstance(error, ValueError | RuntimeError) and any(w in str(error) for w in SIZE_WORDS):
        kind, hint = "shape", SHAPES
    # The first frame is ours, and the second is the student's function.
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    where = f" at line {own[-1].lineno} of {own[-1].name}" if own else ""
    line = f"\n    {own[-1].line}" if own and own[-1].line else ""
    said = traceback.format_exception_only(error)[0].strip()
    return kind, f"Your function stopped{where}:{line}\n    {said}\n{hint}"
