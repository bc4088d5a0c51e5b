"""Shows how a table was read, and lets each part be changed."""

from typing import Any

import streamlit as st

from pages.state.own_data import OwnFile
from pages.widgets.text import plain
from softmax_core.data.lines import SAMPLE_LINES
from softmax_core.data.reading import DECIMALS, ENCODINGS, SEPARATORS
from softmax_core.data.wording import listed

ENCODING_NAMES = (
    "UTF-8",
    "UTF-16",
    "Western",
    "Cyrillic",
    "Chinese (GBK)",
    "Japanese",
    "Central European",
    "Chinese (Big5)",
    "Korean",
)
LAYOUT: dict[str, tuple[str, dict[Any, str]]] = {
    "encoding": ("Encoding", dict(zip(ENCODINGS, ENCODING_NAMES, strict=True))),
    "separator": (
        "Separator",
        dict(zip(SEPARATORS, ("Tab", "Semicolon", "Bar", "Comma", "Space"), strict=True)),
    ),
    "decimal": ("Decimal mark", dict(zip(DECIMALS, ("Point", "Comma"), strict=True))),
    "header": ("Header row", {n: f"Line {n}" if n else "None" for n in range(SAMPLE_LINES + 1)}),
}


def reading_choices(file: OwnFile) -> None:
    result = file.read()
    reading = result.reading

    def showing(part: str, value: Any, unseen: tuple[str, ...] = ()) -> dict[str, Any]:
        """A widget's arguments. `unseen` are chosen columns that it does not list."""
        key = f"{part}-{file.upload.fingerprint}"
        st.session_state[key] = value

        def changed() -> None:
            new = st.session_state[key]
            file.choose(part, [*new, *unseen] if unseen else new)

        return {"key": key, "on_change": changed}

    if result.columns:
        label, left_out = reading.label, set(reading.leave_out or ())
        if result.rivals:
            question = f"Is “{label}” what you want to predict? It could also be "
            st.info(plain(f"{question}{listed(result.rivals)}."), icon=":material/help:")
        first, *rest = st.columns([2, 3, 3])
        first.selectbox("Label column", result.columns, **showing("label", label))
        others = [name for name in result.columns if name != label]
        roles = {"leave_out": "Columns to leave out", "categories": "Categories, not numbers"}
        for place, (part, title) in zip(rest, roles.items(), strict=True):
            # The label keeps its other roles, for when another column takes its place.
            options = [name for name in others if part == "leave_out" or name not in left_out]
            chosen, listable = getattr(reading, part), set(options)
            shown = [name for name in chosen if name in listable]
            unseen = tuple(name for name in chosen if name not in listable)
            place.multiselect(
                title, options, placeholder="None", wrap=True, **showing(part, shown, unseen)
            )
    places = st.container(key="file-layout").columns(len(LAYOUT))
    for place, (part, (title, names)) in zip(places, LAYOUT.items(), strict=True):
        value = getattr(reading, part)
        if value is not None or result.problem:
            place.selectbox(
                title,
                list(names),
                format_func=names.__getitem__,
                placeholder="Choose",
                **showing(part, value if value in names else None),
            )
