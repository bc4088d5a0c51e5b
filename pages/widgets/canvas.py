"""The drawing canvas, with Clear and Undo, and the strokes on it as they grow."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit_drawable_canvas import st_canvas

from pages.widgets.scripts import component
from softmax_core.arrays import Bytes
from softmax_core.digits.strokes import Normalisation, strokes_to_image
from softmax_core.pictures.png import ink_url

SIZE, PEN_WIDTH, INK = int(Normalisation.canvas), 16, "#1c2330"
Strokes = list[list[list[float]]]


@dataclass
class Drawing:
    strokes: Strokes = field(default_factory=list)
    pen_down: bool = False
    picture: Bytes | None = None  # a test digit or a photo, in place of strokes
    picture_note: str = ""
    sheet: int = 0  # counts the times that Python has replaced the drawing
    sheet_strokes: Strokes = field(default_factory=list)  # what the sheet began with

    def image(self, how: Normalisation = Normalisation()) -> Bytes | None:
        return (
            strokes_to_image(self.strokes, how, dot=PEN_WIDTH / 2) if self.strokes else self.picture
        )

    def replace(self, strokes: Strokes, picture: Bytes | None = None, note: str = "") -> None:
        self.sheet += 1
        self.strokes = self.sheet_strokes = strokes
        self.picture, self.picture_note, self.pen_down = picture, note, False


def _message() -> dict[str, Any]:
    return dict(st.session_state.get("pen", {}).get("ink") or {})


def current_drawing() -> Drawing:
    drawing: Drawing = st.session_state.setdefault("drawing", Drawing())
    message = _message()
    if message.get("sheet") == drawing.sheet:  # Anything older is about a canvas since cleared.
        drawing.strokes, drawing.pen_down = message["strokes"], message["down"]
        if drawing.strokes:
            drawing.picture, drawing.picture_note = None, ""
    elif not message and drawing.strokes != drawing.sheet_strokes:  # back from another page
        drawing.replace(drawing.strokes)
    return drawing


def _as_fabric(drawing: Drawing) -> dict[str, Any]:
    style = {
        "fill": None,
        "stroke": INK,
        "strokeWidth": PEN_WIDTH,
        "strokeLineCap": "round",
        "strokeLineJoin": "round",
    }
    paths = [
        [["M", x - 0.01, y], *(["L", *point] for point in stroke)]
        for stroke in drawing.sheet_strokes
        for x, y in stroke[:1]
    ]
    return {
        "sheet": drawing.sheet,
        "objects": [{"type": "Path", "path": path, **style} for path in paths],
    }


def canvas() -> None:
    drawing = current_drawing()
    with st.container(horizontal_alignment="center", gap="xsmall"):
        with st.container(key="canvas", width=SIZE):
            st_canvas(
                stroke_width=PEN_WIDTH,
                stroke_color=INK,
                background_image=None if drawing.picture is None else ink_url(drawing.picture),
                update_streamlit=False,
                height=SIZE,
                width=SIZE,
                initial_drawing=_as_fabric(drawing),
                key="sheet",
            )
        with st.container(horizontal=True, width=SIZE, gap="xsmall"):
            st.button("Clear", width="stretch", on_click=lambda: drawing.replace([]))
            st.button(
                "Undo",
                width="stretch",
                on_click=lambda: drawing.replace(current_drawing().strokes[:-1]),
            )


def pen() -> Drawing:
    """Follows the pointer over the canvas. The enclosing fragment reruns as it moves."""
    drawing = current_drawing()
    answered = _message().get("number")
    data = {"sheet": drawing.sheet, "strokes": drawing.sheet_strokes, "answered": answered}
    component("pen")(key="pen", data=data, on_ink_change=lambda: None)
    return drawing
