"""A visitor without a browser: it speaks Streamlit's WebSocket protocol, paced as the page is."""

import asyncio
import json
import re
import time
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class Client:
    def __init__(self, socket, page):
        self.socket, self.page, self.query = socket, page, ""
        self.status, self.tick, self.fragment, self.ids = "", {"delay": None}, "", {}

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
        if element.HasField("button"):
            self.ids[element.button.label] = element.button.id
        if element.HasField("bidi_component"):
            component = element.bidi_component
            self.ids[component.component_name] = component.id
            if component.component_name == "slot":
                self._show(json.loads(component.json))
            if component.component_name == "pen":
                self.pen = json.loads(component.json)
            if component.component_name == "ticker":
                self.tick, self.fragment = json.loads(component.json), fragment

    def _show(self, frame):
        if status := frame["answers"].get("run-status"):
            self.status = re.search("<b>(.*?)</b>", status)[1]

    def _request(self, *request):
        with closing(HTTPConnection(*self.socket.remote_address)) as line:
            line.request(*request)
            return line.getresponse().read()

    async def press(self, label, fragment=""):
        await self.rerun(fragment, {label: {"trigger_value": True}})

    async def watch(self):
        """Asks for frames as the page's ticker does, until it is told to rest."""
        while delay := self.tick["delay"]:
            while delay:
                await asyncio.sleep(max(0, delay - self.tick["most"]))
                request = "GET", f"/frame?delay={delay}", None, {"screen": self.tick["token"]}
                self._show(frame := json.loads(await asyncio.to_thread(self._request, *request)))
                delay = frame["delay"]
            await self.rerun(self.fragment)

    async def draw(self, stroke, seconds):
        """Draws without rest, lifting the pen every 3 s. Returns each answer's milliseconds."""
        waits, began = [], time.perf_counter()

        def post(points):
            message = {"token": self.pen["token"], "strokes": [points]}
            assert b"prediction" in self._request("POST", "/ink", json.dumps(message))

        for number in range(1, seconds + 1):
            while (sent := time.perf_counter()) < began + number:
                await asyncio.to_thread(post, stroke[: 1 + int((sent - began) % 1 * len(stroke))])
                waits.append(1000 * (time.perf_counter() - sent))
                await asyncio.sleep(0.02)
            if number % 3 == 0:
                ink = {"sheet": self.pen["sheet"], "number": number, "strokes": [stroke]}
                await self.rerun(widgets={"pen": {"json_value": json.dumps({"ink": ink})}})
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
