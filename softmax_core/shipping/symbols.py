"""Reads Omniglot's drawings, from a zip of its stroke files."""

import io
import re
import zipfile
from dataclasses import dataclass

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.files import Source, read_bytes

CREDIT = "Omniglot: Brenden Lake, Ruslan Salakhutdinov and Joshua Tenenbaum, 2015. MIT licence."
_NAME = re.compile(r"([^/]+)/character(\d+)/\d+_(\d+)\.txt$")


@dataclass(frozen=True)
class Symbol:
    alphabet: str
    character: int  # from 1, within its alphabet
    drawer: int  # from 1 to 20, within its alphabet
    strokes: list[Floats]  # in pixels of a 105 × 105 canvas; y grows downward


def read_symbols(source: Source) -> list[Symbol]:
    """In order of alphabet, character and drawer."""
    problem = "No symbols here: this should be Omniglot's strokes_background_small1.zip."
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(source, 50))) as archive:
            symbols = [
                Symbol(found[1], int(found[2]), int(found[3]), _strokes(archive.read(name)))
                for name in sorted(archive.namelist())
                if (found := _NAME.search(name))
            ]
    except zipfile.BadZipFile:
        raise ValueError(problem) from None
    if not symbols:
        raise ValueError(problem)
    return symbols


def _strokes(drawing: bytes) -> list[Floats]:
    """After START come lines of x,y,time with y growing upward, and BREAK after each stroke."""
    blocks = drawing.decode().replace("START", "").replace(",", " ").split("BREAK")
    numbers = [np.array(block.split(), float) for block in blocks]
    return [flat.reshape(-1, 3)[:, :2] * (1, -1) for flat in numbers if flat.size]
