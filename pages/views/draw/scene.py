"""The pad and its answers, as one scene. It is painted at every move of the pen, so it is light."""

import time
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np

from pages.live.channel import Action, Scene, Slots, Values
from pages.state.drawing import Drawing
from pages.state.slate import Slate
from pages.state.visitor import Visitor
from pages.views.draw.answers import answer_card
from pages.views.draw.learned import what_changed
from pages.views.draw.reading import is_on, second_model, second_model_pace, see, switches
from pages.widgets.form import Form, button, link, row
from pages.widgets.pad import canvas, drawn_so_far, pad_actions
from softmax_core.data.mnist import load_mnist
from softmax_core.files import Source
from softmax_core.models.model import load_model
from softmax_core.models.numbers import MOST_DIGITS, digits_in_photo
from softmax_core.pictures.markup import note

FINE_PEN, STAND_PEN = 11, 7  # These leave room for six digits.
LEFT_ALONE_SECONDS = 30
UPLOADER = ".st-key-photo input"
SHARING = "Softmax must share 100% among the classes it knows, so “not a digit” is one of them."


def draw_scene(visitor: Visitor) -> Scene:
    slate = visitor.slate
    learned = lru_cache(1)(what_changed)  # It stays on screen while the pen moves.

    def paint(values: Values) -> Slots:
        at_stand = is_on(values, "stand")
        if "_stroke" in values:
            slate.touched = time.time()
        elif at_stand and time.time() - slate.touched > LEFT_ALONE_SECONDS:
            slate.wipe()
        drawing = drawn_so_far(slate, values)
        seen = see(drawing, values)
        caption = f"or a number of up to {MOST_DIGITS} digits"
        if seen.digits:
            origin = f"{escape(drawing.picture_note)}. " * bool(drawing.picture_note)
            caption = f"{origin}Wrong? Tap the bar that is right, and it learns."
        card = answer_card(slate.model, seen, caption, correctable=True)
        points = sum(map(len, drawing.strokes))  # tells the latency benchmark what is answered
        slots = {
            "canvas": _pad(slate.drawing, values),
            "prediction": f'<div data-points="{points}">{card}</div>',
            "corrections": _corrections(slate, at_stand),
        }
        if at_stand:
            return slots
        slots["more"] = _more(values)
        if is_on(values, "more"):
            model, name, about = second_model(visitor)
            slots["second-prediction"] = answer_card(model, seen, f"<b>{name}</b>: {escape(about)}")
        if slate.corrections:
            slots["learned"] = learned(slate.corrections[-1])
        return slots

    def pace() -> float | None:
        if is_on(visitor.choices, "stand"):
            return None if slate.is_clean else 1
        return second_model_pace(visitor) if is_on(visitor.choices, "more") else None

    return Scene(paint, _actions(visitor), pace)


def _pad(drawing: Drawing, values: Values) -> str:
    buttons = [button("clear", "Clear"), button("undo", "Undo")]
    if is_on(values, "stand"):
        return f'<div class="pad stand">{canvas(drawing, pen=STAND_PEN)}</div>{row(*buttons)}'
    how = switches(Form(values))
    frame = "<span>The image’s frame</span>" * (not (how.crop and how.centre))
    buttons += [
        button("example", "Show me a test digit", icon="casino"),
        button("_photo", "Read a photo", icon="photo_camera", more=f'data-browse="{UPLOADER}"'),
    ]
    return (
        f'<div class="pad">{canvas(drawing, pen=FINE_PEN)}{frame}</div>{row(*buttons, kind="fill")}'
    )


def _corrections(slate: Slate, at_stand: bool) -> str:
    if not (count := len(slate.corrections)):
        return note(SHARING) * (not at_stand)
    told = note(f"It has learned from {count} correction{'s' * (count > 1)} of yours.")
    forget = button("forget", "Forget all") * (count > 1 and not at_stand)
    return row(told, button("take-back", "Take it back", icon="undo"), forget)


def _more(values: Values) -> str:
    form, is_open = Form(values), is_on(values, "more")
    state, opposite = f'aria-expanded="{str(is_open).lower()}"', str(not is_open).lower()
    opener = row(
        button("more", "Second model and switches", opposite, icon="tune", more=state),
        link("Stand mode", "draw?stand=true", "button"),
    )
    if not is_open:
        return opener
    switches(form)
    about = "The switches change how your strokes become an image. Break the reading with them."
    return opener + form.row() + note(about)


def _actions(visitor: Visitor) -> dict[str, Action]:
    slate = visitor.slate

    def correct(value: str) -> None:
        place, answer = map(int, value.split())
        digit = see(slate.drawing, visitor.choices).digits[place : place + 1]
        # The digit may be gone: the tap was on an earlier frame.
        if digit and not slate.agrees(digit, answer):
            slate.correct(digit, answer)

    def take_back(_: str) -> None:
        del slate.corrections[-1:]

    def show_test_digit(_: str) -> None:
        test = load_mnist()[1]
        index = int(np.random.default_rng().integers(len(test.labels)))
        origin = f"Test digit {index:,}, labelled {test.labels[index]}"
        slate.drawing = Drawing((), test.images[index], origin)

    def as_a_touch(action: Action) -> Action:
        def act(value: Any) -> None:
            slate.touched = time.time()
            action(value)

        return act

    actions = pad_actions(slate) | {
        "correct": correct,
        "take-back": take_back,
        "forget": lambda _: slate.corrections.clear(),
        "example": show_test_digit,
    }
    return {name: as_a_touch(action) for name, action in actions.items()}


def read_photo(visitor: Visitor, photo: Source) -> None:
    """A photo that is refused takes the last answer down too."""
    visitor.slate.drawing, visitor.notices = Drawing(), []
    try:
        digits = digits_in_photo(photo, load_model("handwriting").grouping_shares)
        if not digits:
            raise ValueError("That looks like a blank page: there is no ink to read.")
        visitor.slate.drawing = Drawing((), np.hstack(list(digits.images)), "Your picture")
    except ValueError as problem:
        visitor.notices.append(str(problem))
