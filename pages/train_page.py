"""Train: choose settings, and watch the loss fall and the weights form."""

import streamlit as st

from pages.live.session import current_visitor, live
from pages.views.train.downloads import run_downloads
from pages.views.train.scene import train_scene

visitor = current_visitor()


live("train", *train_scene(visitor))
downloads = st.expander(
    "Download this run", icon=":material/download:", key="downloads", on_change="rerun"
)
if downloads.open:
    with downloads:
        run_downloads(visitor)
