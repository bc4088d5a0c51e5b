"""What a visitor has on Draw: the writing on its pad, and their corrections of the model."""

import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pages.state.drawing import Drawing, picture_from_text, picture_to_text, restored_drawing
from softmax_core.digits.ink import Ink, pictured
from softmax_core.models.corrections import LEARNED_ABOVE, MOST_REMEMBERED
from softmax_core.models.model import NOT_A_DIGIT, Model, load_model

ANSWERS = (*"0123456789", NOT_A_DIGIT)


@dataclass(frozen=True, eq=False)
class Correction:
    digit: Ink
    answer: int  # the right one, as an index of ANSWERS
    before: Model
    after: Model


@dataclass
class Slate:
    drawing: Drawing = field(default_factory=Drawing)
    corrections: list[Correction] = field(default_factory=list)
    touched: float = field(default_factory=time.time)
    photos: int = 0  # counts uploads, to give each an empty uploader

    @property
    def model(self) -> Model:
        return self.corrections[-1].after if self.corrections else load_model("handwriting")

    def correct(self, digit: Ink, answer: int) -> None:
        if not digit.images.any():
            raise ValueError("The model sees no ink there, so it has nothing to learn from.")
        if len(self.corrections) >= MOST_REMEMBERED:
            raise ValueError(f"That makes {MOST_REMEMBERED} corrections. Forget some to go on.")
        after = self.model.corrected(digit, ANSWERS[answer])
        self.corrections.append(Correction(digit, answer, self.model, after))

    def agrees(self, digit: Ink, answer: int) -> bool:
        """Whether that correction would teach the model nothing."""
        return bool(self.model.shares(digit)[0, answer] > LEARNED_ABOVE)

    @property
    def is_clean(self) -> bool:
        return not (self.corrections or self.drawing.strokes) and self.drawing.picture is None

    def wipe(self) -> None:
        self.drawing, self.corrections = Drawing(), []

    def memento(self) -> dict[str, Any]:
        told = [
            (picture_to_text(each.digit.images), each.answer, each.digit.paths.tobytes().hex())
            for each in self.corrections
        ]
        return {"drawing": self.drawing.memento(), "corrections": told, "touched": self.touched}

    def restore(self, memento: dict[str, Any]) -> None:
        """The same corrections, made again in order, give the same model."""
        self.drawing, self.corrections = restored_drawing(memento["drawing"]), []
        self.touched = float(memento["touched"])
        for image, answer, *path in memento["corrections"]:
            digit = pictured(picture_from_text(image))
            if path:
                digit.paths[:] = np.frombuffer(bytes.fromhex(*path), np.float32)
            self.correct(digit, int(answer))
