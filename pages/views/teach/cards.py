"""A card for each class: its name, its weights and its examples."""

from functools import lru_cache
from html import escape

import numpy as np

from pages.state.teaching import FEWEST_CLASSES, LONGEST_NAME, MOST_EXAMPLES, Symbol, Symbols
from pages.views.teach.answer import add_button
from pages.widgets.form import button, named, text_field
from softmax_core.digits.features import SIDE
from softmax_core.models.model import Model
from softmax_core.pictures import markup
from softmax_core.pictures.png import class_colour, ink_url
from softmax_core.pictures.weight_tiles import legend, signed

NOTE = (
    "Thick red strokes count for a class, thin blue ones against it; grey is its mean example. "
    "Softmax shares 100% among the classes it knows, so any drawing gets one of these names."
)


@lru_cache(1024)
def _picture(example: bytes) -> str:
    return ink_url(np.frombuffer(example, np.uint8).reshape(SIDE, SIDE))


def _examples(k: int, symbol: Symbol) -> str:
    tiles = "".join(
        f'<button class="example" {named(f"remove-example-{k}", i)} title="Remove this example">'
        f'<img src="{_picture(example)}" alt="Remove example {i + 1} of {escape(symbol.name)}">'
        "</button>"
        for i, example in enumerate(symbol.examples)
    )
    more = add_button(k, symbol, "one-more", "+") * (len(symbol.examples) < MOST_EXAMPLES)
    return f'<div class="examples">{tiles}{more}</div>'


def _card(k: int, symbol: Symbol, weights: str | None, can_go: bool) -> str:
    name = text_field(f"rename-{k}", f"Name of class {k + 1}", symbol.name, LONGEST_NAME)
    label = f'aria-label="Remove the class {escape(symbol.name)}" title="Remove this class"'
    remove = button(f"remove-class-{k}", "", icon="close", more=label) * can_go
    waiting = "Weights appear once two classes have examples" if symbol.examples else "No examples"
    return (
        f'<section style="--colour:{class_colour(k)}"><header>{name}{remove}</header>'
        f'<div class="weights">{weights or markup.note(waiting)}</div>{_examples(k, symbol)}'
        "</section>"
    )


def cards(symbols: Symbols, model: Model | None) -> str:
    weights, key = {}, ""
    if model:
        means = np.array([symbol.images.mean(axis=0) for symbol in symbols if symbol.examples])
        images, limit = signed(model.W, (f"Weights of {name}" for name in model.class_names), means)
        weights = dict(zip(model.class_names, images, strict=True))
        key = legend(limit) + markup.note(NOTE)
    can_go = len(symbols) > FEWEST_CLASSES
    each = "".join(_card(k, s, weights.get(s.name), can_go) for k, s in enumerate(symbols))
    return f'<div class="symbol-cards" style="--classes:{len(symbols)}">{each}</div>{key}'
