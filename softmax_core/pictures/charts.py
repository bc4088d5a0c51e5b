"""Line and scatter charts, as SVG. The shapes stretch with the page; the text keeps its size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from typing import Literal

from softmax_core.pictures.axes import Axis
from softmax_core.pictures.markup import dot_label

Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Series:
    name: str  # for the key, unless it is empty
    points: Points
    colour: str
    # An "area" is filled; "named" points carry the series' name in place of the key.
    style: Literal["line", "dashed", "ghost", "area", "dots", "named"] = "line"


def _shape(series: Series, x: Axis, y: Axis) -> str:
    places = [(x.place(across), 100 - y.place(up)) for across, up in series.points]
    paint = f'class="{series.style}" style="color:{series.colour}"'
    if series.style not in ("dots", "named"):
        points = " ".join(f"{left:.2f},{top:.2f}" for left, top in places)
        return (
            f'<svg viewBox="0 0 100 100" preserveAspectRatio="none" {paint}>'
            f'<polyline points="{points}"/></svg>'
        )
    marks = "".join(
        f'<circle cx="{left:.2f}%" cy="{top:.2f}%" r="5"/>'
        + f'<text x="{left:.2f}%" y="{top:.2f}%" dy="-0.9em">{escape(series.name)}</text>'
        * (series.style == "named")
        for left, top in places
    )
    return f"<g {paint}>{marks}</g>"


def _grid(x: Axis, y: Axis) -> str:
    columns = "".join(
        f'<line x1="{left:.2f}%" x2="{left:.2f}%" y2="100%"/>'
        f'<text x="{left:.2f}%" y="100%" dy="1em">{x.text(tick) if x.title else ""}</text>'
        for tick in x.ticks()
        for left in [x.place(tick)]
    )
    rows = "".join(
        f'<line x2="100%" y1="{top:.2f}%" y2="{top:.2f}%"/>'
        f'<text x="-6" y="{top:.2f}%" text-anchor="end">{y.text(tick)}</text>'
        for tick in y.ticks()
        for top in [100 - y.place(tick)]
    )
    return f'<g class="ticks">{columns}{rows}</g>'


def strips(x: Axis, attributes: Mapping[float, str]) -> str:
    """A strip round each x, for the pointer to find. They are in rising order of x."""
    places = [x.place(value) for value in attributes]
    edges = [-1, *((left + right) / 2 for left, right in pairwise(places)), 101]
    edges[-1] = min(101, places[-1] + 3) if places else 0
    return "".join(
        f'<i style="left:{start:.2f}%;width:{end - start:.2f}%" class="{"early" * (end < 50)}" '
        f"{own}></i>"
        for (start, end), own in zip(pairwise(edges), attributes.values(), strict=False)
    )


def readings(x: Axis, texts: Mapping[float, str]) -> str:
    """An overlay that shows each text while the pointer is near its x."""
    return strips(x, {at: f'data-reading="{escape(text)}"' for at, text in texts.items()})


def chart(
    series: Sequence[Series],
    x: Axis,
    y: Axis,
    alt: str,
    height: float = 18,  # in rem
    *,
    rules: Mapping[float, str] = {},  # labelled vertical lines, by their x
    overlay: str = "",  # HTML that covers the plot
    key: bool = True,
) -> str:
    names = {one.name: one.colour for one in series if one.name and one.style != "named"}
    entries = "".join(f"<span>{dot_label(colour, name)}</span>" for name, colour in names.items())
    marks = "".join(
        f'<g class="rule"><line x1="{left:.2f}%" x2="{left:.2f}%" y2="100%"/><text x="{left:.2f}%" '
        f'y="0.9em" dx="{5 if left < 50 else -5}" text-anchor="{"start" if left < 50 else "end"}">'
        f"{escape(label)}</text></g>"
        for at, label in rules.items()
        for left in [x.place(at)]
    )
    return (
        f'<div class="chart" role="img" aria-label="{escape(alt)}" style="--height:{height}rem">'
        f'<div class="key">{entries * key}</div><span class="upright">{escape(y.title)}</span>'
        f'<div class="plot"><svg>{_grid(x, y)}{"".join(_shape(one, x, y) for one in series)}'
        f'{marks}</svg>{overlay}</div><div class="across">{escape(x.title)}</div></div>'
    )
