"""Train a hidden layer live, and draw for it."""

from dataclasses import replace
from typing import get_args

from pages.live.channel import Action, Slots
from pages.state.visitor import Visitor
from pages.state.watch import Watch
from pages.widgets.explanation import answer
from pages.widgets.form import Form, button
from pages.widgets.pad import drawn_so_far, pad
from pages.widgets.playback import look, playback
from softmax_core.data.mnist import mnist
from softmax_core.ladder.rungs import HIDDEN_LAYER
from softmax_core.maths.network import Activation
from softmax_core.pictures.curves import curves, run_figures
from softmax_core.pictures.markup import note
from softmax_core.runs.settings import Settings

WIDTHS, FIRST_WIDTH = (16, 32, 64, 128, 256, 512), 64  # A small one, since it starts by itself.
IDEA = (
    "One layer of learned features under the same softmax and the same loss: "
    "p = softmax(W f(W₁x + b₁) + b). An iteration is one pass over the digits, in mini-batches."
)


def _settings(form: Form) -> Settings:
    width = form.slider("width", "Hidden units", WIDTHS, FIRST_WIDTH)
    activation = form.segments("activation", "Activation", {f: f for f in get_args(Activation)})
    return replace(HIDDEN_LAYER, width=width, activation=activation)


def network(visitor: Visitor) -> Watch:
    """The view opens on a network in training, which all visitors share."""
    if visitor.network is None:
        visitor.network = Watch(mnist(), _settings(Form(visitor.choices)), visitor.is_present)
    return visitor.network


def hidden_layer(visitor: Visitor, form: Form) -> Slots:
    settings, sight = _settings(form), look(network(visitor), form.values)
    hint = note("These results are for other settings: press Train.") * (settings != sight.settings)
    slots = {
        "controls": form.row(button("train", "Train the network", kind="primary"), hint),
        **playback(sight),
        **dict.fromkeys(("run-chart", "run-figures", "weights"), ""),
        "canvas": pad(visitor.drawing),
        "network-answer": "",
    }
    if run := sight.shown:
        caption = f"<b>Your network</b> · iteration {run.last.iteration}"
        image = drawn_so_far(visitor, form.values).image()
        slots |= {
            "run-chart": curves(run.snapshots, sight.last_iteration) + note(IDEA),
            "run-figures": run_figures(run.last, run.test_accuracy if run.outcome else None),
            "weights": run.weights_html(),
            "network-answer": answer(run.model, caption, image),
        }
    return slots


def network_actions(visitor: Visitor) -> dict[str, Action]:
    def train(_: str) -> None:
        old, visitor.network = visitor.network, None
        network(visitor)
        if old:
            old.stop()

    return {"train": train}
