"""A model on the test set: its confusions, its mistakes and its confidence."""

from html import escape

import numpy as np

from pages.widgets.explanation import why
from pages.widgets.form import Form, named, pressed
from softmax_core.arrays import Ints
from softmax_core.data.dataset import rows_of
from softmax_core.models.assessment import Assessment
from softmax_core.pictures import markup
from softmax_core.pictures.axes import percent_axis
from softmax_core.pictures.charts import Series, chart
from softmax_core.pictures.numbers import percent
from softmax_core.pictures.png import GREY, TRAINING
from softmax_core.pictures.weight_tiles import shade
from softmax_core.runs.run import Run

MOST_IN_CELL, MOST_MISTAKES = 16, 32


def _assessed(run: Run) -> Assessment:
    return Assessment(run.test_probabilities(), run.dataset.test_labels)


def _examples(run: Run, assessment: Assessment, rows: Ints, most: int, form: Form) -> list[str]:
    """A gallery of test rows; then the evidence and the sums for the one that is open."""
    names, shown = run.dataset.class_names, rows[:most].tolist()
    if not shown:
        return ["", "", ""]
    opened = form.option("example", shown)

    def tile(row: int) -> str:
        true, predicted = names[assessment.labels[row]], names[assessment.predicted[row]]
        picture = (
            markup.ink(np.asarray(run.dataset.test_inputs)[row], f"Test image {row}")
            if run.dataset.has_images
            else f"<b>Test row {row + 1}</b><br>"
        )
        return (
            f'<button {named("example", row)} {pressed(row == opened)} data-reveal=".evidence">'
            f"{picture}{escape(true)} → {escape(predicted)} "
            f"<small>{assessment.confidence[row]:.0%}</small></button>"
        )

    gallery = markup.grid(map(tile, shown), 8 if run.dataset.has_images else 4, "examples")
    which = f"Only the {most} surest of {len(rows):,} are shown. " * (len(rows) > most)
    gallery += markup.note(f"{which}Each is true → predicted; click one to see why.")
    true, predicted = assessment.labels[opened], assessment.predicted[opened]
    title = f"Why {names[predicted]}" + f", and not {names[true]}" * bool(true != predicted)
    evidence, sums = why(run.model, rows_of(run.dataset.test_inputs, np.array([opened])), int(true))
    return [gallery, f'<p class="caption">{escape(title)}</p>{evidence}', sums]


def confusion(run: Run, form: Form) -> str:
    assessment, names = _assessed(run), run.dataset.class_names
    counts, labels = assessment.confusion, markup.class_labels(names)
    errors = counts - np.diag(counts.diagonal())
    chosen = form.option("cell", range(counts.size), int(errors.argmax()))

    def cell(i: int, j: int) -> str:
        if not counts[i, j]:
            return "<span>·</span>"
        colour = shade(-0.5 if i == j else 0.8 * errors[i, j] / errors.max(), 1)
        label, index = f"{counts[i, j]} of class {names[i]} read as {names[j]}", i * len(names) + j
        return (
            f"<button {named('cell', index)} {pressed(index == chosen)} {colour} "
            f'aria-label="{escape(label)}" data-reveal=".members">{counts[i, j]}</button>'
        )

    precision, recall = assessment.precision_and_recall()
    rows = [
        [label, *(cell(i, j) for j in range(len(names))), percent(recall[i], 1)]
        for i, label in enumerate(labels)
    ]
    rows.append(["Precision %", *(percent(share, 1).rstrip("%") for share in precision), ""])
    matrix = markup.table(
        ["True ↓ predicted →", *labels, "Recall"], rows, "Confusion matrix", "cells"
    ) + markup.note("Test examples. Red marks the commonest confusions; click a cell to see them.")
    true, predicted = divmod(chosen, len(names))
    members = assessment.in_cell(true, predicted)
    title = escape(f"{len(members):,} of class {names[true]} read as {names[predicted]}")
    gallery, evidence, sums = _examples(run, assessment, members, MOST_IN_CELL, form)
    return (
        markup.beside(matrix, f'<p class="caption members">{title}</p>{gallery}{evidence}') + sums
    )


def mistakes(run: Run, form: Form) -> str:
    assessment = _assessed(run)
    rows = assessment.mistakes()
    title = f"{len(rows):,} of {len(assessment.labels):,} test examples are misread"
    gallery, evidence, sums = _examples(run, assessment, rows, MOST_MISTAKES, form)
    return markup.beside(f'<p class="caption">{title}</p>{gallery}', evidence) + sums


def reliability(run: Run, form: Form) -> str:
    assessment = _assessed(run)
    confidence, accuracy, counts = assessment.reliability()
    points = list(zip(confidence, accuracy, strict=True))
    series = [
        Series("Perfectly honest", [(0, 0), (1, 1)], GREY, "dashed"),
        Series("This model", points, TRAINING),
        Series("", points, TRAINING, "dots"),
    ]
    axes = percent_axis("Confidence"), percent_axis("Accuracy")
    plot = chart(series, *axes, "Accuracy against confidence", 25) + markup.note(
        "Points under the diagonal are overconfident; points above it are too modest."
    )
    rows = [
        [percent(c, 1), percent(a, 1), f"{n:,}"]
        for c, a, n in zip(confidence, accuracy, counts, strict=True)
    ]
    figures = {
        "Test accuracy": percent(assessment.accuracy),
        "Expected calibration error": percent(assessment.calibration_error),
    }
    table = markup.table(["Mean confidence", "Accuracy", "Examples"], rows, "Reliability")
    return markup.beside(plot, markup.figures(figures) + table, shares=(3, 2))
