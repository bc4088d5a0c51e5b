"""A visitor's drawing, and the route that answers it while the pen moves.

Even a fragment's rerun redraws Streamlit's whole front end several times, so strokes under way go
round it: `pen.js` posts them here, and gets back the same HTML that a rerun would show.
"""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from softmax_core.arrays import Bytes
from softmax_core.digits.strokes import Normalisation, strokes_to_image

PEN_WIDTH = 16
MOST_BYTES = 1_000_000  # over a quarter of an hour of unbroken drawing
Strokes = list[list[list[float]]]
Answers = dict[str, str]  # HTML, by the key of the container that shows it


def _milliseconds() -> int:
    return time.time_ns() // 1_000_000


@dataclass
class Drawing:
    strokes: Strokes = field(default_factory=list)
    picture: Bytes | None = None  # a test digit or a photo, in place of strokes
    picture_note: str = ""
    # Grows whenever Python replaces the drawing, and from one session in a tab to the next.
    sheet: int = field(default_factory=_milliseconds)
    sheet_strokes: Strokes = field(default_factory=list)  # what the sheet began with
    answer: Callable[[Drawing], Answers] = field(default=lambda _: {})
    token: str = field(default_factory=secrets.token_urlsafe)

    def image(self, how: Normalisation = Normalisation()) -> Bytes | None:
        return (
            strokes_to_image(self.strokes, how, dot=PEN_WIDTH / 2) if self.strokes else self.picture
        )

    def replace(self, strokes: Strokes, picture: Bytes | None = None, note: str = "") -> None:
        self.sheet += 1
        self.strokes = self.sheet_strokes = strokes
        self.picture, self.picture_note = picture, note


drawings: WeakValueDictionary[str, Drawing] = WeakValueDictionary()  # by token


async def answer_ink(request: Request) -> Response:
    if int(request.headers.get("content-length", MOST_BYTES)) >= MOST_BYTES:
        return PlainTextResponse("This drawing is too long.", 413)
    try:
        message = await request.json()
        answer = drawings[message["token"]].answer
        return JSONResponse(await run_in_threadpool(answer, Drawing(message["strokes"])))
    except (KeyError, TypeError, ValueError):
        return PlainTextResponse("These are not the strokes of an open canvas.", 400)
