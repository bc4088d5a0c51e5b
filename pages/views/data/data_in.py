"""Learn from data: choose a built-in table or upload files, see how they were read, and train."""

from dataclasses import replace
from html import escape

import numpy as np
import streamlit as st
from streamlit.typing import UploadedFile

from pages.state.own_data import OwnFile
from pages.state.visitor import Visitor
from pages.views.data.choices import reading_choices
from pages.views.data.upload import note_list, uploader
from pages.widgets.text import plain, refuse
from softmax_core.data.built_in import BUILT_IN, built_in
from softmax_core.data.dataset import Dataset
from softmax_core.pictures import markup
from softmax_core.runs.settings import Settings
from softmax_core.runs.split import validation_repeats

PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_IMAGES = 18, 12, 24


def preview(dataset: Dataset, label: str | None) -> str:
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
        marked = f"<mark>Label{f': {escape(label)}' if label else ''}</mark>"
        view = markup.table([marked, *map(escape, head.columns)], rows, "Preview")
    is_one_each = len(dataset.labels) == len(dataset.test_labels) == len(labels)  # tested on itself
    counts = {
        "Rows": len(dataset.labels) + (0 if is_one_each else len(dataset.test_labels)),
        "Pixels" if dataset.has_images else "Columns": dataset.inputs[:1].size,
        "Classes": len(dataset.class_names),
    }
    return markup.figures({name: f"{count:,}" for name, count in counts.items()}) + view


def dataset_notes(dataset: Dataset) -> str:
    repeats = validation_repeats(dataset, Settings())
    last = f"Validation rows that also appear among the training rows: {repeats:,}."
    return note_list([*dataset.notes, last])


def choose_source(visitor: Visitor) -> None:
    data = visitor.data

    def data_files(files: list[UploadedFile]) -> OwnFile:
        return data.take(files, [file.name for file in files])

    refused = uploader(
        data,
        "A table (CSV, xlsx, ARFF), IDX files, or zipped picture folders",
        data_files,
        lambda file: data.add(file, visitor.settings.data),
        several=True,
    )
    if refused and data.unread and st.button("Choose how to read it"):
        data.refusals.clear()
        data.show(data.unread)
        st.rerun()

    titles = {key: BUILT_IN[key] for key in ("iris", "wine")}
    titles |= {"upload": "Your file"} if data.file else {}
    in_use = visitor.settings.data
    st.session_state.source = data.source = data.source or (in_use if in_use in titles else "iris")
    st.segmented_control(
        "Data",
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        key="source",
        on_change=lambda: setattr(data, "source", st.session_state.source),
    )


def show_file(visitor: Visitor, file: OwnFile) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(', '.join(file.names))}**")
        st.button("Remove", icon=":material/close:", type="tertiary", on_click=visitor.remove_file)
    with st.container(), st.spinner("Reading…"):
        problem = file.read().problem
    if problem:
        refuse(problem)
    if file.upload.kind == "table":
        reading_choices(file)


def bring_in(visitor: Visitor) -> None:
    data = visitor.data
    left, right = st.columns([1, 2], gap="large")
    with left:
        if waiting := visitor.dataset(visitor.settings.data) is None:
            st.info("Upload the file that your link's run was trained on.")
        choose_source(visitor)
    own = data.file if data.source == "upload" else None
    with right:
        if own:
            show_file(visitor, own)
        dataset = own.dataset if own else built_in(str(data.source))
        if dataset:
            st.html(preview(dataset, own.read().reading.label if own else None))

    is_linked = dataset is not None and dataset.key == visitor.settings.data
    if waiting and own and not is_linked:
        left.warning(
            "These are not the file and the columns that the link names, so this will be a new run."
        )
    # With the data in its key, a press on a page from before a restart starts nothing else.
    key = f"use-{own.upload.fingerprint if own else data.source}"
    if left.button("Use this data", type="primary", disabled=not dataset, key=key) and dataset:
        data.refusals.clear()
        if own:
            data.use(own)
        if not (waiting and is_linked):
            visitor.settings = Settings(data=dataset.key, solver="auto")
            if dataset.framing == "symbol":  # So few examples are too few for pixels.
                visitor.settings = replace(visitor.settings, features="shapes")
        visitor.train(visitor.settings)
        st.switch_page("pages/train_page.py")
    if dataset:
        left.html(dataset_notes(dataset))
