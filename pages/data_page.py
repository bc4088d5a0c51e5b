"""Your data: train on a table or images of your own, and have a model predict new rows."""

import streamlit as st

from pages.live.session import current_visitor
from pages.views.data.data_in import bring_in
from pages.views.data.new_rows import predict_rows

VIEWS = {
    "Learn from data": (bring_in, "Bring examples, each with its label: the class to predict."),
    "Predict": (predict_rows, "Bring new rows, and a model predicts their labels."),
}

with st.container(horizontal=True, vertical_alignment="center"):
    view = st.segmented_control(
        "View", list(VIEWS), default=next(iter(VIEWS)), required=True, label_visibility="collapsed"
    )
    show, purpose = VIEWS[view]
    st.markdown(purpose)
show(current_visitor())
