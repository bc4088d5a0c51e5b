"""What the walk-through shows just now: its stage, its numbers, and the one that is pointed at."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from pages.live.channel import Values
from pages.widgets.form import Form, named
from softmax_core.arrays import Bytes
from softmax_core.assets import asset
from softmax_core.digits.features import SIDE
from softmax_core.lessons.one_digit import Working, places, step_downhill, work_out
from softmax_core.models.model import Model
from softmax_core.runs.path import path_settings
from softmax_core.runs.settings import Settings
from softmax_core.runs.shipped import shipped_paths

WORDS: dict[str, dict[str, str]] = tomllib.loads(asset("start.toml").read_text("utf-8"))
STAGES = list(WORDS)
CLASSES = range(10)
MIDDLE = SIDE * (SIDE + 1) // 2  # pixel
LAM = 0.01  # strong enough that the weights look like digits
# Each kind of number, and the stage that brings it in.
FIRST_SHOWN = {
    "pixel": "pixels",
    "weights": "weights",
    "score": "scores",
    "exp": "exp",
    "sum": "probabilities",
    "probability": "probabilities",
    "loss": "loss",
    "change": "step",
    "after": "step",
    "new_loss": "step",
}


class Spot(NamedTuple):
    """A number in the diagram."""

    kind: str
    k: int = 0  # its class, or which pixel it is

    def control(self) -> str:
        """The attributes that report a pointer, a tap or the keyboard's focus on it."""
        return f'data-hover data-reveal=".origin" {named("_at", f"{self.kind} {self.k}")}'


@dataclass(frozen=True)
class Moment:
    stage: str
    now: Working
    truth: int | None  # which digit the reader says it is
    after: Working  # the step downhill; the same as `now` until there is a truth
    spot: Spot  # the one that is pointed at, or else the stage's own example

    def shows(self, stage: str) -> bool:
        return STAGES.index(stage) <= STAGES.index(self.stage)

    def sources(self) -> set[Spot]:
        """The numbers that `spot` is worked out from."""
        kind, k = self.spot
        truth, pixels = self.truth or 0, Spot("pixels")
        return {
            "pixel": {Spot("drawing")},
            "weights": set(),
            "score": {pixels, Spot("weights", k)},
            "exp": {Spot("score", k)},
            "sum": {Spot("exp", j) for j in CLASSES},
            "probability": {Spot("exp", k), Spot("sum")},
            "loss": set() if self.truth is None else {Spot("probability", truth)},
            "change": {pixels, Spot("probability", k)},
            "after": {pixels, Spot("weights", k), Spot("change", k)},
            "new_loss": {Spot("after", truth), Spot("loss")},
        }[kind]

    def light(self, spot: Spot) -> str:
        """The CSS class of that part of the diagram."""
        return "pointed" if spot == self.spot else "source" * (spot in self.sources())


@cache
def model() -> Model:
    return shipped_paths()[path_settings(Settings())].at(LAM).model


def moment(values: Values, image: Bytes | None) -> Moment:
    form = Form(values)
    stage = form.option("stage", STAGES)
    x = np.zeros(SIDE**2) if image is None else image.ravel() / 255
    now = work_out(model().W, model().b, x)
    reached = STAGES[: STAGES.index(stage) + 1]
    truth = form.option("digit", [None, *CLASSES]) if "loss" in reached else None
    after = now if truth is None else step_downhill(now, truth)

    kinds = [kind for kind, first in FIRST_SHOWN.items() if first in reached]
    if truth is None:  # Nothing follows from the loss yet.
        kinds = [kind for kind in kinds if FIRST_SHOWN[kind] != "step"]
    spot = _spot(str(values.get("_at")), kinds) or _example(kinds[-1], now)
    return Moment(stage, now, truth, after, spot)


def _spot(text: str, kinds: list[str]) -> Spot | None:
    kind, _, k = text.partition(" ")
    count = SIDE**2 if kind == "pixel" else len(CLASSES)
    return Spot(kind, int(k)) if kind in kinds and k.isdecimal() and int(k) < count else None


def _example(kind: str, now: Working) -> Spot:
    if kind == "pixel":  # a grey one near the middle, so that paper and ink both lie around it
        from_middle = np.hypot(*(np.indices((SIDE, SIDE)) - SIDE // 2)).ravel()
        return Spot(kind, int(np.argmin(from_middle + SIDE * (abs(now.x - 0.6) > 0.3))))
    return Spot(kind, 0 if kind.endswith("loss") else int(now.scores.argmax()))


def two_places(value: float, sign: str = "") -> str:
    return f"{value:{sign}z,.2f}".replace("-", "−")


def three_digits(value: float, sign: str = "") -> str:
    return f"{value:{sign}z,.{places(value)}f}".replace("-", "−")


def percentage(share: float) -> str:
    return f"{100 * share:.{places(share) - 2}f}%"
