"""The drawing canvas, with Clear and Undo, and the answers that follow its pen."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit_drawable_canvas import st_canvas

from pages.widgets.ink import PEN_WIDTH, Answers, Drawing, drawings
from pages.widgets.scripts import component, slots
from softmax_core.digits.strokes import Normalisation
from softmax_core.pictures.png import ink_url

SIZE, INK = int(Normalisation.canvas), "#1c2330"


def _message() -> dict[str, Any]:
    return dict(st.session_state.get("pen", {}).get("ink") or {})


def current_drawing() -> Drawing:
    drawing: Drawing = st.session_state.setdefault("drawing", Drawing())
    message = _message()
    if message.get("sheet") == drawing.sheet:  # Anything older is about a canvas since cleared.
        drawing.strokes = message["strokes"]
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


def canvas(place: str) -> None:
    drawing = current_drawing()
    if st.session_state.get("canvas-place") != place:  # A canvas in a new place starts empty.
        st.session_state["canvas-place"] = place
        drawing.replace(drawing.strokes, drawing.picture, drawing.picture_note)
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
        drawings[drawing.token] = drawing
        data = {"sheet": drawing.sheet, "strokes": drawing.strokes, "token": drawing.token}
        component("pen")(key="pen", data=data, on_ink_change=lambda: None)


def live_answers(places: dict[str, DeltaGenerator], answer: Callable[[Drawing], Answers]) -> None:
    """Shows `answer`'s HTML, unsanitised, in a keyed container at each place.

    While the pen moves, `answer` runs outside any script, so it cannot use Streamlit.
    """
    drawing, message = current_drawing(), _message()
    drawing.answer = answer
    number = message["number"] if message.get("sheet") == drawing.sheet else 0
    slots(places, {"sheet": drawing.sheet, "number": number, "answers": answer(drawing)})
