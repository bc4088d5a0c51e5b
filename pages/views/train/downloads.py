"""Everything that can be taken away from a run."""

import io
from collections.abc import Callable
from functools import partial

import streamlit as st
from matplotlib.figure import Figure

from pages.state.visitor import Visitor
from pages.views.train.results import is_centred, results
from pages.widgets.downloads import download, figure_downloads
from pages.widgets.text import python_command, summary
from softmax_core.models.assessment import Assessment
from softmax_core.pictures import figures
from softmax_core.runs import exports
from softmax_core.runs.path import LAMS, LambdaPath
from softmax_core.runs.run import Run
from softmax_core.runs.shipped import opening_run
from softmax_core.runs.web_page import web_page


def _model_file(run: Run) -> bytes:
    run.model.save(file := io.BytesIO())
    return file.getvalue()


def _confusion(run: Run) -> Figure:
    counts = Assessment(run.test_probabilities(), run.dataset.test_labels).confusion
    return figures.confusion_figure(counts, run.dataset.class_names)


def _sweep(path: LambdaPath, kind: str) -> bytes:
    assert path.figures is not None
    run, (training, _, validation, _) = path.runs[0], path.figures.T
    title = f"{run.dataset.title}: the optimum at every λ, {run.settings.parameterization}"
    return figures.figure_bytes(figures.sweep_figure(LAMS, training, validation), kind, title)


FIGURES: dict[str, Callable[[Run], Figure]] = {
    "Loss curve": lambda run: figures.loss_figure(run.snapshots),
    "Weight images": lambda run: figures.weights_figure(
        run.model.W, run.dataset.class_names, run.model.feature_names, run.class_means
    ),
    "Confusion matrix": _confusion,
}


def run_downloads(visitor: Visitor) -> None:
    """Each file is of what Train shows at the moment when it is asked for."""

    def shown() -> Run:
        sight = visitor.watch.look()
        run = results(visitor, visitor.settings, sight, visitor.exploring).run or opening_run()
        return run.centred() if is_centred(run, visitor.choices) else run

    def title(run: Run) -> str:
        place = f"iteration {run.last.iteration:,}" if len(run.snapshots) > 1 else "the optimum"
        centred = ", centred" * is_centred(run, visitor.choices)
        return f"{run.dataset.title}: {summary(run.settings)}; {place}{centred}"

    def figure(draw: Callable[[Run], Figure], kind: str) -> bytes:
        return figures.figure_bytes(draw(run := shown()), kind, title(run))

    def page() -> str:
        return web_page(run := shown(), title(run), centre=is_centred(run, visitor.choices))

    def script() -> str:
        return exports.script(run := shown(), visitor.data.readings.get(run.dataset.key, {}))

    with st.container(horizontal=True):
        download("Download as a web page", "run.html", page)
        download("Model (.npz)", "model.npz", lambda: _model_file(shown()))
        download("History (CSV)", "history.csv", lambda: exports.history_csv(shown()))
        download("Weights (CSV)", "weights.csv", lambda: exports.weights_csv(shown().model))
        download("Python script", "repeat_run.py", script)
    with st.container(horizontal=True):
        for label, draw in FIGURES.items():
            figure_downloads(label, partial(figure, draw))
        if (path := visitor.known_path(shown().settings)) and path.best:
            figure_downloads("λ sweep", partial(_sweep, path))
    st.caption("To repeat the run with the script, on the computer that runs this app:")
    st.code(python_command("repeat_run.py"), None, wrap_lines=True)
