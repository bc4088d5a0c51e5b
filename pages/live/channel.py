"""The live channel: whatever must follow a finger or a clock, without a rerun.

A page registers scenes. The browser posts what its visitor has done and is holding, with one
request in flight; each scene's function turns that into HTML, and named slots show it. A rerun
calls the same function. Nothing here uses Streamlit, and nor may a scene's functions.
"""

import json
import logging
import secrets
import threading
import time
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, Protocol
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

MOST_BYTES = 2_000_000
NOTICE_SECONDS = 3  # Leaving a bad field for a button is two events, and must not hide the notice.
FAILED = "That failed unexpectedly. The server's log has the details."

Values = Mapping[str, Any]  # the page's choices, and whatever is being held, by name
Slots = dict[str, str]  # HTML, by the name of its place
Action = Callable[[Any], object]
Frame = dict[str, Any]


class Scene(NamedTuple):
    paint: Callable[[Values], Slots]
    # What letting go of a control does, by its name. Any other control sets a choice of the page.
    actions: Mapping[str, Action] = {}
    pace: Callable[[], float | None] = lambda: None  # seconds until it changes by itself
    reruns: Collection[str] = ()  # controls after which Streamlit's part of the page is out of date


class Owner(Protocol):
    """What the channel needs of its visitor."""

    notices: list[str]
    next_link: str | None  # a page that the next rerun opens
    is_present: Callable[[], bool]

    @property
    def choices(self) -> Mapping[str, str]: ...
    def choose(self, name: str, value: str) -> None: ...
    def address(self) -> str: ...
    def go_back(self, address: str) -> None: ...
    def memento(self) -> dict[str, Any]: ...
    def restore(self, memento: dict[str, Any], address: str) -> None: ...


_channels: WeakValueDictionary[str, "Channel"] = WeakValueDictionary()  # by token


class Channel:
    def __init__(self, owner: Owner) -> None:
        self.owner, self.token = owner, secrets.token_urlsafe()
        self.scenes: dict[str, Scene] = {}
        self.lock = threading.RLock()
        self._held: dict[str, Any] = {}
        self._frames = self._last_event = 0
        self._noticed = 0.0
        self._sent: dict[str, tuple[int, Slots]] = {}
        _channels[self.token] = self

    def frame(self, seen: Mapping[str, int]) -> Frame:
        """Those scenes as they are now, with None for each slot that the browser already has."""
        with self.lock:
            self._frames += 1
            frame: Frame = {"token": self.token, "number": self._frames, "scenes": {}}
            for name in seen.keys() & self.scenes.keys():
                slots, again = self._paint(self.scenes[name])
                number, sent = self._sent.get(name, (0, {}))
                self._sent[name], known = (
                    (self._frames, slots),
                    sent if seen[name] == number else {},
                )
                changed = {
                    key: None if known.get(key) == slots[key] else slots[key] for key in slots
                }
                frame["scenes"][name] = {"again": again, "slots": changed}
            return frame

    def _paint(self, scene: Scene) -> tuple[Slots, float | None]:
        try:
            again = scene.pace()  # before painting, so that a last change is never missed
            slots = scene.paint({**self.owner.choices, **self._held})
            return slots, again or scene.pace()  # and after, in case painting has started work
        except Exception:
            logging.getLogger(__name__).exception("A scene failed")
            return {"failed": f'<p role="alert">{FAILED} Reload the page to go on.</p>'}, None

    def keepsakes(self) -> Frame:
        """What the browser keeps: the page's address, and all that restores its visitor."""
        return {"address": self.owner.address(), "memento": self.owner.memento()}

    def receive(self, message: Mapping[str, Any]) -> Frame:
        """Acts on each event once, in order, and then paints what they and a held control touch."""
        with self.lock:
            events = [event for event in message["events"] if event["number"] > self._last_event]
            rerun, held = False, message["held"]
            for event in events:
                if time.monotonic() - self._noticed > NOTICE_SECONDS:
                    self.owner.notices = []
                self._last_event, notices = event["number"], len(self.owner.notices)
                rerun |= self._act(event["scene"], event["name"], event["value"])
                if len(self.owner.notices) > notices:
                    self._noticed = time.monotonic()
            self._held = {held["name"]: held["value"]} if held else {}
            frame = self.frame(message["seen"])
            # Asked for once only: a second rerun would name the old page, and go back to it.
            frame["rerun"] = rerun or bool(message["events"] and self.owner.next_link)
            return frame | (self.keepsakes() if message["events"] else {})

    def _act(self, scene_name: str | None, name: str, value: Any) -> bool:
        """Returns whether the page must rerun."""
        try:
            if scene_name is None:  # These come from the browser itself.
                if name == "restore":
                    self.owner.restore(value["memento"], value["address"])
                elif name == "back":
                    self.owner.go_back(value)
                else:
                    self.owner.next_link = str(value)
                return True
            if scene := self.scenes.get(scene_name):
                if action := scene.actions.get(name):
                    action(value)
                else:
                    self.owner.choose(name, str(value))
                return name in scene.reruns
        except ValueError as problem:
            self.owner.notices.append(str(problem))
        except Exception:
            logging.getLogger(__name__).exception("An action failed")
            self.owner.notices.append(FAILED)
        return False


async def answer(request: Request) -> Response:
    if int(request.headers.get("content-length", MOST_BYTES)) >= MOST_BYTES:
        return PlainTextResponse("This message is too long.", 413)
    try:
        message = json.loads(await request.body())
        channel = _channels.get(message["token"])
        if not (channel and channel.owner.is_present()):
            return JSONResponse({"gone": True})
        return JSONResponse(await run_in_threadpool(channel.receive, message))
    except (KeyError, TypeError, ValueError):
        return PlainTextResponse("This is not a message from an open page.", 400)
