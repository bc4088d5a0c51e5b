"""Train the chosen rungs now, on fewer digits; then draw for them all, and see who reads what."""

from functools import partial

import numpy as np

from pages.live.channel import FAILED, Action, Slots
from pages.live.jobs import LADDER, Progress, Task
from pages.state.drawing import Drawing
from pages.state.visitor import Visitor
from pages.views.beyond.recorded import COLUMNS, rung_cells
from pages.widgets.form import Form, button, pressed, row
from pages.widgets.pad import drawn_so_far, pad
from pages.widgets.text import python_command
from softmax_core.data.mnist import load_mnist
from softmax_core.ladder.rungs import LENET, RUNGS, Rung, is_installed
from softmax_core.ladder.stoppable import TEST_SIZE, TRAINING_SIZE, climb_stoppably
from softmax_core.pictures import markup

BASELINE, MOST_SHOWN = RUNGS[0], 45


def _tasks(visitor: Visitor) -> dict[str, Task[Rung | None]]:
    return {name: visitor.tasks[name][1] for name in RUNGS if name in visitor.tasks}


def _label(name: str) -> str:
    return markup.class_label(RUNGS.index(name), name)


def _cells(name: str, progress: Progress[Rung | None]) -> list[str]:
    if rung := progress.value:
        seconds = rung.training_seconds, rung.prediction_seconds
        return rung_cells(name, rung.error, *seconds, rung.megabytes)
    working = f"In queue: {progress.ahead}" if progress.ahead else "Training…"
    state = {"working": working, "stopped": "Stopped"}.get(progress.state, "Failed")
    return [_label(name), state, "", "", ""]


def _gallery(done: dict[str, Rung], form: Form) -> str:
    others = {name: name for name in done if name != BASELINE}
    if BASELINE not in done or not others:
        return ""
    other = form.select("against", "What softmax on pixels misses, and this model gets", others)
    test, missed = load_mnist()[1], done[BASELINE].predicted
    truth = test.labels[: len(missed)]
    rescued = np.flatnonzero((missed != truth) & (done[other].predicted == truth))
    shown = rescued[:MOST_SHOWN]
    images = [
        markup.ink(test.images[i], f"A {truth[i]} that softmax reads as {missed[i]}") for i in shown
    ]
    notice = (
        f"It gets {len(rescued)} of the {np.sum(missed != truth)} test digits that softmax misses."
    ) + f" The first {MOST_SHOWN} are shown." * (len(rescued) > MOST_SHOWN)
    tiles = markup.tiles(images, (f"{truth[i]}, not {missed[i]}" for i in shown), 15)
    return form.row(markup.note(notice)) + tiles


def _answers(done: dict[str, Rung], drawing: Drawing) -> str:
    image = drawing.image()
    rows = [
        [
            _label(name),
            "–" if image is None else f'<b class="reads">{rung.predict(image[None])[0]}</b>',
        ]
        for name, rung in done.items()
    ]
    return markup.table(["Draw a digit for", "It reads"], rows, "Each model's answer")


def _is_chosen(visitor: Visitor, name: str) -> bool:
    return name == BASELINE or visitor.choices.get(f"_{name}") != "False"


def run_here(visitor: Visitor, form: Form) -> Slots:
    looks = {name: task.look() for name, task in _tasks(visitor).items()}
    done = {name: progress.value for name, progress in looks.items() if progress.value}
    chips = (
        button(f"_{name}", name, not is_on, kind="chip", more=pressed(is_on))
        for name in filter(is_installed, RUNGS)
        for is_on in [_is_chosen(visitor, name)]
    )
    about = (
        f"Each trains on {TRAINING_SIZE:,} digits and is tested on {TEST_SIZE:,}. Softmax on "
        "pixels always runs, as the baseline. Results that this server already has are reused."
    )
    if not is_installed(LENET):
        about += f" {LENET} needs PyTorch: run {python_command('-m pip install torch')}"
    if any(progress.state == "failed" for progress in looks.values()):
        about = FAILED
    is_busy = any(progress.working for progress in looks.values())
    buttons = (
        button("climb", "Run them", kind="primary"),
        button("halt", "Stop", icon="stop", disabled=not is_busy),
    )
    slots = {"models": row(*chips) + row(*buttons, markup.note(about))}
    if not looks:
        return slots
    rows = [_cells(name, progress) for name, progress in looks.items()]
    return slots | {
        "rungs": markup.table(COLUMNS, rows, "Results on this machine"),
        "canvas": pad(visitor.drawing),
        "rung-answers": _answers(done, drawn_so_far(visitor, form.values)),
        "view": _gallery(done, form),
    }


def rung_actions(visitor: Visitor) -> dict[str, Action]:
    def start(name: str) -> Task[Rung | None]:
        work = partial(climb_stoppably, name)
        return Task(("rung", name), work, visitor.is_present, remember=True, lane=LADDER)

    def climb(_: str) -> None:
        old = _tasks(visitor)
        for name in filter(is_installed, RUNGS):
            visitor.tasks.pop(name, None)
            if _is_chosen(visitor, name):
                visitor.task(name, name, partial(start, name))
        for task in old.values():
            task.stop()

    def halt(_: str) -> None:
        for task in _tasks(visitor).values():
            task.stop()

    return {"climb": climb, "halt": halt}
