"""Join: the shared app's address, large enough for a projector."""

import segno
import streamlit as st

from pages.live.address import address_to_share

address = str(address_to_share()).removesuffix("join")

with st.container(horizontal_alignment="center"):
    st.title("Join on your own device", anchor=False, text_alignment="center")
    st.image(segno.make_qr(address).png_data_uri(scale=16), width=440, alt=f"QR code for {address}")
    st.header(f"`{address}`", anchor=False, text_alignment="center")
    st.caption(
        "Scan the code, or type the address. In a classroom, join its network first.",
        text_alignment="center",
    )
