"""The optimum at every λ: its figures as curves, and its weights under the pointer."""

from dataclasses import replace

import numpy as np

from pages.live.channel import FAILED, Action, Slots
from pages.live.jobs import Progress, Task
from pages.state.visitor import Visitor
from pages.widgets.form import Form, button, named
from pages.widgets.playback import queue_place, status
from pages.widgets.text import FEATURES
from softmax_core.pictures import markup
from softmax_core.pictures.axes import Axis, fitted_axis, percent_axis
from softmax_core.pictures.charts import Series, chart, strips
from softmax_core.pictures.numbers import lam_text, percent
from softmax_core.pictures.png import TRAINING, VALIDATION
from softmax_core.runs.path import KNOTS, LAMS, LambdaPath, path_settings
from softmax_core.runs.split import split_sizes

LAM_AXIS = Axis("λ (log scale)", LAMS[0], LAMS[-1], True, lam_text)


def _task(visitor: Visitor, *, anew: bool = False) -> Task[LambdaPath]:
    return visitor.path(visitor.watch.dataset, visitor.watch.settings, anew=anew)


def _status(visitor: Visitor, progress: Progress[LambdaPath]) -> str:
    dataset, settings = visitor.watch.dataset, visitor.watch.settings
    count = f"{len(progress.value.runs) if progress.value else 0} of {len(KNOTS)} values of λ"
    training, validation = split_sizes(dataset, settings)
    headline = {
        "working": queue_place(progress.ahead) if progress.ahead else f"{count} fitted",
        "stopped": f"Stopped after {count}",
        "failed": FAILED,
        "done": "Every λ, fitted to its optimum"
        if validation
        else "Choosing λ needs validation rows. Raise the validation size on Train.",
    }[progress.state]
    features = f", {FEATURES[settings.features].lower()}" * dataset.has_images
    return status(
        headline,
        f"As in your current run: {dataset.title}, {training:,} training and {validation:,} "
        f"validation rows; {settings.parameterization}{features}",
    )


def _charts(path: LambdaPath, lams: list[float], chosen: float | None) -> str:
    figures = path.figures
    if figures is None:
        rows = [run.last for run in reversed(path.runs)]
        names = ("data_loss", "accuracy", "validation_loss", "validation_accuracy")
        figures = np.array([[getattr(at, n) for n in names] for at in rows], float).reshape(-1, 4)
    rules = {path.best: f"best λ = {lam_text(path.best)}"} if path.best else {}
    overlay = strips(LAM_AXIS, {lam: f"data-hover data-pick {named('at', lam)}" for lam in lams})
    charts = []
    for first, title, axis in ((0, "Data loss", fitted_axis), (1, "Accuracy", percent_axis)):
        columns = figures.T[first::2].tolist()
        series = [
            Series(name, list(zip(lams, column, strict=True)), colour)
            for column, (name, colour) in zip(
                columns, (("Training", TRAINING), ("Validation", VALIDATION)), strict=False
            )
            if not np.isnan(column).any()
        ]
        y = axis(title, [value for one in series for _, value in one.points])
        marked = [
            Series("", [point for point in one.points if point[0] == chosen], one.colour, "dots")
            for one in series
        ]
        alt = f"{title} against λ"
        charts.append(chart(series + marked, LAM_AXIS, y, alt, 17.5, rules=rules, overlay=overlay))
    return markup.beside(*charts) + markup.note(
        "A smaller λ fits the training rows better; the best has the lowest validation loss. "
        "Point at a curve to see the weights there."
    )


def sweep_view(visitor: Visitor, form: Form) -> Slots:
    progress = _task(visitor).look()
    path = progress.value or LambdaPath(())
    label = "Stop" if progress.working else "Sweep λ"
    switch = button("sweep", label, label, kind="primary") * (progress.state != "done")
    slots = {"views": form.row(switch, _status(visitor, progress))}
    fitted = {run.settings.lam: run for run in reversed(path.runs)}
    lams = list(fitted if path.figures is None else LAMS)
    if not lams:
        return slots | {"sweep": _charts(path, [], None), "sweep-weights": ""}
    lam = form.slider("at", "λ", lams, path.best or lams[0], lam_text)
    run = fitted[lam] if path.figures is None else path.at(lam)
    figures = {
        "Training accuracy": percent(run.last.accuracy),
        "Validation accuracy": percent(run.last.validation_accuracy),
        "‖W‖": f"{np.linalg.norm(run.model.W):.3g}",
    }
    train = button("open", f"Train with λ = {lam_text(lam)}", lam)
    return slots | {
        "sweep": _charts(path, lams, lam),
        "sweep-weights": form.row(markup.figures(figures), train) + run.weights_html(),
    }


def sweep_actions(visitor: Visitor) -> dict[str, Action]:
    def start_or_stop(label: str) -> None:
        if label == "Stop":
            _task(visitor).stop()
        else:
            _task(visitor, anew=True)

    def open_in_train(lam: str) -> None:
        visitor.train(replace(path_settings(visitor.watch.settings), lam=float(lam)))
        visitor.next_link = "train"

    return {"sweep": start_or_stop, "open": open_in_train}
