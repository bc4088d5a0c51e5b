"""Join: the shared app's address, large enough for a projector."""

import segno
import streamlit as st

port, base = st.get_option("server.port"), st.get_option("server.baseUrlPath").strip("/")
if st.get_option("browser.serverPort") != 8501:  # set by hand, behind a proxy
    port = st.get_option("browser.serverPort")
address = f"http://{st.get_option('browser.serverAddress')}:{port}/{base}"

with st.container(horizontal_alignment="center"):
    st.title("Join on your own device", anchor=False, text_alignment="center")
    st.image(segno.make_qr(address).png_data_uri(scale=16), width=440, alt=f"QR code for {address}")
    st.header(f"`{address}`", anchor=False, text_alignment="center")
    st.caption(
        "Use the same network as this computer. There is no log-in.", text_alignment="center"
    )
