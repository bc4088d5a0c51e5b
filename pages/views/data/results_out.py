"""Results out: download the current run, open a saved model, and predict a file."""

import io
from dataclasses import replace

import streamlit as st
from streamlit.typing import UploadedFile

from pages.live.shared_uploads import one_at_a_time, share
from pages.state.own_data import OwnData, Unlabelled
from pages.state.visitor import Visitor
from pages.views.data.upload import uploader
from pages.widgets.downloads import download
from pages.widgets.text import plain
from softmax_core.data.formats import open_upload
from softmax_core.models import model_file
from softmax_core.models.model import Model, load_model
from softmax_core.runs.exports import predictions_csv

PREVIEW_ROWS = 7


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


def answered(file: Unlabelled, model: Model) -> Unlabelled:
    """Only the first answers are kept. A download works them all out again."""
    try:
        with one_at_a_time:
            answers = model.predict_file(io.BytesIO(file.upload.contents[0]))
    except ValueError as problem:
        return replace(file, model=model, problem=str(problem))
    preview, notes = predictions_csv(answers.head(PREVIEW_ROWS)), tuple(answers.attrs["notes"])
    return replace(file, model=model, preview=preview, notes=notes, problem=None)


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

    uploader(data, f"Rows without labels, for {whose} to predict", unlabelled_file, keep)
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
    for note in file.notes:
        st.caption(plain(note))
    st.code(file.preview, language=None, wrap_lines=True)


def take_out(visitor: Visitor) -> None:
    run = visitor.watch.look().run
    st.caption("To download a model and its figures, use “Download this run” on Train.")
    st.subheader("Use a model", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        open_model(visitor.data)
    with right:
        if visitor.data.opened_model:
            predict(visitor.data, visitor.data.opened_model, "the opened model")
        elif run:
            predict(visitor.data, run.model, "the current run")
