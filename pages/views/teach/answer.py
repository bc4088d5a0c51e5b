"""The answer to what is on the pad. Each class's bar is the button that adds the drawing to it."""

from html import escape

from pages.state.drawing import Drawing
from pages.state.teaching import Symbol, Teaching
from softmax_core.pictures.png import class_colour


def add_button(k: int, symbol: Symbol, kind: str, content: str) -> str:
    label = escape(f"Add the drawing to {symbol.name}")
    return f'<button class="{kind}" name="add-{k}" value="" title="{label}">{content}</button>'


def _bar(k: int, symbol: Symbol, p: float | None) -> str:
    share = f"{p:.0%}" if p is not None else "" if symbol.examples else "new"
    return add_button(
        k,
        symbol,
        "symbol-bar",
        f'<i style="--p:{p or 0:.3f};background:{class_colour(k)}"></i>'
        f"<b>{escape(symbol.name)}</b> <small>{share}</small> <span>Add</span> ",
    )


def answer(teaching: Teaching, drawing: Drawing) -> str:
    model, shares = teaching.model(), dict[str, float]()
    if model and (p := model.read_strokes(drawing.strokes)) is not None:
        shares = dict(zip(model.class_names, p.tolist(), strict=True))
        verdict = f"<strong>{escape(model.class_names[p.argmax()])}</strong>"
    elif drawing.strokes:
        verdict = "Which class is it? Add it below"
    elif model or not teaching.taught:
        verdict = "Draw a symbol"
    else:
        verdict = "Now draw one of another class"
    bars = "".join(_bar(k, s, shares.get(s.name)) for k, s in enumerate(teaching.symbols))
    points = sum(map(len, drawing.strokes))  # tells the latency benchmark what is answered
    return (
        f'<div class="symbol-answer" data-points="{points}"><p>{verdict}</p> '
        f'<div class="symbol-bars">{bars}</div></div>'
    )
