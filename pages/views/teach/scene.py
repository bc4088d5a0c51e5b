"""Teach's pad, answer and classes, as one scene."""

from functools import lru_cache, partial

from pages.live.channel import Action, Scene, Slots, Values
from pages.state.drawing import Drawing
from pages.state.teaching import MOST_CLASSES, Sample, Symbols, Teaching
from pages.state.visitor import Visitor
from pages.views.teach.answer import answer
from pages.views.teach.cards import cards
from pages.widgets.form import button, row
from pages.widgets.pad import drawn_so_far, pad, pad_actions


def _tools(teaching: Teaching) -> str:
    is_full = len(teaching.symbols) >= MOST_CLASSES
    last_change = teaching.history[-1].name if teaching.history else ""
    return row(
        '<p class="caption">Your classes, and the weights that their examples give</p>',
        button("take-back", f"Undo {last_change}", icon="undo") * bool(last_change),
        button("start-afresh", "Start afresh", icon="delete", disabled=teaching.is_blank),
        button("add-class", "New class", icon="add", disabled=is_full),
    )


def teach_scene(visitor: Visitor) -> Scene:
    teaching = visitor.teaching

    @lru_cache(1)  # A moving pen changes no card.
    def cards_of(symbols: Symbols) -> str:
        return cards(symbols, teaching.model())

    def paint(values: Values) -> Slots:
        drawing = drawn_so_far(teaching, values)
        is_replaced = isinstance(teaching.drawing, Sample) and drawing is not teaching.drawing
        return {
            "lead": '<p class="caption">Draw a symbol, then add it to its class</p>',
            "canvas": pad(Drawing() if is_replaced else teaching.drawing),
            "prediction": answer(teaching, drawing),
            "tools": _tools(teaching),
            "classes": cards_of(teaching.symbols),
        }

    def for_class(k: int, act: Action, value: str) -> None:
        if k < len(teaching.symbols):  # A second tap may name a class that the first removed.
            act(value)

    def class_actions(k: int) -> dict[str, Action]:
        actions: dict[str, Action] = {
            f"add-{k}": lambda _: teaching.add_example(k),
            f"remove-example-{k}": lambda i: teaching.remove_example(k, int(i)),
            f"rename-{k}": lambda name: teaching.rename(k, str(name)),
            f"remove-class-{k}": lambda _: teaching.remove_class(k),
        }
        return {name: partial(for_class, k, act) for name, act in actions.items()}

    actions = pad_actions(teaching) | {
        "add-class": lambda _: teaching.add_class(),
        "start-afresh": lambda _: teaching.clear(),
        "take-back": lambda _: teaching.undo(),
    }
    for k in range(MOST_CLASSES):
        actions |= class_actions(k)
    return Scene(paint, actions)
