"""Compare: a sweep over λ, and the visitor's runs side by side."""

from pages.live.channel import Slots, Values
from pages.live.session import current_visitor, live
from pages.views.compare.runs import runs_actions, runs_view
from pages.views.compare.sweep import sweep_actions, sweep_view
from pages.widgets.form import Form
from pages.widgets.playback import LIVE_SECONDS, tasks_pace

VIEWS = {"λ sweep": sweep_view, "Your runs": runs_view}

visitor = current_visitor()


def paint(values: Values) -> Slots:
    form = Form(values)
    return VIEWS[form.segments("compare", "View", {name: name for name in VIEWS})](visitor, form)


def pace() -> float | None:
    is_racing = any(entry.watch.look().moving for entry in visitor.runs.entries)
    return LIVE_SECONDS if is_racing else tasks_pace(visitor)


live("compare", paint, sweep_actions(visitor) | runs_actions(visitor), pace)
