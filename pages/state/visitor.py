"""What one visitor has: settings, runs and data. Nothing here is shared with another."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import cast

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.state.links import LINK_FIELDS, from_query, to_query
from pages.state.own_data import OwnData
from pages.state.watch import Watch
from pages.widgets.text import refuse, summary
from softmax_core.data.built_in import BUILT_IN, built_in
from softmax_core.data.dataset import Dataset
from softmax_core.runs.settings import Settings

MOST_RUNS = 10
ECHO_SECONDS = 1.5  # for which messages under way may still carry an address that was replaced


def _link() -> dict[str, str]:
    return {name: st.query_params[name] for name in LINK_FIELDS if name in st.query_params}


@dataclass
class Visitor:
    is_present: Callable[[], bool]
    settings: Settings = field(default_factory=Settings)  # what the controls show
    runs: dict[int, Watch] = field(default_factory=dict)  # by number; 0 is the shipped run
    number: int = 0  # of the run that the pages show
    data: OwnData = field(default_factory=OwnData)
    link: dict[str, str] = field(default_factory=dict)  # the address bar, as last seen or written
    replaced_links: deque[tuple[float, dict[str, str]]] = field(
        default_factory=lambda: deque(maxlen=8)
    )
    problems: list[str] = field(default_factory=list)

    @property
    def watch(self) -> Watch:
        return self.runs[self.number]

    def name(self, number: int) -> str:
        return (
            f"{f'Run {number}' if number else 'Shipped run'}: {summary(self.runs[number].settings)}"
        )

    def dataset(self, key: str) -> Dataset | None:
        """None for a file that this visitor has not uploaded."""
        if key in BUILT_IN:
            return built_in(key)
        known = [self.data.upload, *(watch.dataset for watch in self.runs.values())]
        return next((dataset for dataset in known if dataset and dataset.key == key), None)

    def train(self, *several: Settings) -> None:
        """Starts a run, or a race. Any that were under way stop, and stay in the list."""
        self.problems = []
        dataset = self.dataset(several[0].data)
        if dataset is None:
            return
        if not dataset.has_images:
            several = tuple(replace(settings, features="pixels") for settings in several)
        try:
            watches = [
                Watch(dataset, settings, self.is_present, timed=len(several) > 1)
                for settings in several
            ]
        except ValueError as problem:
            self.problems = [str(problem)]
            return
        for watch in self.runs.values():
            if watch.computing:
                watch.stop()
        first, shown = max(self.runs) + 1, self.watch.settings
        kept = [(n, w) for n, w in self.runs.items() if w.run and not (n and w.settings in several)]
        self.runs = dict([*kept, *enumerate(watches, first)][-MOST_RUNS:])
        self.number = first + (several.index(shown) if shown in several else 0)
        self.data.opened_model = None

    def show(self, number: int) -> None:
        self.number, self.settings = number, self.runs[number].settings

    def follow_link(self) -> None:
        """Shows or starts the run that the address names, if the address is new."""
        link, since = _link(), time.monotonic() - ECHO_SECONDS
        is_echo = any(when > since and old == link for when, old in self.replaced_links)
        if link and link != self.link and not is_echo:
            self.link = link
            self.settings, problems = from_query(link)
            if not problems and self.settings != self.watch.settings:
                known = [n for n, watch in self.runs.items() if watch.settings == self.settings]
                if known:
                    self.show(known[-1])
                else:
                    self.train(self.settings)
            self.problems += [
                f"In the link, {problem} The default is used." for problem in problems
            ]

    def write_link(self, settings: Settings) -> None:
        if (link := to_query(settings)) != self.link:
            self.replaced_links.append((time.monotonic(), self.link))
            self.link = link
        if _link() != self.link:
            st.query_params.from_dict(self.link)  # at once: each change is a step for Back

    def show_problems(self) -> None:
        for problem in self.problems:
            refuse(problem)
        if self.dataset(self.settings.data) is None:
            st.warning("This link names a run on an uploaded file. Upload that file to repeat it.")
            with st.container(horizontal=True, vertical_alignment="center"):
                st.page_link(
                    "pages/data_page.py", label="Upload the file", icon=":material/upload:"
                )
                if st.button("Use MNIST instead"):
                    self.settings = Settings()
                    self.write_link(self.settings)
                    st.rerun()
            st.stop()


def current_visitor() -> Visitor:
    if "visitor" not in st.session_state:
        context = get_script_run_ctx()
        assert context
        visitor = Visitor(partial(runtime.get_instance().is_active_session, context.session_id))
        visitor.runs[0] = Watch(built_in("mnist"), Settings(), visitor.is_present)
        visitor.watch.skip_to_end()
        st.session_state.visitor = visitor
    return cast(Visitor, st.session_state.visitor)


def visitor_on_run_page() -> Visitor:
    """For pages that show the current run: their address names it, so that a reload restores it."""
    visitor = current_visitor()
    visitor.follow_link()
    visitor.show_problems()
    visitor.write_link(visitor.watch.settings)
    return visitor
