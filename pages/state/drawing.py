"""What a visitor has drawn."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from softmax_core.arrays import Bytes
from softmax_core.digits.features import SIDE
from softmax_core.digits.strokes import strokes_to_image

PEN_WIDTH = 16
Stroke = tuple[tuple[int, int], ...]


@dataclass(frozen=True, eq=False)
class Drawing:
    strokes: tuple[Stroke, ...] = ()
    picture: Bytes | None = None  # in place of strokes: test digits or a photo's, side by side
    picture_note: str = ""

    def with_stroke(self, points: Any) -> "Drawing":
        """Ink takes a picture's place. No points change nothing."""
        if not points:
            return self
        return Drawing((*self.strokes, tuple((int(x), int(y)) for x, y in points)))

    def undone(self) -> "Drawing":
        return Drawing(self.strokes[:-1])

    def image(self) -> Bytes | None:
        if not self.strokes:
            return self.picture
        return strokes_to_image(self.strokes, dot=PEN_WIDTH / 2)

    def memento(self) -> dict[str, Any]:
        picture = None if self.picture is None else picture_to_text(self.picture)
        return {"strokes": self.strokes, "picture": picture, "note": self.picture_note}


def picture_to_text(picture: Bytes) -> str:
    return picture.tobytes().hex()


def picture_from_text(text: str) -> Bytes:
    return np.frombuffer(bytes.fromhex(text), np.uint8).reshape(SIDE, -1)


def restored_drawing(memento: dict[str, Any]) -> Drawing:
    drawing = Drawing()
    if picture := memento["picture"]:
        drawing = Drawing((), picture_from_text(picture), str(memento["note"]))
    for stroke in memento["strokes"]:
        drawing = drawing.with_stroke(stroke)
    return drawing
