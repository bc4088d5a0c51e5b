"""The small pictures that go with a number's arithmetic."""

from collections.abc import Mapping, Sequence

import numpy as np

from pages.views.start.moment import MIDDLE, two_places
from pages.widgets.form import named
from softmax_core.arrays import Floats
from softmax_core.digits.features import SIDE
from softmax_core.pictures.png import class_colour
from softmax_core.pictures.weight_tiles import shade

LENS = 7  # pixels to a side of the close-up


def _around(centre: int) -> list[int]:
    top, left = np.clip(np.array(divmod(centre, SIDE)) - LENS // 2, 0, SIDE - LENS)
    return [int(SIDE * (top + down) + left + along) for down, along in np.ndindex(LENS, LENS)]


def magnified_pixels(x: Floats, centre: int) -> str:
    """The numbers around one pixel. Choosing one moves the close-up there."""
    cells = (
        f'<button class="{"pointed" * (j == centre)} {"dark" * int(x[j] > 0.53)}" '
        f'{named("_at", f"pixel {j}")} style="--ink:{x[j]:.0%}">{round(x[j], 2):g}</button>'
        for j in _around(centre)
    )
    return f'<div class="lens">{"".join(cells)}</div>'


def magnified_weights(picture: str, weights: Floats, limit: float) -> str:
    """Their picture, and the numbers in its middle."""
    cells = (f"<i {shade(w, limit)}>{two_places(w)}</i>" for w in weights[_around(MIDDLE)])
    return f'<div class="framed">{picture}</div>→<div class="lens">{"".join(cells)}</div>'


def pictures(by_caption: Mapping[str, str], signs: Sequence[str]) -> str:
    """Pictures in a row, with a sign between each two."""
    return "".join(
        f"<span>{sign}</span>" * bool(sign)
        + f"<figure>{picture}<figcaption>{caption}</figcaption></figure>"
        for sign, (caption, picture) in zip(["", *signs], by_caption.items(), strict=True)
    )


def shares(probabilities: Floats, chosen: int | None) -> str:
    """The sum as one bar, cut into each class's part."""
    parts = "".join(
        f'<i class="{"faded" * (chosen not in (k, None))}" '
        f'style="width:{p:.2%};background:{class_colour(k)}">{k if p > 0.025 else ""}</i>'
        for k, p in enumerate(probabilities.tolist())
    )
    return f'<div class="shares"><div>{parts}</div><small>the whole sum: 100%</small></div>'


def curve(
    xs: Floats, ys: Floats, dots: Sequence[tuple[float, float]], across: Sequence[str], up: str
) -> str:
    """The last dot is solid, and any before it hollow. `across` labels left, middle and right."""

    def place(x: float, y: float) -> tuple[float, float]:
        left = min(xs[0], 0)
        return 100 * (x - left) / (xs[-1] - left), 100 - 100 * y / ys.max()

    points = " ".join("{:.1f},{:.1f}".format(*place(x, y)) for x, y in zip(xs, ys, strict=True))
    marks = "".join('<i style="left:{:.1f}%;top:{:.1f}%"></i>'.format(*place(*dot)) for dot in dots)
    labels = "".join(f"<span>{label}</span>" for label in across)
    return (
        f'<div class="curve" role="img" aria-label="{up} against {across[1]}"><small>{up}</small>'
        f'<div><svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline points="{points}"/>'
        f"</svg>{marks}</div><small>{labels}</small></div>"
    )
