"""Train's controls, playback and results, as one scene."""

from functools import cache

import numpy as np

from pages.live.channel import Scene, Slots, Values
from pages.state.visitor import Visitor
from pages.state.watch import Watch
from pages.views.train.controls import control_actions, controls, held_settings
from pages.views.train.results import results, results_slots
from pages.widgets.form import link
from pages.widgets.playback import look, pace, playback, playback_actions, tasks_pace
from softmax_core.data.mnist import mnist
from softmax_core.pictures.markup import ink


@cache
def _introduction(has_digits: bool) -> str:
    examples = zip(np.asarray(mnist().inputs)[:5], mnist().labels, strict=False)
    digits = "".join(ink(image, f"A handwritten {label}") for image, label in examples)
    task = "read handwritten digits like these" if has_digits else "tell your classes apart"
    return (
        f'<span class="digits">{digits * has_digits}</span><p>A computer learns to {task}, from '
        "examples. <b>Drag λ</b> to see its weights change.</p>"
    ) + link("Start here", "lessons?lesson=start", "button primary")


def train_scene(visitor: Visitor) -> Scene:
    def paint(values: Values) -> Slots:
        if not visitor.dataset(visitor.settings.data):  # The rerun that follows asks for the file.
            return {}
        settings, sight = held_settings(visitor, values), look(visitor.watch, values)
        exploring = "lam" in values or (visitor.exploring and "_timeline" not in values)
        return {
            "introduction": _introduction(sight.dataset.digits),
            **controls(visitor, settings, values),
            **playback(sight),
            **results_slots(visitor, results(visitor, settings, sight, exploring), sight, values),
        }

    def watched() -> Watch:
        """Touching the playback brings the run back in the optimum's place."""
        visitor.exploring = False
        return visitor.watch

    actions = control_actions(visitor) | playback_actions(watched)
    return Scene(paint, actions, lambda: pace(visitor.watch) or tasks_pace(visitor))
