"""Teach: draw a few examples of your own symbols, and the model is already fitted."""

import io

import streamlit as st

from pages.live.session import current_visitor, live
from pages.views.teach.scene import teach_scene
from pages.widgets.downloads import download
from softmax_core.data.picture_folders import write_picture_folders

visitor = current_visitor()
teaching = visitor.teaching


def model_file() -> bytes:
    model = teaching.model()
    assert model  # Until there is one, teach.css hides the button.
    model.save(file := io.BytesIO())
    return file.getvalue()


live("teach", *teach_scene(visitor))
with st.container(horizontal=True, key="teach-downloads"):
    download("Examples (.zip)", "symbols.zip", lambda: write_picture_folders(teaching.taught))
    download("Model (.npz)", "symbols.npz", model_file)
