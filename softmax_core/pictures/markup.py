"""Captions, tiles and tables as HTML, styled by `assets/web/pictures.css`.

Arguments called `name` or `names` are escaped here; captions and cells are HTML already.
"""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from softmax_core.arrays import Bytes, Floats
from softmax_core.pictures.png import class_colour, ink_url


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


def grid(items: Iterable[str], across: int, kind: str = "") -> str:
    return f'<div class="tiles {kind}" style="--across:{across}">{"".join(items)}</div>'


def beside(*parts: str, shares: Sequence[float] = ()) -> str:
    """Columns, which stack where the screen is narrow."""
    widths = " ".join(f"minmax(0,{share}fr)" for share in shares or [1] * len(parts))
    columns = "".join(f"<div>{part}</div>" for part in parts)
    return f'<div class="beside" style="--widths:{widths}">{columns}</div>'


def tiles(images: Iterable[str], captions: Iterable[str], across: int, kind: str = "") -> str:
    pairs = zip(images, captions, strict=True)
    return grid(
        (f"<figure>{image}<figcaption>{caption}</figcaption></figure>" for image, caption in pairs),
        across,
        kind,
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
