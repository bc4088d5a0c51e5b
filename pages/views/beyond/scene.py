"""The three views of Beyond softmax, as one scene."""

from pages.live.channel import Scene, Slots, Values
from pages.state.visitor import Visitor
from pages.views.beyond.hidden_layer import hidden_layer, network, network_actions
from pages.views.beyond.recorded import recorded
from pages.views.beyond.run_here import run_here, rung_actions
from pages.widgets.form import Form
from pages.widgets.pad import pad_actions
from pages.widgets.playback import pace, playback_actions, tasks_pace

VIEWS = {"The ladder": recorded, "A hidden layer": hidden_layer, "Run it here": run_here}


def beyond_scene(visitor: Visitor) -> Scene:
    def paint(values: Values) -> Slots:
        form = Form(values)
        view = form.segments("beyond", "View", {name: name for name in VIEWS})
        return {"views": form.row()} | VIEWS[view](visitor, form)

    actions = network_actions(visitor) | rung_actions(visitor) | pad_actions(visitor)
    return Scene(
        paint,
        actions | playback_actions(lambda: network(visitor)),
        lambda: (visitor.network and pace(visitor.network)) or tasks_pace(visitor),
    )
