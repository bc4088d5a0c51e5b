"""Inspect's playback and views, as one scene."""

from pages.live.channel import Scene, Slots, Values
from pages.state.visitor import Visitor
from pages.views.inspect.errors import confusion, mistakes, reliability
from pages.views.inspect.weights import weights
from pages.widgets.form import Form, select
from pages.widgets.playback import look, pace, playback, playback_actions
from pages.widgets.text import summary
from softmax_core.pictures.markup import note

VIEWS = {
    "weights": ("Weights", weights),
    "confusion": ("Confusion matrix", confusion),
    "mistakes": ("Confident mistakes", mistakes),
    "reliability": ("Reliability", reliability),
}
TEST_COST = 3  # A view of the test set takes this many times as long as Train's frame.


def inspect_scene(visitor: Visitor) -> Scene:
    def paint(values: Values) -> Slots:
        form, sight = Form(values), look(visitor.watch, values)
        view = form.segments("view", "View", {key: title for key, (title, _) in VIEWS.items()})
        runs = {e.number: f"{e.name}: {summary(e.watch.settings)}" for e in visitor.runs.entries}
        slots = playback(sight)
        slots["views"] = form.row(select("run", "Run", runs, visitor.runs.current.number))
        if view != "weights" and not len(sight.dataset.test_labels):
            return slots | {"view": note("This data is too small to have a test set.")}
        return slots | {"view": VIEWS[view][1](sight.shown, form) if sight.shown else ""}

    def show_run(number: str) -> None:
        for entry in visitor.runs.entries:
            if entry.number == int(number):
                visitor.show(entry)

    def inspect_pace() -> float | None:
        seconds = pace(visitor.watch)
        return seconds and TEST_COST * seconds

    return Scene(paint, playback_actions(lambda: visitor.watch) | {"run": show_run}, inspect_pace)
