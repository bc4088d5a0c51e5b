"""A visitor without a browser: it speaks Streamlit's WebSocket protocol, paced as the page is."""

import asyncio
import json
import re
import time
from contextlib import asynccontextmanager

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class Client:
    def __init__(self, socket, page):
        self.socket, self.page, self.query = socket, page, ""
        self.status, self.delay, self.fragment, self.ids = "", None, "", {}

    async def rerun(self, fragment="", widgets=()):
        """Returns when the script has finished."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string, state.fragment_id = self.page, self.query, fragment
        for name, value in dict(widgets).items():
            state.widget_states.widgets.add(id=self.ids[name], **value)
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            if message.HasField("script_finished"):
                return
            self._read(message.delta.new_element, message.delta.fragment_id)

    def _read(self, element, fragment):
        assert not element.HasField("exception"), element.exception.message
        if status := re.search('class="status"><b>(.*?)</b>', element.html.body):
            self.status = status[1]
        if element.HasField("button"):
            self.ids[element.button.label] = element.button.id
        if element.HasField("bidi_component"):
            component = element.bidi_component
            self.ids[component.component_name] = component.id
            if component.component_name == "ticker":
                self.delay, self.fragment = json.loads(component.json)["delay"], fragment

    async def press(self, label, fragment=""):
        await self.rerun(fragment, {label: {"trigger_value": True}})

    async def watch(self):
        """Asks for frames as the page's ticker does, until it is told to rest."""
        while self.delay is not None:
            await asyncio.sleep(self.delay / 1000)
            await self.rerun(self.fragment)

    async def draw(self, stroke, seconds):
        """Sends a growing stroke as the page's pen does. Returns each answer's milliseconds."""
        waits, began = [], time.perf_counter()
        while (sent := time.perf_counter()) < began + seconds:
            points = stroke[: 1 + int((sent - began) % 1 * len(stroke))]
            ink = {"sheet": 0, "number": len(waits), "strokes": [points], "down": True}
            await self.rerun(self.fragment, {"pen": {"json_value": json.dumps({"ink": ink})}})
            waits.append(1000 * (time.perf_counter() - sent))
            await asyncio.sleep(0.03)  # about what a browser takes to paint it
        return waits


@asynccontextmanager
async def visitor(url, page="", query=""):
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    async with websockets.connect(
        address, subprotocols=["streamlit"], max_size=None, proxy=None
    ) as socket:
        client = Client(socket, page)
        client.query = query
        await client.rerun()
        yield client
