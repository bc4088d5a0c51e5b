"""What surrounds every page: following its link, notices, and what the browser keeps."""

from collections.abc import Mapping
from html import escape
from urllib.parse import parse_qsl

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.live.channel import Slots, Values
from pages.live.session import current_channel, current_visitor, live, send_keepsakes
from pages.state.visitor import RUN_PAGES, Visitor
from pages.widgets.form import button


def _ask_for_upload(visitor: Visitor) -> None:
    st.warning("This link names a run on an uploaded file. Upload that file to repeat it.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link("pages/data_page.py", label="Upload the file", icon=":material/upload:")
        st.button("Use MNIST instead", on_click=lambda: visitor.show(visitor.runs.entries[0]))


def show_page(page: StreamlitPage, pages: Mapping[str, StreamlitPage]) -> None:
    channel, visitor, name = current_channel(), current_visitor(), page.url_path or "train"
    with channel.lock:
        if link := visitor.next_link:
            target, _, text = link.partition("?")
            visitor.next_link, query = None, dict(parse_qsl(text))
            channel.scenes.clear()
            visitor.arrive(target if target in pages else name, query, clicked=True)
            st.switch_page(pages[visitor.page], query_params=query)
        if visitor.page != name:  # From then on the browser tells us of the address, in order.
            channel.scenes.clear()
            visitor.arrive(name, st.query_params.to_dict())

    def notices(_: Values) -> Slots:
        texts = "".join(f"<p>{escape(text)}</p>" for text in dict.fromkeys(visitor.notices))
        alert = f'<div class="notice" role="alert"><div>{texts}</div>{button("seen", "OK")}</div>'
        return {"notices": alert * bool(texts)}

    outside = st.container(key="outside")
    if name in RUN_PAGES and visitor.dataset(visitor.settings.data) is None:
        _ask_for_upload(visitor)
    else:
        page.run()
    with outside:
        live("notices", notices, {"seen": lambda _: visitor.notices.clear()})
        send_keepsakes()
