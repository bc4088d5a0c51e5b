"""Draw: a model reads a number while it is being written, learns from you, and shows why."""

import streamlit as st

from pages.live.memory import discard, look_after_uploads
from pages.live.session import current_visitor, live
from pages.views.draw.scene import draw_scene, read_photo
from pages.views.draw.why import why_scene

visitor = current_visitor()

# The pad's "Read a photo" opens this uploader. It takes any file, so that every refusal is ours.
look_after_uploads()
with st.container(key="photo"):
    photo = st.file_uploader(
        "A photo of a number", key=f"photo-{visitor.slate.photos}", label_visibility="collapsed"
    )
if photo:
    visitor.slate.photos += 1
    read_photo(visitor, photo)
    discard([photo])
    st.rerun()

live("draw", *draw_scene(visitor))
live("why", *why_scene(visitor))
