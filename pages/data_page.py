"""Your data: bring a table or images in, and take the model and its predictions out."""

from dataclasses import replace
from html import escape

import numpy as np
import streamlit as st

from pages.state.visitor import Visitor, current_visitor
from pages.widgets import markup
from pages.widgets.downloads import download, run_downloads
from pages.widgets.text import plain, refuse
from pages.widgets.upload import column_choice, uploaded_files
from softmax_core.data.built_in import BUILT_IN, built_in
from softmax_core.data.dataset import Dataset
from softmax_core.data.encoding import TableEncoding
from softmax_core.data.uploads import read_unlabelled
from softmax_core.models import model_file
from softmax_core.models.model import Model, load_model
from softmax_core.runs.exports import predictions_csv
from softmax_core.runs.settings import Settings
from softmax_core.runs.split import validation_repeats

PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_IMAGES = 8, 12, 24


def preview(dataset: Dataset) -> str:
    labels = markup.class_labels(dataset.class_names)
    if isinstance(dataset.inputs, np.ndarray):
        images = [
            markup.ink(image, "A training image") for image in dataset.inputs[:PREVIEW_IMAGES]
        ]
        view = markup.tiles(images, [labels[k] for k in dataset.labels[:PREVIEW_IMAGES]], 12)
    else:
        head = dataset.inputs.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
        rows = [
            [
                labels[k],
                *(escape(cell[:40]) if isinstance(cell, str) else f"{cell:g}" for cell in row),
            ]
            for k, row in zip(
                dataset.labels,
                head.astype(object).fillna("–").itertuples(index=False),
                strict=False,
            )
        ]
        view = markup.table(["Label", *(escape(name) for name in head.columns)], rows, "Preview")
    counts = {
        "Rows": len(dataset.labels) + len(dataset.test_labels),
        "Pixels" if dataset.has_images else "Columns": dataset.inputs[:1].size,
        "Classes": len(dataset.class_names),
    }
    repeats = (
        "Validation rows that also appear among the training rows: "
        f"{validation_repeats(dataset, Settings()):,}."
    )
    notes = "".join(f"<li>{escape(note)}</li>" for note in (*dataset.notes, repeats))
    return (
        markup.figures({name: f"{count:,}" for name, count in counts.items()})
        + view
        + f'<ul class="notes">{notes}</ul>'
    )


def bring_in(visitor: Visitor) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        if waiting := visitor.dataset(visitor.settings.data) is None:
            st.info("Upload the file that your link's run was trained on.")
        files = uploaded_files(visitor)
        titles = {key: BUILT_IN[key] for key in ("iris", "wine")} | (
            {"upload": "Your file"} if files else {}
        )
        fallback = "upload" if files else "iris"
        in_use = visitor.settings.data
        st.session_state.setdefault("source", in_use if in_use in titles else fallback)
        source = st.segmented_control(
            "Data", list(titles), format_func=titles.__getitem__, required=True, key="source"
        )
        own = files if source == "upload" else None
        if own:
            column_choice(own)
        dataset = own.dataset if own else built_in(source)
        is_linked = dataset is not None and dataset.key == visitor.settings.data
        if waiting and own and not is_linked:
            st.warning(
                "These are not the file and the columns that the link names, "
                "so this will be a new run."
            )
        if st.button("Use this data", type="primary", disabled=dataset is None) and dataset:
            if own:
                visitor.data.upload = dataset
                visitor.data.readings[dataset.key] = {
                    "sources": own.names,
                    "label": own.label,
                    "leave_out": own.leave_out,
                }
            if not (waiting and is_linked):
                visitor.settings = replace(Settings(), data=dataset.key, solver="auto")
            visitor.train(visitor.settings)
            st.switch_page("pages/train_page.py")
    if dataset:
        right.html(preview(dataset))


def open_model(visitor: Visitor) -> None:
    def opened() -> None:
        try:
            visitor.data.opened_model = st.session_state.model_file and load_model(
                st.session_state.model_file
            )
        except ValueError as problem:
            st.session_state.model_refusal = str(problem)

    st.file_uploader(
        "Open a saved model (.npz)",
        key="model_file",
        on_change=opened,
        max_upload_size=model_file.MOST_MEGABYTES,
    )
    if refusal := st.session_state.pop("model_refusal", None):
        refuse(refusal)
    if model := visitor.data.opened_model:
        classes = plain(", ".join(model.class_names)[:200])
        st.success(
            f"Opened a model of the classes {classes}."
            + " It now answers on Draw." * model.reads_digits
        )
        if not st.session_state.model_file:  # The field forgets its file on another page.
            st.button(
                "Close this model", on_click=lambda: setattr(visitor.data, "opened_model", None)
            )


def predict(model: Model, name: str) -> None:
    file = st.file_uploader(f"Rows without labels, for {name} to predict", key="unlabelled")
    if file:
        try:
            encoding = model.features if isinstance(model.features, TableEncoding) else None
            text = predictions_csv(model, read_unlabelled(file, encoding))
        except ValueError as problem:
            refuse(problem)
            return
        download("Predictions (CSV)", "predictions.csv", lambda: text)
        st.code(
            "\n".join(text.split("\r\n", PREVIEW_ROWS)[:PREVIEW_ROWS]),
            language=None,
            wrap_lines=True,
        )


def take_out(visitor: Visitor) -> None:
    run = visitor.watch.run
    st.subheader("Download the current run", anchor=False)
    if run:
        st.caption(
            plain(
                f"{visitor.name(visitor.number)}, on {run.dataset.title}, "
                f"at iteration {run.last.iteration}"
            )
        )
        run_downloads(visitor, run)
    st.subheader("Use a model", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        open_model(visitor)
    with right:
        if visitor.data.opened_model:
            predict(visitor.data.opened_model, "the opened model")
        elif run:
            predict(run.model, "the current run")


VIEWS = {"Data in": bring_in, "Results out": take_out}

view = st.segmented_control(
    "View", list(VIEWS), default="Data in", required=True, label_visibility="collapsed"
)
VIEWS[view](current_visitor())
