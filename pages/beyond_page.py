"""Beyond softmax: the ladder from softmax regression to LeNet-5."""

from pages.live.channel import Slots, Values
from pages.live.session import current_visitor, live
from pages.views.beyond.hidden_layer import hidden_layer, network, network_actions
from pages.views.beyond.recorded import recorded
from pages.views.beyond.run_here import run_here, rung_actions
from pages.widgets.form import Form
from pages.widgets.pad import pad_actions
from pages.widgets.playback import pace, playback_actions, tasks_pace

VIEWS = {"The ladder": recorded, "A hidden layer": hidden_layer, "Run it here": run_here}

visitor = current_visitor()


def paint(values: Values) -> Slots:
    form = Form(values)
    view = form.segments("beyond", "View", {name: name for name in VIEWS})
    return {"views": form.row()} | VIEWS[view](visitor, form)


actions = network_actions(visitor) | rung_actions(visitor) | pad_actions(visitor)
live(
    "beyond",
    paint,
    actions | playback_actions(lambda: network(visitor)),
    lambda: (visitor.network and pace(visitor.network)) or tasks_pace(visitor),
)
