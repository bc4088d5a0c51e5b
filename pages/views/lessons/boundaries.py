"""The playground on screen: the plane, and every number behind it."""

from functools import cache

import numpy as np

from pages.state.visitor import Visitor
from pages.views.lessons import playground
from pages.views.lessons.lesson import Figures, Lesson, slide
from pages.views.lessons.playground import CLASSES, ERASER
from pages.widgets.form import Form, button, named, pressed, row, select, switch
from softmax_core.arrays import Floats
from softmax_core.lessons.plane import POINT_SETS
from softmax_core.lessons.playground import Board, fresh_board
from softmax_core.pictures import markup, plane
from softmax_core.pictures.png import class_colour

REACH = plane.EXTENT - 0.25  # Handles stay where a hand can get at them.
POINTS_LISTED = 5
GRIP = '<circle class="reach" r="36"/>'


def _signed(number: float, places: int = 2) -> str:
    return f"{number:z.{places}f}".replace("-", "−")


def _arrow(k: int, w: Floats) -> str:
    tip = w / max(1, np.abs(w).max() / REACH)
    head = f'<path transform="rotate({-np.degrees(np.arctan2(w[1], w[0])):.0f})" '
    head += f'd="M40 0L12 -17V17Z"/><circle r="20"/><text y="9">{CLASSES[k]}</text>'
    handle = f'class="handle" color="{class_colour(k)}" data-grip="arrow {k}"'
    shaft = plane.line(np.array([[0, 0], tip]), class_colour(k), "shaft")
    return shaft + plane.mark(tip, GRIP + head, handle)


def _zero_line(k: int, w: Floats, b: float) -> str:
    """Where the class's score is zero, with a handle if it crosses the square."""
    size = max(float(np.linalg.norm(w)), 1e-9)
    foot, along = -b * w / size**2, np.array([-w[1], w[0]]) / size
    spots = (foot + distance * along for distance in (3.2, 2, 1, 0, -1, -2))
    spot = next((spot for spot in spots if np.abs(spot).max() <= REACH), None)
    if spot is None or not w.any():
        return ""
    handle = f'class="handle" color="{class_colour(k)}" data-grip="line {k}"'
    shape = '<rect x="-17" y="-17" width="34" height="34" rx="5"/><text y="9">b</text>'
    ends = foot + np.outer([-2, 2], along) * plane.EXTENT
    return plane.line(ends, class_colour(k), "zero") + plane.mark(spot, GRIP + shape, handle)


def _picture(board: Board, chosen: int | None, loss: str) -> str:
    # A wide, unseen dot behind each lets a finger take it.
    grips = [f'data-grip="point {i}" data-hover {named("_point", i)}' for i in range(len(board.y))]
    looks = (
        f'class="{"wrong" * (not right)} {"chosen" * (i == chosen)}" {grips[i]}'
        for i, right in enumerate(board.right())
    )
    classes = list(enumerate(zip(board.W[:, :2], board.b, strict=True)))
    layers = {
        "reaches": plane.dots(board.points, board.y, grips),
        "dots": plane.dots(board.points, board.y, looks),
        "lines": "".join(_zero_line(k, *wb) for k, wb in classes if not board.has_distance),
        "arrows": "".join(_arrow(k, w) for k, (w, _) in classes),
        "corner": plane.mark(np.array([2.6, 3.4]), f"<text>J = {loss}</text>"),
    }
    over = "".join(f'<g class="{name}">{shapes}</g>' for name, shapes in layers.items())
    alt = "Points, each class's weight arrow, and the region where each class wins"
    return plane.square(plane.regions(board.scores(plane.GRID)), over, ("x₁", "x₂"), alt, "_plane")


def _parameters(board: Board, gradient: Floats) -> str:
    titles = ["w₁", "w₂", *["w₃"] * board.has_distance, "b"]

    def cell(k: int, j: int) -> str:
        value = board.params[k, j]
        return (
            f"{_signed(value)} <small>{_signed(gradient[k, j])}</small>"
            '<input type="range" min="-8" max="8" step="0.05" '
            f'{named(f"_w{k}{j}", f"{value:.2f}")} aria-label="{titles[j]} of class {CLASSES[k]}">'
        )

    rows = (
        [markup.class_label(k, CLASSES[k]), *(cell(k, j) for j in range(len(titles)))]
        for k in range(len(board.b))
    )
    header = ["Class", *(f"{title} <small>slope</small>" for title in titles)]
    return markup.table(header, rows, "Each parameter, and the slope of J along it", "parameters")


def _points(board: Board, chosen: int | None, lists_all: bool) -> str:
    scores, losses = board.scores(board.points), board.losses()
    costliest = sorted(range(len(losses)), key=lambda i: (i != chosen, -losses[i]))
    rows = (
        [
            markup.class_label(board.y[i], CLASSES[board.y[i]] + " ◂" * (i == chosen)),
            *(_signed(number, 1) for number in (*board.points[i], *scores[i])),
            f"{np.exp(-losses[i]):.0%}",
            _signed(losses[i]),
        ]
        for i in (range(len(losses)) if lists_all else costliest[:POINTS_LISTED])
    )
    names = (f"z<sub>{name}</sub>" for name in CLASSES[: len(board.b)])
    header = ["Point", "x₁", "x₂", *names, "p<sub>own</sub>", "Loss"]
    return markup.table(header, rows, "Each point's scores and loss", "points")


def _tools(board: Board, pen: str) -> str:
    pens = "".join(
        f'<button class="button" {named("tool", name)} {pressed(name == pen)} '
        f'aria-label="Add points of class {name}">{markup.class_label(k, name)}</button>'
        for k, name in enumerate(CLASSES[: len(board.b)])
    )
    eraser = button("tool", "Erase", ERASER, more=pressed(pen == ERASER))
    return (
        f'<div class="segments" role="group" aria-label="A tap on the plane">{pens}{eraser}</div>'
    )


def lab(visitor: Visitor, form: Form) -> str:
    board, chosen = playground.next_frame(visitor, form.values)
    sets = {name: name for name in POINT_SETS}
    data = row(
        select("points", "Points", sets, form.option("points", list(sets))),
        _tools(board, playground.tool(form.values, board)),
        button("_clear", "Clear"),
        switch("distance", "Add a feature, x₃: distance from the centre", board.has_distance),
    )
    lam, _ = playground.descent_settings(form)
    sliders, playing = form.row(), playground.is_playing(form.values)
    label, icon = ("Pause", "pause") if playing else ("Play", "play_arrow")
    transport = row(
        button("play", label, str(not playing).lower(), icon=icon, kind="primary"),
        button("_step", "Step", icon="skip_next"),
        button("_shuffle", "Random"),
        button("_reset", "Reset"),
        kind="fill",
    )
    (J, gradient), count = board.cost(lam), len(board.y)
    rests = playing and count > 0 and not playground.is_moving(board, form.values)
    figures = {
        "Loss J": f"{J:.3f}" if count else "–",
        "Right": f"{board.right().sum():.0f} of {count}",
        "Steps: at rest" if rests else "Steps": f"{playground.steps_taken(visitor.choices):,}",
    }
    lists_all = form.switch("all", "List every point, not just the costliest")
    parts = f"J = mean loss {board.losses().mean():.3f}" if count else "J = mean loss"
    parts += f" + weight decay {lam / 2 * (board.W**2).sum():.3f}, λ's charge for long arrows."
    legend = "Deeper colour: over 70% and 90% sure. A hollow point is not yet right."
    picture = _picture(board, chosen, figures["Loss J"]) + markup.figures(figures)
    return (
        f'{data}<div class="stage">{slide(picture + markup.note(legend))}'
        f"<div>{transport}{sliders}{_parameters(board, gradient)}{markup.note(parts)}"
        f"{_points(board, chosen, lists_all)}{form.row()}</div></div>"
    )


@cache
def _right_after_training(name: str, distance: bool) -> int:
    board = fresh_board(name).using_distance(distance)
    return int(board.descended(playground.LAM, playground.RATE, 1000).right().sum())


def figures(visitor: Visitor) -> Figures:
    return {
        "count": len(fresh_board("Rings").y),
        "rings": _right_after_training("Rings", False),
        "apart": _right_after_training("Rings", True),
    }


LESSON = Lesson(lab, figures, playground.actions, playground.pace)
