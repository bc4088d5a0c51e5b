"""The route from which `ticker.js` fetches the frames of a moving run.

A rerun costs the browser several times as much as a frame's HTML does, and a fit on the same
machine loses that time.
"""

import asyncio
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from pages.state.watch import Watch

MOST_SECONDS = 1  # of waiting here: a browser has only six connections for all its tabs
Frame = dict[str, Any]


@dataclass
class Screen:
    watch: Watch
    draw: Callable[[Watch], Frame]
    token: str = field(default_factory=secrets.token_urlsafe)


screens: WeakValueDictionary[str, Screen] = WeakValueDictionary()  # by token
_painter = ThreadPoolExecutor(1)  # One at a time, so that a class's frames never crowd out a pen.


async def next_frame(request: Request) -> Response:
    """Answers after the delay, or as soon as the fit ends."""
    try:
        screen, delay = screens[request.headers["screen"]], float(request.query_params["delay"])
    except (KeyError, ValueError):
        return PlainTextResponse("This needs an open page, and a delay in seconds.", 400)
    deadline, job = time.monotonic() + min(delay, MOST_SECONDS), screen.watch.job
    while not (job and job.ended) and (left := deadline - time.monotonic()) > 0:
        await asyncio.sleep(min(left, 0.02))
    # A copy, since looking changes a watch, and the page's own thread may be using it.
    frame = await asyncio.wrap_future(_painter.submit(lambda: screen.draw(copy(screen.watch))))
    return JSONResponse(frame, headers={"Cache-Control": "no-store"})
