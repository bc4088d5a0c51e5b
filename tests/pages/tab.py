"""A browser tab without the browser: it speaks to a channel as `channel.js` does."""

import json
import re
from html import unescape
from urllib.parse import parse_qsl

from pages.live.channel import Channel
from pages.state.visitor import Visitor
from tests.waiting import wait_until


class Tab:
    def __init__(self, make_scene, page="train", address="", memento=None):
        self.visitor = Visitor(lambda: True)
        self.channel, self.events = Channel(self.visitor), 0
        self.visitor.arrive(page, dict(parse_qsl(address)))
        self.channel.scenes["scene"] = make_scene(self.visitor)
        self.make_scene = make_scene
        if memento:
            self.do("restore", {"memento": memento, "address": address}, scene=None)

    def _post(self, events=(), held=None):
        frame = self.channel.receive({"events": events, "held": held, "seen": {"scene": -1}})
        return frame["scenes"]["scene"]["slots"]

    def do(self, name, value="", scene="scene"):
        self.events += 1
        return self._post([{"number": self.events, "scene": scene, "name": name, "value": value}])

    def hold(self, name, value):
        return self._post(held={"name": name, "value": value})

    def back_to(self, address):
        self.do("back", address, scene=None)

    def reloaded(self):
        kept = json.loads(json.dumps(self.channel.keepsakes()))
        return Tab(self.make_scene, self.visitor.page, kept["address"], kept["memento"])

    def html(self, slot=None):
        slots = self._post()
        return slots[slot] if slot else "".join(slots.values())

    def text(self, slot=None):
        return words(self.html(slot))

    def wait_for(self, pattern, slot=None):
        return wait_until(lambda: re.search(pattern, self.text(slot)))


def words(html):
    return unescape(" ".join(re.sub("<[^>]*>", " ", html).split()))
