"""All that one visitor has. Nothing here is shared with another, and nothing uses Streamlit."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from pages.live.jobs import Task, Value
from pages.state.drawing import Drawing, restored_drawing
from pages.state.links import LINK_FIELDS, from_query, meant_setting, to_query
from pages.state.own_data import OwnData
from pages.state.runs import Entry, RunList
from pages.state.slate import Slate
from pages.state.tasks import path_task
from pages.state.teaching import Teaching
from pages.state.watch import Watch
from softmax_core.data.built_in import BUILT_IN, built_in
from softmax_core.data.dataset import Dataset
from softmax_core.runs.path import LambdaPath, path_settings
from softmax_core.runs.settings import Settings
from softmax_core.runs.shipped import shipped_paths

RUN_PAGES = ("train", "draw", "inspect", "compare")  # Their addresses hold settings.
TRAIN_CHOICES = ("centre",)
MOST_CHOICES, LONGEST_CHOICE = 40, 6000


class Visitor:
    def __init__(self, is_present: Callable[[], bool]) -> None:
        self.is_present = is_present
        self.settings = Settings()  # what Train's controls show
        self.exploring = False  # whether Train shows the optimum for them, in the run's place
        self.runs = RunList(is_present)
        self.network: Watch | None = None
        self.drawing = Drawing()  # on the square pads of Start here and Beyond softmax
        self.slate = Slate()
        self.teaching = Teaching()
        self.data = OwnData()
        self.notices: list[str] = []
        self.page = ""
        self.next_link: str | None = None
        self.tasks: dict[str, tuple[Hashable, Task[Any]]] = {}
        self._choices: dict[str, dict[str, str]] = {}  # by page
        self._own_links: deque[str] = deque(maxlen=60)  # which Back may bring up again

    @property
    def watch(self) -> Watch:
        return self.runs.current.watch

    def dataset(self, key: str) -> Dataset | None:
        """None for a file that this visitor has not uploaded."""
        if key in BUILT_IN:
            return built_in(key)
        known = [self.data.upload, *(entry.watch.dataset for entry in self.runs.entries)]
        return next((dataset for dataset in known if dataset and dataset.key == key), None)

    def train(self, *several: Settings) -> list[Entry]:
        """Starts a run, or a race."""
        if (dataset := self.dataset(several[0].data)) is None:
            return []
        if not dataset.has_images:
            several = tuple(replace(settings, features="pixels") for settings in several)
        try:
            started = self.runs.start(dataset, several)
        except ValueError as problem:
            self.notices.append(str(problem))
            return []
        self.show(self.runs.current)
        self.data.opened_model = None
        return started

    def show(self, entry: Entry) -> None:
        self.runs.current, self.settings, self.exploring = entry, entry.watch.settings, False

    def remove_file(self) -> None:
        """Its runs stay in the list, but Train no longer stands ready to train on it."""
        self.data.remove_file()
        if self.settings.data not in BUILT_IN:
            self.show(self.runs.entries[0])

    def task(self, purpose: str, key: Hashable, start: Callable[[], Task[Value]]) -> Task[Value]:
        """The visitor's one task for that purpose. A new `key` replaces it."""
        kept = self.tasks.get(purpose)
        if kept is None or kept[0] != key:
            self.tasks[purpose] = key, start()
            if kept:
                kept[1].stop()
        return self.tasks[purpose][1]

    def path(self, dataset: Dataset, settings: Settings, *, anew: bool = False) -> Task[LambdaPath]:
        """The optima for every λ, which Train and Compare share."""
        purpose = f"path, {settings.parameterization}"
        if anew:
            self.tasks.pop(purpose, None)
        key = dataset, path_settings(settings)
        return self.task(purpose, key, lambda: path_task(dataset, settings, self.is_present))

    def known_path(self, settings: Settings) -> LambdaPath | None:
        """As much of that path as there is, without starting any work."""
        settings = path_settings(settings)
        kept = (
            task
            for key, task in self.tasks.values()
            if key == (self.dataset(settings.data), settings)
        )
        return next((task.look().value for task in kept), shipped_paths().get(settings))

    # The address: a run's settings, and the page's choices, such as its view or a slider's place.

    @property
    def choices(self) -> dict[str, str]:
        return self._choices.setdefault(self.page, {})

    def choose(self, name: str, value: str) -> None:
        """A name that starts with _ stays out of the address."""
        is_known = name in self.choices
        if len(name + value) <= LONGEST_CHOICE and (is_known or len(self.choices) < MOST_CHOICES):
            self.choices[name] = value

    def address(self) -> str:
        link = {}
        if self.page in RUN_PAGES:
            names_controls = self.page == "train" or not self.dataset(self.settings.data)
            link = to_query(self.settings if names_controls else self.watch.settings)
            if urlencode(link) not in self._own_links:
                self._own_links.append(urlencode(link))
        return urlencode(link | {k: v for k, v in self.choices.items() if not k.startswith("_")})

    def arrive(self, page: str, query: Mapping[str, str], *, clicked: bool = False) -> None:
        """A link starts its run, unless the visitor has it or may only have come Back to it."""
        self.page, self.notices = page, []
        settings = self._read(query)
        if settings and (clicked or urlencode(to_query(settings)) not in self._own_links):
            self.train(settings)

    def go_back(self, address: str) -> None:
        self._choices[self.page] = {k: v for k, v in self.choices.items() if k.startswith("_")}
        self._read(dict(parse_qsl(address, keep_blank_values=True)))

    def _read(self, query: Mapping[str, str]) -> Settings | None:
        """Takes over what an address says. Returns its settings if they are sound, and new."""
        query = {k.lower(): v for k, v in query.items() if not k.startswith(("embed", "utm_"))}
        link = {k: query.pop(k) for k in LINK_FIELDS if k in query and self.page in RUN_PAGES}
        if query:
            self.choices.clear()
        for name, value in query.items():
            meant = self.page in RUN_PAGES and meant_setting(name)
            if meant or (self.page == "train" and name not in TRAIN_CHOICES):
                hint = f" Did you mean “{meant}”?" if meant else ""
                self.notices.append(f"In the link, “{name[:40]}” is not a setting.{hint}")
            elif not name.startswith("_"):
                self.choose(name, value)
        if not link:
            return None
        (self.settings, problems), self.exploring = from_query(link), False
        self.notices += [f"In the link, {problem} The default is used." for problem in problems]
        if known := self.runs.find(self.settings):
            self.show(known)
        return None if known or problems else self.settings

    # The browser keeps a memento, which restores the visitor after a reload or a restart.

    def memento(self) -> dict[str, Any]:
        return {
            "page": self.page,
            "address": self.address(),
            "own_links": list(self._own_links),
            "runs": self.runs.memento(),
            "network": self.network and self.network.memento(),
            "drawing": self.drawing.memento(),
            "slate": self.slate.memento(),
            "teaching": self.teaching.memento(),
            "uploads": (self.data.file.names if self.data.file else [])
            + ["the model that you opened"] * bool(self.data.opened_model),
        }

    def restore(self, memento: dict[str, Any], address: str) -> None:
        query = dict(parse_qsl(address, keep_blank_values=True))
        self.drawing = restored_drawing(memento["drawing"])
        self.slate.restore(memento["slate"])
        self.teaching.restore(memento["teaching"])
        lost = self.runs.restore(memento["runs"], self.dataset)
        if network := memento["network"]:
            settings = Settings(**network["settings"])
            self.network = Watch(built_in("mnist"), settings, self.is_present)
            self.network.restore(network)
        self._own_links.clear()
        if (memento["page"], dict(parse_qsl(memento["address"], True))) == (self.page, query):
            self._own_links.extend(map(str, memento["own_links"]))
            self.settings = self.watch.settings
        else:  # not a reload, but another link opened in the same tab
            self.show(self.runs.entries[0] if self.page == "train" else self.runs.current)
        self.arrive(self.page, query)
        self._own_links.extend(map(str, memento["own_links"]))
        if lost := lost + [str(name) for name in memento["uploads"]]:
            self.notices.append(
                f"Uploads are not kept, so these could not be restored: {'; '.join(lost)}. "
                "Upload the files again on Your data."
            )
