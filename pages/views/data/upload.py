"""An uploader that hands its files over once and is then empty, so that it never shows a file
that the server has refused or lost."""

from collections.abc import Callable, Iterable
from html import escape
from typing import TypeVar

import streamlit as st
from streamlit.typing import UploadedFile

from pages.live.memory import discard, look_after_uploads
from pages.state.own_data import OwnData
from pages.widgets.text import refuse
from softmax_core.data.limits import MOST_MEGABYTES

Taken = TypeVar("Taken")


def uploader(
    data: OwnData,
    label: str,
    take: Callable[[list[UploadedFile]], Taken],
    read: Callable[[Taken], None],
    *,
    several: bool = False,
    megabytes: int = MOST_MEGABYTES,
) -> bool:
    """`take` is quick, and `read` may wait its turn. Returns whether either refused the files."""
    look_after_uploads()
    key = f"upload-{take.__name__}"
    chosen = st.file_uploader(
        label, accept_multiple_files=several, max_upload_size=megabytes, key=f"{key}-{data.turn}"
    )
    held = chosen if isinstance(chosen, list) else [chosen]
    if files := [file for file in held if isinstance(file, UploadedFile)]:
        for file in files:
            file.name = file.name.replace("%22", '"')  # Browsers send a quotation mark so.
        with st.spinner("Reading…"):
            data.turn += 1
            data.refusals.clear()
            try:
                try:
                    taken = take(files)
                finally:
                    discard(files)
                read(taken)
            except ValueError as problem:
                data.refusals[key] = f"{', '.join(file.name for file in files)}: {problem}"
        st.rerun()
    if key in data.refusals:
        refuse(data.refusals[key])
    return key in data.refusals


def note_list(notes: Iterable[str]) -> str:
    """What was done with a file."""
    return f'<ul class="notes">{"".join(f"<li>{escape(note)}</li>" for note in notes)}</ul>'
