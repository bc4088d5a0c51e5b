"""The route at which `ticker.js` waits for its next frame, or for a fit's end if sooner."""

import asyncio
import time
from typing import Any
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from softmax_core.runs.jobs import Job

MOST_MILLISECONDS = 1000  # A browser has only six connections for all its tabs.

watched: WeakValueDictionary[str, Job[Any]] = WeakValueDictionary()  # by name


async def wait_for_job(request: Request) -> Response:
    try:
        job, delay = watched.get(request.query_params["job"]), int(request.query_params["delay"])
    except (KeyError, ValueError):
        return PlainTextResponse("This needs a job, and a delay in milliseconds.", 400)
    deadline = time.monotonic() + min(max(delay, 0), MOST_MILLISECONDS) / 1000
    while not (job and job.ended) and time.monotonic() < deadline:
        await asyncio.sleep(0.02)
    return Response(headers={"Cache-Control": "no-store"})
