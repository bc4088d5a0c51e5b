"""A λ sweep, filling in live."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from pages.widgets import charts, markup
from pages.widgets.downloads import figure_downloads
from pages.widgets.scripts import picker
from pages.widgets.text import lam_text, percent
from softmax_core.data.encoding import TableEncoding
from softmax_core.pictures.figures import sweep_figure
from softmax_core.pictures.png import TRAINING, VALIDATION
from softmax_core.runs.sweep import LAMS, Sweep, best_on_validation


def lam_axis() -> charts.Spec:
    return charts.axis("λ (log scale)", log=True, min=min(LAMS), max=max(LAMS), **charts.POWERS)


def sweep_charts(runs: Sweep, on_pick: Callable[[int], None]) -> None:
    """`on_pick` gets the index of a run whose point is clicked."""
    best = best_on_validation(runs).settings.lam if runs else None
    near_perfect = any(run.last.accuracy > 0.99 for run in runs)
    shares = charts.PERCENT | ({"max": 1} if near_perfect else {})
    views: tuple[tuple[str, str, str, charts.Spec], ...] = (
        ("Data loss", "data_loss", "validation_loss", {}),
        ("Accuracy", "accuracy", "validation_accuracy", shares),
    )
    for column, (name, training, validation, style) in zip(st.columns(2), views, strict=True):
        series = [
            charts.line(
                label,
                [(run.settings.lam, getattr(run.last, figure)) for run in runs],
                colour,
                dots=True,
                selectedMode="single",
                symbolSize=12,
            )
            for label, figure, colour in (
                ("Training", training, TRAINING),
                ("Validation", validation, VALIDATION),
            )
        ]
        if best:
            series[1] |= charts.marker(best, f"best λ = {lam_text(best)}")

        def clicked(key: str = f"sweep-{training}") -> None:
            for group in st.session_state[key].selection.selected:
                on_pick(group["data_indices"][0])

        with column:
            charts.chart(
                series,
                lam_axis(),
                charts.y_axis(name, **style),
                f"{name} against λ",
                f"sweep-{training}",
                310,
                clicked,
            )
    st.html(
        markup.note(
            "A smaller λ always fits the training rows better; "
            "the best λ has the lowest validation loss. "
            "Click a point or a picture to open that λ in Train."
        )
    )


def sweep_weights(runs: Sweep, on_pick: Callable[[int], None]) -> None:
    dataset, features = runs[0].dataset, runs[0].features
    names, rising = dataset.class_names, list(enumerate(runs))[::-1]
    strip = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        k = st.selectbox(
            "Weights of class", range(len(names)), format_func=names.__getitem__, width=160
        )
        figure_downloads("Sweep", lambda: sweep_figure(runs))
    with strip:
        if isinstance(features, TableEncoding):
            weights = np.array([run.model.W[k] for _, run in rising])
            st.html(
                markup.heat_map(
                    weights, [f"λ = {lam_text(run.settings.lam)}" for _, run in rising], features
                )
            )
            return
        tiles = {}
        for index, run in rising:
            lam = lam_text(run.settings.lam)
            (image,), limit = markup.signed(
                run.model.W[k : k + 1], [f"Weights at λ = {lam}"], dataset.class_means[k : k + 1]
            )
            tiles[index] = (
                f"{image}λ = {lam}<br>{percent(run.last.validation_accuracy, 1)}"
                f"<br><small>scale ±{limit:g}</small>"
            )
        best = runs.index(best_on_validation(runs))
        notice = markup.note(
            "From noisy to smooth. Under each picture: its validation accuracy, "
            "and the ends of its own colour scale."
        )
        picker(markup.tile_buttons(tiles, best, len(LAMS)) + notice, "sweep-strip", on_pick)
