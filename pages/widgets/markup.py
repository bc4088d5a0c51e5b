"""Pictures and tables as HTML. One element holds a whole view, so that its parts change together.

Arguments called `name` or `names` are escaped here; captions and cells are HTML already.
"""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import numpy as np

from softmax_core.arrays import Bytes, Floats
from softmax_core.data.encoding import TableEncoding
from softmax_core.pictures.png import class_colour, ink_url, weights_url
from softmax_core.pictures.weights import (
    PALETTE,
    colour_limit,
    drawn,
    palette_indexes,
    strongest_features,
)
from softmax_core.runs.run import Run


def note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def dot_label(colour: str, name: str) -> str:
    return f'<span class="dot" style="background:{colour}"></span>{escape(name)}'


def class_label(k: int, name: str) -> str:
    return dot_label(class_colour(k), name)


def class_labels(names: Sequence[str]) -> list[str]:
    return [class_label(k, name) for k, name in enumerate(names)]


def figures(values: Mapping[str, str]) -> str:
    boxes = "".join(f"<div>{label} <b>{value}</b></div>" for label, value in values.items())
    return f'<div class="figures">{boxes}</div>'


def ink(image: Bytes | Floats, name: str) -> str:
    return f'<img src="{ink_url(image)}" alt="{escape(name)}">'


def signed(
    weights: Floats, names: Iterable[str], behind: Floats | None = None
) -> tuple[list[str], float]:
    """An image for each row of weights, and the end of their common scale."""
    pictures, limit = drawn(weights, behind)
    pairs = zip(pictures, names, strict=True)
    return [
        f'<img src="{weights_url(picture)}" alt="{escape(name)}">' for picture, name in pairs
    ], limit


def _grid(items: Iterable[str], across: int, kind: str = "") -> str:
    return f'<div class="tiles {kind}" style="--across:{across}">{"".join(items)}</div>'


def tiles(images: Iterable[str], captions: Iterable[str], across: int, kind: str = "") -> str:
    pairs = zip(images, captions, strict=True)
    return _grid(
        (f"<figure>{image}<figcaption>{caption}</figcaption></figure>" for image, caption in pairs),
        across,
        kind,
    )


def button(pick: int, content: str, pressed: bool, attributes: str = "") -> str:
    return (
        f'<button data-pick="{pick}" aria-pressed="{str(pressed).lower()}" '
        f"{attributes}>{content}</button>"
    )


def tile_buttons(contents: Mapping[int, str], pressed: int | None, across: int) -> str:
    return _grid(
        (button(pick, content, pick == pressed) for pick, content in contents.items()), across
    )


def _css(colour: Bytes) -> str:
    return f"#{colour.tobytes().hex()}"


def legend(limit: float, low: str = "against", high: str = "for") -> str:
    gradient = ",".join(map(_css, PALETTE[np.linspace(0, 254, 11).astype(int)]))
    return (
        f'<div class="legend"><span>{low}: −{limit:g}</span>'
        f'<i style="background:linear-gradient(90deg,{gradient})">0</i>'
        f"<span>+{limit:g}: {high}</span></div>"
    )


def table(header: Iterable[str], rows: Iterable[Sequence[str]], name: str, kind: str = "") -> str:
    """The first cell of each row is its heading. `kind="cells"` packs coloured cells tightly."""
    head = "".join(f'<th scope="col">{cell}</th>' for cell in header)
    body = "".join(
        f'<tr><th scope="row">{first}</th>{"".join(f"<td>{cell}</td>" for cell in rest)}</tr>'
        for first, *rest in rows
    )
    return (
        f'<div class="scroll" tabindex="0" role="region" aria-label="{escape(name)}">'
        f'<table class="grid {kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody>'
        "</table></div>"
    )


def shade(value: float, limit: float) -> str:
    """A style attribute that colours a cell, with text that stays readable on it."""
    colour = PALETTE[palette_indexes(np.array(value), limit)]
    dark = ((colour / 255) ** 2.2) @ (0.2126, 0.7152, 0.0722) < 0.18
    return f'style="background:{_css(colour)};color:{"#fff" if dark else "#000"}"'


def heat_map(weights: Floats, captions: Sequence[str], encoding: TableEncoding) -> str:
    """A column for each row of `weights`, and a row for each of a table's features."""
    limit, names = colour_limit(weights), encoding.feature_names
    shown = strongest_features(weights)
    rows = (
        [escape(names[j]), *(f"<span {shade(w, limit)}>{w:+.2f}</span>" for w in weights[:, j])]
        for j in shown
    )
    partial = note(f"The {len(shown)} strongest of {len(names):,} features.") * (
        len(shown) < len(names)
    )
    return table(["Feature", *captions], rows, "Weights", "cells") + legend(limit) + partial


def weights_view(run: Run, weights: Floats, captions: Sequence[str]) -> str:
    """A row of weights per class: as images, or as a table's heat map."""
    if isinstance(run.features, TableEncoding):
        return heat_map(weights, captions, run.features)
    names = (f"Weights of class {name}" for name in run.dataset.class_names)
    images, limit = signed(weights, names, run.dataset.class_means)
    return tiles(images, captions, 5 if len(weights) <= 20 else 10) + legend(limit)


def answer(verdict: str, caption: str, probabilities: Floats, names: Sequence[str]) -> str:
    """A verdict beside probability bars. The verdict is the first text in it."""
    bars = "".join(
        f"<div><small>{f'{p:.0%}' if p >= 0.005 else ''}</small> "
        f'<i style="--p:{p:.3f};background:{class_colour(k)}"></i><b>{escape(name)}</b> </div>'
        for k, (p, name) in enumerate(zip(probabilities, names, strict=True))
    )
    return (
        f'<div class="answer"><div class="verdict {"digit" * (len(verdict) == 1)}">{verdict}</div> '
        f'<div class="name">{caption}</div> <div class="bars">{bars}</div></div>'
    )
