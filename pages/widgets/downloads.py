"""Buttons that build their file only when pressed."""

from collections.abc import Callable
from functools import partial

import streamlit as st


def download(label: str, name: str, build: Callable[[], bytes | str]) -> None:
    def content() -> bytes:
        built = build()
        # Without a byte-order mark, Excel misreads accents. Kaggle's file, in ASCII, needs none.
        marked = name.endswith(".csv") and not built.isascii()
        return built.encode("utf-8-sig" if marked else "utf-8") if isinstance(built, str) else built

    st.download_button(
        label, content, name, key=f"download-{name}", on_click="ignore", icon=":material/download:"
    )


def figure_downloads(label: str, build: Callable[[str], bytes]) -> None:
    for kind in ("png", "svg"):
        name = f"{label.lower().replace(' ', '-')}.{kind}"
        download(f"{label} ({kind.upper()})", name, partial(build, kind))
