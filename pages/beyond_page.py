"""Beyond softmax: the ladder from softmax regression to LeNet-5."""

import streamlit as st

from pages.views.beyond.hidden_layer import hidden_layer
from pages.views.beyond.recorded import recorded
from pages.views.beyond.run_here import run_here

VIEWS = {"The ladder": recorded, "A hidden layer": hidden_layer, "Run it here": run_here}

view = st.segmented_control(
    "View",
    list(VIEWS),
    default="The ladder",
    required=True,
    label_visibility="collapsed",
    key="beyond",
    bind="query-params",
)
VIEWS[view]()
