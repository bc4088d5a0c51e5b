"""Beyond softmax: the ladder from softmax regression to LeNet-5."""

import streamlit as st

from pages.beyond_views.hidden_layer import hidden_layer
from pages.beyond_views.recorded import recorded
from pages.beyond_views.run_here import run_here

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
