"""A visitor without a browser: it opens a Streamlit session, and is paced as `channel.js` is."""

import asyncio
import itertools
import json
import re
import time
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

SCREEN_SECONDS = 1 / 60  # A pointer reports no more often.


class Client:
    def __init__(self, line, scene):
        self.line, self.scene, self.events = line, scene, itertools.count(1)
        self.slots, self.again, self.seen = {}, None, 0

    def show(self, frame):
        self.token = frame["token"]
        if scene := frame["scenes"].get(self.scene):
            self.slots |= {name: html for name, html in scene["slots"].items() if html is not None}
            self.again, self.seen = scene["again"], frame["number"]

    @property
    def status(self):
        return re.search("<b>(.*?)</b>", self.slots["run-status"])[1]

    async def _ask(self, events=(), held=None):
        def post():
            message = {"events": events, "held": held, "seen": {self.scene: self.seen}}
            self.line.close()  # The server drops idle connections.
            self.line.request("POST", "/live", json.dumps(message | {"token": self.token}))
            return json.loads(self.line.getresponse().read())

        self.show(await asyncio.to_thread(post))

    async def do(self, name, value=""):
        event = {"number": next(self.events), "scene": self.scene, "name": name, "value": value}
        await self._ask([event])

    async def watch(self):
        """Asks for frames until it is told to rest."""
        while self.again:
            await asyncio.sleep(self.again)
            await self._ask()

    async def hold(self, name, value_at, seconds):
        """Moves a control without rest. Returns the milliseconds from each place to its answer.

        A place that is reached while a request is in flight waits for the next one.
        """
        waits, began = [], time.perf_counter()
        answered = began
        while (sent := time.perf_counter()) < began + seconds:
            await self._ask(held={"name": name, "value": value_at(sent - began)})
            now = time.perf_counter()
            while answered <= sent:
                waits.append(1000 * (now - answered))
                answered += SCREEN_SECONDS
            await asyncio.sleep(answered - now)
        return waits


@asynccontextmanager
async def visitor(url, page="", query=""):
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    async with websockets.connect(
        address, subprotocols=["streamlit"], max_size=None, proxy=None
    ) as socket:
        with closing(HTTPConnection(*socket.remote_address)) as line:
            client, request = Client(line, page or "train"), BackMsg()
            request.rerun_script.page_name, request.rerun_script.query_string = page, query
            await socket.send(request.SerializeToString())
            while not (message := ForwardMsg.FromString(await socket.recv())).HasField(
                "script_finished"
            ):
                element = message.delta.new_element
                assert not element.HasField("exception"), element.exception.message
                if element.HasField("bidi_component"):
                    client.show(json.loads(element.bidi_component.json))
            yield client
