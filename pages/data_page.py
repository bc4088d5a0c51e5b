"""Your data: train on a table or images of your own, and have a model predict new rows."""

import streamlit as st

from pages.live.session import current_visitor
from pages.views.data.data_in import bring_in
from pages.views.data.results_out import take_out

VIEWS = {"Learn from data": bring_in, "Predict": take_out}

view = st.segmented_control(
    "View", list(VIEWS), default=next(iter(VIEWS)), required=True, label_visibility="collapsed"
)
VIEWS[view](current_visitor())
