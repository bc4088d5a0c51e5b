"""Compare's two views, as one scene."""

from pages.live.channel import Scene, Slots, Values
from pages.state.visitor import Visitor
from pages.views.compare.runs import runs_actions, runs_view
from pages.views.compare.sweep import sweep_actions, sweep_view
from pages.widgets.form import Form
from pages.widgets.playback import LIVE_SECONDS, tasks_pace

VIEWS = {"λ sweep": sweep_view, "Your runs": runs_view}


def compare_scene(visitor: Visitor) -> Scene:
    def paint(values: Values) -> Slots:
        form = Form(values)
        return VIEWS[form.segments("compare", "View", {name: name for name in VIEWS})](
            visitor, form
        )

    def pace() -> float | None:
        is_racing = any(entry.watch.look().moving for entry in visitor.runs.entries)
        return LIVE_SECONDS if is_racing else tasks_pace(visitor)

    return Scene(paint, sweep_actions(visitor) | runs_actions(visitor), pace)
