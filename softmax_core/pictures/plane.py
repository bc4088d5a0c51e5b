"""A square of the plane as SVG, and what is drawn on it. `assets/web/lessons.css` styles it."""

from collections.abc import Iterable
from html import escape

import numpy as np
from contourpy import contour_generator

from softmax_core.arrays import Floats, Ints
from softmax_core.maths.softmax import softmax
from softmax_core.pictures.png import class_colour

EXTENT = 4  # The square reaches this far from its centre.
UNIT = 100  # of the SVG, for one of the plane
SURE = (0.7, 0.9)  # probabilities at which a region's colour deepens
_AXIS = np.linspace(-EXTENT, EXTENT, 65)
GRID = np.stack(np.meshgrid(_AXIS, _AXIS), axis=-1).reshape(-1, 2)  # where heights are measured


def place_of(across: float, down: float) -> Floats:
    """From shares of the square's width and height."""
    return np.asarray(np.round(EXTENT * np.array([2 * across - 1, 1 - 2 * down]), 2))


def _pairs(places: Floats) -> str:
    return " ".join(map(str, np.rint(places * (UNIT, -UNIT)).astype(int).ravel().tolist()))


def mark(place: Floats, shape: str, attributes: str = "") -> str:
    return f'<g transform="translate({_pairs(place)})" {attributes}>{shape}</g>'


def line(places: Floats, colour: str, kind: str) -> str:
    return f'<polyline class="{kind}" color="{colour}" points="{_pairs(places)}"/>'


def area(heights: Floats, above: float, colour: str, kind: str) -> str:
    """Where heights, one for each place of GRID, exceed a level."""
    contours = contour_generator(_AXIS, _AXIS, heights.reshape(len(_AXIS), -1))
    outlines = (
        np.asarray(outline)
        for places, starts in zip(*contours.filled(above, np.inf), strict=True)
        for outline in np.split(np.asarray(places), np.asarray(starts)[1:-1])
    )
    path = "".join(f"M{_pairs(_corners(outline))}Z" for outline in outlines)
    return f'<path class="{kind}" color="{colour}" d="{path}"/>'


def _corners(outline: Floats) -> Floats:
    """Without the places along a straight stretch, which rounding would only roughen."""
    before, after = np.diff(outline, axis=0)[:-1].T, np.diff(outline, axis=0)[1:].T
    turns = np.abs(before[0] * after[1] - before[1] * after[0])
    is_straight = turns < 1e-6 * (before * after).sum(axis=0)
    return np.asarray(outline[np.concatenate([[True], ~is_straight, [True]])])


def regions(scores: Floats) -> str:
    """From the scores on GRID: the winner's colour, the deeper the surer. A tie stays blank."""
    shapes, p = [], softmax(scores)
    for k, own in enumerate(scores.T):
        lead = own - np.delete(scores, k, axis=1).max(axis=1)
        shapes.append(area(lead, 1e-9, class_colour(k), "region"))
        shapes += [area(p[:, k], level, class_colour(k), "sure") for level in SURE]
    return "".join(shapes)


def dots(points: Floats, y: Ints, attributes: Iterable[str]) -> str:
    places = np.rint(points * (UNIT, -UNIT)).astype(int).tolist()
    return "".join(
        f'<circle cx="{left}" cy="{top}" r="11" color="{class_colour(k)}" {own}/>'
        for (left, top), k, own in zip(places, y.tolist(), attributes, strict=False)
    )


def square(under: str, over: str, titles: tuple[str, str], alt: str, drag: str = "") -> str:
    """The axes lie between `under` and `over`. Drags on it are reported by the name `drag`."""
    edge = EXTENT * UNIT
    ticks = "".join(
        f'<text x="{at * UNIT}" y="{edge - 10}">{text}</text>'
        f'<text x="{22 - edge}" y="{8 - at * UNIT}">{text}</text>'
        for at, text in ((-2, "−2"), (0, "0"), (2, "2"))
    )
    axes = (
        f'<g class="axes"><path d="M-{edge} 0H{edge}M0 -{edge}V{edge}"/>{ticks}'
        f'<text x="{edge - 28}" y="{edge - 12}">{titles[0]}</text>'
        f'<text x="{28 - edge}" y="{30 - edge}">{titles[1]}</text></g>'
    )
    gesture = f'data-drag name="{drag}"' * bool(drag)
    return (
        f'<div class="plane" role="img" aria-label="{escape(alt)}" {gesture}>'
        f'<svg viewBox="-{edge} -{edge} {2 * edge} {2 * edge}">'
        f"<g>{under}</g>{axes}{over}</svg></div>"
    )
