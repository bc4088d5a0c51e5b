"""The diagram: the drawing, its pixels, and then a column for each stage, with a row per class."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from pages.views.start.moment import (
    CLASSES,
    MIDDLE,
    Moment,
    Spot,
    model,
    percentage,
    three_digits,
    two_places,
)
from softmax_core.arrays import Floats
from softmax_core.digits.features import SIDE
from softmax_core.lessons.one_digit import Working
from softmax_core.pictures.markup import ink
from softmax_core.pictures.png import class_colour, weights_url
from softmax_core.pictures.weights import colour_limit, palette_indexes

SCORE_RANGE = 5  # Bars keep their scale while the pen moves, unless a score outgrows it.


def heading(title: str, how: str) -> str:
    return f'<div class="heading"><b>{title}</b><small>{how}</small></div>'


def signed_picture(values: Floats, limit: float, name: str) -> str:
    url = weights_url(palette_indexes(values.reshape(SIDE, SIDE), limit))
    return f'<img src="{url}" alt="{name}">'


@cache
def weight_limit() -> float:
    return colour_limit(model().W)


@cache
def weights_picture(k: int) -> str:
    return signed_picture(model().W[k], weight_limit(), f"The weights of class {k}")


def pixels_picture(moment: Moment) -> str:
    return ink(np.rint(255 * moment.now.x).reshape(SIDE, SIDE), "The drawing's pixels")


def change_picture(moment: Moment, k: int) -> str:
    """On a scale of their own: on the weights' scale, one step would not show."""
    changes = moment.after.W - moment.now.W
    limit = 1.2 * float(abs(changes).max()) or 1
    return signed_picture(changes[k], limit, f"The change in the weights of class {k}")


def pixels(moment: Moment) -> str:
    picture, marker = pixels_picture(moment), ""
    if moment.spot.kind == "pixel":
        row, column = divmod(moment.spot.k, SIDE)
        marker = f'<i style="--down:{row};--along:{column}"></i>'
    return heading("784 numbers", "28 × 28 pixels") + (
        f'<div class="pixel-grid {moment.light(Spot("pixels"))}">{picture}{marker}</div>'
    )


@cache
def pixel_targets() -> str:
    """Lies over the pixels. It never changes, so it is sent once. One takes the focus."""
    return "".join(
        f'<button {Spot("pixel", j).control()} aria-label="The middle pixel"></button>'
        if j == MIDDLE
        else f"<i data-pick {Spot('pixel', j).control()}></i>"
        for j in range(SIDE**2)
    )


def wires(moment: Moment) -> str:
    """From the pixels to each class. The lit one is drawn last, on top."""
    lit = moment.spot.k if Spot("pixels") in moment.sources() else None
    paths = (
        f'<path class="{"source" * (k == lit)}" d="M0 2.5C.6 2.5 .3 {k}.5 1 {k}.5"/>'
        for k in sorted(CLASSES, key=lambda k: k == lit)
    )
    frame = 'viewBox="0 0 1 10" preserveAspectRatio="none" aria-hidden="true"'
    return f"<svg {frame}>{''.join(paths)}</svg>"


def _cell(moment: Moment, spot: Spot, content: str, kind: str = "") -> str:
    is_true = spot.k == moment.truth and kind != "total"
    classes = f"cell {kind} {moment.light(spot)} {'true' * is_true}"
    more = f'aria-description="class {spot.k}"' * (kind != "total")
    return f'<button class="{classes}" {spot.control()} {more}>{content}</button>'


def _column(moment: Moment, kind: str, head: str, contents: Iterable[str], foot: str = "") -> str:
    cells = "".join(_cell(moment, Spot(kind, k), content) for k, content in enumerate(contents))
    return f'<div class="column {kind}" role="group" aria-label="{kind}">{head}{cells}{foot}</div>'


def _total(moment: Moment, kind: str, name: str, text: str) -> str:
    return _cell(moment, Spot(kind), f"<small>{name}</small> <b>{text}</b>", "total")


def _bar(text: str, start: float, end: float, is_largest: bool) -> str:
    """`start` and `end` are shares of the width."""
    tag, place = "b" if is_largest else "span", f"left:{start:.1%};width:{end - start:.1%}"
    bar = f'<i class="{"negative" * text.startswith("−")}" style="{place}"></i>'
    return f'<{tag}>{text}</{tag}><span class="track">{bar}</span>'


def weights(moment: Moment) -> str:
    head = heading("× weights" if moment.shows("scores") else "Weights", "784 per class")
    pictures = (
        f'<b style="border-color:{class_colour(k)}">{k}</b>{weights_picture(k)}' for k in CLASSES
    )
    return _column(moment, "weights", head, pictures)


def _scores(moment: Moment) -> str:
    scores = moment.now.scores
    width = 2 * max(SCORE_RANGE, abs(scores).max())
    bars = (
        _bar(two_places(z), 0.5 + min(z, 0) / width, 0.5 + max(z, 0) / width, z == scores.max())
        for z in scores
    )
    return _column(moment, "score", heading("Scores", "all added up"), bars)


def _exps(moment: Moment) -> str:
    exps, foot = moment.now.exps, ""
    if moment.shows("probabilities"):
        foot = _total(moment, "sum", "sum", two_places(moment.now.total))
    bars = (
        _bar(three_digits(e) if e >= 1e-3 else "&lt;0.001", 0, e / exps.max(), e == exps.max())
        for e in exps
    )
    return _column(moment, "exp", heading("exp", "of the score"), bars, foot)


def _shares(working: Working) -> list[str]:
    shares = working.probabilities
    return [
        _bar(percentage(p) if p >= 1e-4 else "&lt;0.01%", 0, p, p == shares.max()) for p in shares
    ]


def _probabilities(moment: Moment) -> str:
    foot = ""
    if moment.shows("loss"):
        loss = "?" if moment.truth is None else two_places(moment.now.loss(moment.truth))
        foot = _total(moment, "loss", "loss", loss)
    head = heading("Probability", "exp ÷ sum")
    return _column(moment, "probability", head, _shares(moment.now), foot)


def _step(moment: Moment) -> str:
    if moment.truth is None:
        return ""
    changes = (change_picture(moment, k) for k in CLASSES)
    loss = _total(moment, "new_loss", "new loss", two_places(moment.after.loss(moment.truth)))
    return _column(moment, "change", heading("Step", "change"), changes) + _column(
        moment, "after", heading("After", "the step"), _shares(moment.after), loss
    )


def numbers(moment: Moment) -> str:
    columns = {"scores": _scores, "exp": _exps, "probabilities": _probabilities, "step": _step}
    return "".join(column(moment) for stage, column in columns.items() if moment.shows(stage))
