"""Predict: answer a file of new rows, with the current run or a saved model."""

import io
from dataclasses import replace
from html import escape

import pandas as pd
import streamlit as st
from streamlit.typing import UploadedFile

from pages.live.shared_uploads import one_at_a_time, share
from pages.state.own_data import OwnData, Unlabelled
from pages.state.visitor import Visitor
from pages.views.data.upload import note_list, uploader
from pages.widgets.downloads import download
from pages.widgets.text import plain
from softmax_core.data.encoding import TableEncoding
from softmax_core.data.formats import open_upload
from softmax_core.data.wording import listed
from softmax_core.models import model_file
from softmax_core.models.model import Model, load_model
from softmax_core.pictures import markup
from softmax_core.runs.exports import predictions_csv

PREVIEW_ROWS, PREVIEW_COLUMNS = 8, 4


def open_model(data: OwnData) -> None:
    def saved_model(files: list[UploadedFile]) -> Model:
        return load_model(files[0])

    def keep(model: Model | None) -> None:
        data.opened_model = model

    label = "Open a saved model (.npz)"
    uploader(data, label, saved_model, keep, megabytes=model_file.MOST_MEGABYTES)
    if model := data.opened_model:
        classes = plain(", ".join(model.class_names)[:200])
        st.success(
            f"Opened a model of the classes {classes}."
            + " It now answers on Draw." * model.reads_digits
        )
        st.button("Close this model", on_click=keep, args=(None,))


def preview(answers: pd.DataFrame, model: Model) -> str:
    """The first rows: what tells them apart, their answer, and its probability."""
    head, end = answers.head(PREVIEW_ROWS), -len(model.class_names)
    others = head.iloc[:, : end - 1].iloc[:, :PREVIEW_COLUMNS].astype(str)
    labels = dict(zip(model.class_names, markup.class_labels(model.class_names), strict=True))
    rows = [
        [*(escape(cell[:40]) for cell in cells), *([labels[name], f"{p:.1%}"] if name else "––")]
        for cells, name, p in zip(
            others.to_numpy(), head["prediction"], head.iloc[:, end:].max(axis=1), strict=True
        )
    ]
    header = [*map(escape, others.columns), "<mark>Prediction</mark>", "Probability"]
    return markup.table(header, rows, "The first predictions")


def answered(file: Unlabelled, model: Model) -> Unlabelled:
    """Only the first answers are kept. A download works them all out again."""
    try:
        with one_at_a_time:
            answers = model.predict_file(io.BytesIO(file.upload.contents[0]))
    except ValueError as problem:
        return replace(file, model=model, problem=str(problem))
    notes = tuple(answers.attrs["notes"])
    return replace(file, model=model, preview=preview(answers, model), notes=notes, problem=None)


def predict(data: OwnData, model: Model, whose: str) -> None:
    def unlabelled_file(files: list[UploadedFile]) -> Unlabelled:
        return Unlabelled(files[0].name, share(open_upload(files, wanted="test")))

    def keep(file: Unlabelled) -> None:
        if (file := answered(file, model)).problem:
            raise ValueError(file.problem)
        data.unlabelled = file

    def content() -> str:
        assert file
        with one_at_a_time:
            return predictions_csv(model.predict_file(io.BytesIO(file.upload.contents[0])))

    uploader(data, f"New rows, for {whose} to predict", unlabelled_file, keep)
    if isinstance(model.features, TableEncoding):
        names = [column.name for column in model.features.columns]
        st.caption(plain(f"It needs these columns, in any order: {listed(names)}."))
    else:
        st.caption("It reads images: a row of 784 grey values for each, or an IDX file.")
    if (file := data.unlabelled) is None:
        return
    if file.model is not model:
        with st.spinner("Reading…"):
            file = data.unlabelled = answered(file, model)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(file.name)}**")
        if st.button("Remove", icon=":material/close:", type="tertiary"):
            data.unlabelled = None
            st.rerun()
    if file.problem:
        st.warning(plain(file.problem))
        return
    download("Predictions (CSV)", "predictions.csv", content)
    st.html(file.preview + note_list(file.notes))


def predict_rows(visitor: Visitor) -> None:
    run = visitor.watch.look().run
    left, right = st.columns([1, 2], gap="large")
    with left:
        open_model(visitor.data)
        st.caption("To save a model, use “Download this run” on Train.")
    with right:
        if visitor.data.opened_model:
            predict(visitor.data, visitor.data.opened_model, "the opened model")
        elif run:
            predict(visitor.data, run.model, "the current run")
        else:
            st.info("There is no model yet. Train one, or open one that you saved.")
