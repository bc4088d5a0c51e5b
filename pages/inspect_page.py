"""Inspect: one run, at any point of its timeline: its weights, its mistakes and its confidence."""

from html import escape

import numpy as np
import streamlit as st

from pages.state.visitor import Visitor, visitor_on_run_page
from pages.widgets import charts, markup
from pages.widgets.answers import rival_choice, why
from pages.widgets.downloads import figure_downloads
from pages.widgets.playback import playback
from pages.widgets.scripts import picker
from pages.widgets.text import percent
from softmax_core.arrays import Ints
from softmax_core.data.dataset import rows_of
from softmax_core.data.encoding import TableEncoding
from softmax_core.models.assessment import Assessment
from softmax_core.pictures.figures import confusion_figure, weights_figure
from softmax_core.pictures.png import TRAINING
from softmax_core.runs.run import Run

MOST_IN_CELL, MOST_MISTAKES = 105, 30


def weights(run: Run) -> None:
    names, W = run.dataset.class_names, run.model.W
    labels = markup.class_labels(names)
    every, pair = st.columns([4, 1.25] if run.dataset.has_images else [3, 2], gap="large")
    with pair:
        left, right = st.columns(2)
        first = left.selectbox("Difference of", range(len(names)), format_func=names.__getitem__)
        second = right.selectbox("and", range(len(names)), 1, format_func=names.__getitem__)
        difference, a, b = (W[first] - W[second])[None], escape(names[first]), escape(names[second])
        if isinstance(run.features, TableEncoding):
            st.html(markup.heat_map(difference, [f"{a} − {b}"], run.features))
        else:
            images, limit = markup.signed(
                difference, ["The difference between two classes' weights"]
            )
            st.html(
                markup.tiles(images, [f"{a} − {b}"], 1)
                + markup.legend(limit, f"for {b}", f"for {a}")
            )
        st.html(markup.note("Only differences between classes' weights decide an answer."))
    with every:
        if not run.dataset.has_images:
            st.html(
                markup.weights_view(run, W, labels)
                + markup.note(
                    "Numbers are standardised, so a weight is the change in score for one "
                    "standard deviation."
                )
            )
        else:
            means = run.dataset.class_means
            images, limit = markup.signed(W, (f"Weights of class {name}" for name in names), means)
            inks = (
                markup.ink(mean, f"Mean image of class {name}")
                for mean, name in zip(means, names, strict=True)
            )
            pairs = [
                f'<div class="pair">{image}{ink}</div>'
                for image, ink in zip(images, inks, strict=True)
            ]
            notice = (
                "Each class's weights, beside its mean image. "
                "Weights mark what sets a class apart, not what it looks like."
            )
            st.html(
                markup.tiles(pairs, labels, 4, "pairs") + markup.legend(limit) + markup.note(notice)
            )
    with st.container(horizontal=True):
        figure_downloads("Weight images", lambda: weights_figure(run))


def examples(run: Run, assessment: Assessment, rows: Ints, key: str, across: int) -> int | None:
    """A gallery of test rows; returns the one that is open."""
    names, shown = run.dataset.class_names, rows.tolist()

    def content(row: int) -> str:
        true, predicted = names[assessment.labels[row]], names[assessment.predicted[row]]
        picture = (
            markup.ink(np.asarray(run.dataset.test_inputs)[row], f"Test image {row}")
            if run.dataset.has_images
            else f"<b>Test row {row + 1}</b><br>"
        )
        return f"{picture}{escape(true)} → {escape(predicted)}<br>{assessment.confidence[row]:.0%}"

    chosen = st.session_state.get("example")
    opened: int | None = chosen if chosen in shown else next(iter(shown), None)
    gallery = markup.tile_buttons(
        {row: content(row) for row in shown}, opened, across if run.dataset.has_images else 4
    )
    picker(gallery, key, lambda row: st.session_state.update(example=row))
    return opened


def explanation(run: Run, row: int | None) -> None:
    if row is not None:
        st.subheader("Why this answer", anchor=False)
        st.html(
            why(
                run.model,
                rows_of(run.dataset.test_inputs, np.array([row])),
                rival_choice(run.model),
            )
        )


def confusion(run: Run, assessment: Assessment) -> None:
    names, counts = run.dataset.class_names, assessment.confusion
    errors = counts - np.diag(counts.diagonal())
    cell = st.session_state.get(remembered := f"cell-{run.dataset.key}", counts.size)
    true, predicted = divmod(cell if cell < counts.size else int(errors.argmax()), len(names))

    def cell_button(i: int, j: int) -> str:
        if not counts[i, j]:
            return "<span>·</span>"
        shade = markup.shade(-0.5 if i == j else 0.8 * errors[i, j] / errors.max(), 1)
        label = escape(f"{counts[i, j]} of class {names[i]} read as {names[j]}")
        return markup.button(
            i * len(names) + j,
            str(counts[i, j]),
            (i, j) == (true, predicted),
            f'{shade} aria-label="{label}"',
        )

    precision, recall = assessment.precision_and_recall()
    labels = markup.class_labels(names)
    rows = [
        [label, *(cell_button(i, j) for j in range(len(names))), percent(recall[i], 1)]
        for i, label in enumerate(labels)
    ]
    rows.append(["Precision %", *(percent(share, 1).rstrip("%") for share in precision), ""])
    matrix, gallery = st.columns([3, 2], gap="large")
    with matrix:
        table = markup.table(
            ["True ↓ predicted →", *labels, "Recall"], rows, "Confusion matrix", "cells"
        )
        notice = markup.note(
            "Test examples. Red marks the commonest confusions; click a cell to see its examples."
        )
        picker(table + notice, "matrix", lambda cell: st.session_state.update({remembered: cell}))
        with st.container(horizontal=True):
            figure_downloads("Confusion matrix", lambda: confusion_figure(counts, names))
    with gallery:
        members = assessment.in_cell(true, predicted)
        st.html(
            f"<b>{len(members):,} of class {escape(names[true])} read as "
            f"{escape(names[predicted])}</b>"
            + (f", the surest {MOST_IN_CELL}" if len(members) > MOST_IN_CELL else "")
        )
        opened = examples(run, assessment, members[:MOST_IN_CELL], "cell-examples", 7)
    explanation(run, opened)


def mistakes(run: Run, assessment: Assessment) -> None:
    rows = assessment.mistakes()
    st.html(
        f"<b>{len(rows):,} of {len(assessment.labels):,} test examples are misread</b>"
        + ", the surest first (true → predicted). Click one to see why." * bool(len(rows))
    )
    explanation(run, examples(run, assessment, rows[:MOST_MISTAKES], "mistakes", 15))


def reliability(run: Run, assessment: Assessment) -> None:
    confidence, accuracy, counts = assessment.reliability()
    plot, numbers = st.columns([3, 2], gap="large")
    with plot:
        series = [
            charts.line("This model", zip(confidence, accuracy, strict=True), TRAINING, dots=True),
            charts.line("Perfectly honest", [(0, 0), (1, 1)], "#7d8591", dashed=True),
        ]
        whole: charts.Spec = {"min": 0, "max": 1, **charts.PERCENT}
        charts.chart(
            series,
            charts.axis("Confidence", **whole),
            charts.y_axis("Accuracy", **whole),
            "Accuracy against confidence",
            "reliability",
            430,
        )
        st.html(
            markup.note(
                "Points under the diagonal are overconfident; points above it are too modest."
            )
        )
    rows = [
        [percent(c, 1), percent(a, 1), f"{n:,}"]
        for c, a, n in zip(confidence, accuracy, counts, strict=True)
    ]
    numbers.html(
        markup.figures(
            {
                "Test accuracy": percent(assessment.accuracy),
                "Expected calibration error": percent(assessment.calibration_error),
            }
        )
        + markup.table(["Mean confidence", "Accuracy", "Examples"], rows, "Reliability")
    )


VIEWS = {"Confusion matrix": confusion, "Confident mistakes": mistakes, "Reliability": reliability}


@st.fragment
def inspection(visitor: Visitor) -> None:
    run = playback(visitor.watch)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        view = st.segmented_control(
            "View",
            ["Weights", *VIEWS],
            default="Weights",
            required=True,
            label_visibility="collapsed",
            key="view",
            wrap=True,
            persist_state="session",
        )
        st.session_state.run = visitor.number
        st.selectbox(
            "Run",
            list(visitor.runs),
            format_func=visitor.name,
            key="run",
            label_visibility="collapsed",
            width=400,
            on_change=lambda: visitor.show(st.session_state.run),
        )
    visitor.write_link(visitor.watch.settings)
    if run and view in VIEWS:
        VIEWS[view](run, Assessment(run.test_probabilities(), run.dataset.test_labels))
    elif run:
        weights(run)


inspection(visitor_on_run_page())
