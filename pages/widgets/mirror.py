"""Widgets that show a value which other things change too."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import streamlit as st


def mirror(name: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget whose default is `value`.

    Every message from the browser repeats every widget's value, so on a slow line an old one would
    pass for a choice. Hence a value set from outside gets a new widget, and repeats are ignored.
    """
    versions = st.session_state.setdefault("widget-versions", Counter())
    if st.session_state.get(f"{name}-{versions[name]}", ...) != value:
        versions[name] += 1
    key = f"{name}-{versions[name]}"

    def changed() -> None:
        nonlocal value
        if (chosen := st.session_state.get(key, value)) != value:
            value = chosen
            on_change(chosen)

    return {"key": key, "on_change": changed}
