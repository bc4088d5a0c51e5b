"""Your data: bring a table or images in, and take the model and its predictions out."""

import streamlit as st

from pages.live.session import current_visitor
from pages.views.data.data_in import bring_in
from pages.views.data.results_out import take_out

VIEWS = {"Data in": bring_in, "Results out": take_out}

view = st.segmented_control(
    "View", list(VIEWS), default="Data in", required=True, label_visibility="collapsed"
)
VIEWS[view](current_visitor())
