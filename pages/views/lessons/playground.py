"""The playground's state, which lives in the lesson's link, and what a hand does to it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pages.live.channel import Action, Values
from pages.state.visitor import Visitor
from pages.views.lessons.lesson import from_link, to_link
from pages.widgets.form import Form
from softmax_core.lessons.plane import POINT_SETS
from softmax_core.lessons.playground import Board, fresh_board
from softmax_core.pictures.numbers import lam_text
from softmax_core.pictures.plane import EXTENT, place_of

CLASSES, ERASER = "ABCDE", "erase"
MOST_POINTS = 300  # which fit in a link
# λ × rate stays below 2, so that the weights can jump about but never run away.
LAMS, LAM = (0, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3), 3e-3
RATES, RATE = (0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 5), 0.3
FLAT = 1e-3  # Play rests once no slope is steeper.
FRAME_SECONDS = 0.03
PARAMETERS = {f"_w{k}{j}": (k, j) for k in range(len(CLASSES)) for j in range(4)}  # by slider


def descent_settings(form: Form) -> tuple[float, float]:
    return (
        form.slider("decay", "λ (weight decay)", LAMS, LAM, lam_text),
        form.slider("rate", "Learning rate", RATES, RATE),
    )


def is_playing(values: Values) -> bool:
    return Form(values).option("play", [False, True])


def steps_taken(values: Values) -> int:
    text = values.get("step", "")
    return int(text) if text.isdecimal() and len(text) < 9 else 0


def tool(values: Values, board: Board) -> str:
    return Form(values).option("tool", [*CLASSES[: len(board.b)], ERASER])


def kept_board(values: Values) -> Board:
    """Whatever part of the link is damaged starts afresh."""
    form = Form(values)
    board = fresh_board(form.option("points", list(POINT_SETS)))
    board = board.using_distance(form.option("distance", [False, True]))
    params = from_link(values, "weights", board.params.shape[1])
    if params is not None and params.shape == board.params.shape:
        board = replace(board, params=params)
    dots = from_link(values, "dots", 3)
    if dots is not None and np.isin(dots[:, 2], range(len(board.b))).all():
        points, y = dots[:MOST_POINTS, :2], dots[:MOST_POINTS, 2]
        board = replace(board, points=points.clip(-EXTENT, EXTENT).round(2), y=y.astype(int))
    return board


def dragged(board: Board, drag: dict[str, Any], pen: str) -> tuple[Board, int | None]:
    """The board after a drag on the plane, and which point is in the hand."""
    place, (kind, _, number) = place_of(drag["x"], drag["y"]), (drag["grip"] or "").partition(" ")
    i, is_outside = int(number or 0), np.abs(place).max() >= EXTENT
    if kind == "arrow" and drag["moved"] and i < len(board.b):
        return board.with_params(i, slice(2), place), None
    if kind == "line" and drag["moved"] and i < len(board.b):  # Its score is zero under the hand.
        return board.with_params(i, -1, -board.W[i, :2] @ place), None
    if kind == "point" and i < len(board.y):
        if pen == ERASER or is_outside:
            return board.without(i), None
        return board.with_point_at(i, place) if drag["moved"] else board, i
    if not kind and pen != ERASER and not is_outside and len(board.y) < MOST_POINTS:
        return board.with_point(place, CLASSES.index(pen)), len(board.y)
    return board, None


def _with_parameter(board: Board, name: str, text: str) -> Board:
    k, j = PARAMETERS[name]
    is_shown = k < len(board.b) and j < board.params.shape[1]
    return board.with_params(k, j, float(text)) if is_shown else board


def _descend(visitor: Visitor, board: Board, values: Values, steps: int) -> Board:
    board = board.descended(*descent_settings(Form(values)), steps)
    visitor.choose("weights", to_link(board.params))
    visitor.choose("step", str(steps_taken(values) + steps))
    return board


def is_moving(board: Board, values: Values) -> bool:
    lam, _ = descent_settings(Form(values))
    return is_playing(values) and bool(np.abs(board.cost(lam)[1]).max() > FLAT)


def next_frame(visitor: Visitor, values: Values) -> tuple[Board, int | None]:
    """With whatever is held. Play moves the weights on, unless a hand has them."""
    board = held = kept_board(values)
    chosen = int(values["_point"]) if values.get("_point", "").isdecimal() else None
    if "_plane" in values:
        held, chosen = dragged(board, values["_plane"], tool(values, board))
    for name in values.keys() & PARAMETERS.keys():
        held = _with_parameter(held, name, values[name])
    if held.params is board.params and is_moving(held, values):
        hurry = min(1 + steps_taken(values) // 25, 10)  # The first steps are the ones to watch.
        held = _descend(visitor, held, values, hurry)
    return held, chosen if chosen in range(len(held.y)) else None


def pace(visitor: Visitor) -> float | None:
    values = visitor.choices
    return FRAME_SECONDS if is_playing(values) and is_moving(kept_board(values), values) else None


def actions(visitor: Visitor) -> dict[str, Action]:
    def keep(board: Board) -> None:
        """Only what differs goes into the link."""
        old = kept_board(visitor.choices)
        if not np.array_equal(board.params, old.params):
            visitor.choose("weights", to_link(board.params))
        if not np.array_equal(board.points, old.points):
            visitor.choose("dots", to_link(np.column_stack([board.points, board.y])))

    def forget(*names: str) -> None:
        for name in names:
            visitor.choices.pop(name, None)

    def drop(drag: dict[str, Any]) -> None:
        board = kept_board(visitor.choices)
        pen = tool(visitor.choices, board)
        if len(board.y) == MOST_POINTS and not drag["grip"] and pen != ERASER:
            raise ValueError(f"The plane holds {MOST_POINTS} points. Erase one to add another.")
        board, chosen = dragged(board, drag, pen)
        keep(board)
        visitor.choose("_point", str(chosen))

    def use_points(name: str) -> None:
        forget("dots", "weights", "step", "_point")
        visitor.choose("points", name)

    def use_distance(wanted: str) -> None:
        board = kept_board(visitor.choices).using_distance(wanted == "true")
        visitor.choose("distance", wanted)
        keep(board)

    def set_parameter(name: str, text: str) -> None:
        keep(_with_parameter(kept_board(visitor.choices), name, text))

    def step(_: str) -> None:
        forget("play")
        _descend(visitor, kept_board(visitor.choices), visitor.choices, 1)

    def shuffle(_: str) -> None:
        forget("step")
        board = kept_board(visitor.choices)
        params = np.random.default_rng().uniform(-2, 2, board.params.shape).round(2)
        keep(replace(board, params=params))

    return {
        "_plane": drop,
        "points": use_points,
        "distance": use_distance,
        "_step": step,
        "_shuffle": shuffle,
        "_reset": lambda _: forget("weights", "step", "play"),
        "_clear": lambda _: keep(kept_board(visitor.choices).without(slice(None))),
        **{name: partial(set_parameter, name) for name in PARAMETERS},
    }
