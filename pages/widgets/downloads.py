"""Buttons that build their file only when pressed."""

import io
from collections.abc import Callable
from functools import partial

import streamlit as st
from matplotlib.figure import Figure

from pages.state.visitor import Visitor
from softmax_core.pictures.figures import figure_bytes, loss_figure, weights_figure
from softmax_core.runs import exports
from softmax_core.runs.run import Run


def download(label: str, name: str, build: Callable[[], bytes | str]) -> None:
    def content() -> bytes:
        built = build()
        # Without a byte-order mark, Excel misreads accents. Kaggle's file, in ASCII, needs none.
        marked = name.endswith(".csv") and not built.isascii()
        return built.encode("utf-8-sig" if marked else "utf-8") if isinstance(built, str) else built

    st.download_button(
        label, content, name, key=f"download-{name}", on_click="ignore", icon=":material/download:"
    )


def figure_downloads(label: str, draw: Callable[[], Figure]) -> None:
    for kind in ("png", "svg"):
        name = f"{label.lower().replace(' ', '-')}.{kind}"
        download(
            f"{label} ({kind.upper()})",
            name,
            partial(lambda kind: figure_bytes(draw(), kind), kind),
        )


def run_downloads(visitor: Visitor, run: Run) -> None:
    def model_file() -> bytes:
        run.model.save(file := io.BytesIO())
        return file.getvalue()

    with st.container(horizontal=True):
        download("Model (.npz)", "model.npz", model_file)
        download("History (CSV)", "history.csv", lambda: exports.history_csv(run))
        download("Weights (CSV)", "weights.csv", lambda: exports.weights_csv(run.model))
        reading = visitor.data.readings.get(run.dataset.key, {})
        download("Python script", "repeat_run.py", lambda: exports.script(run, reading))
    with st.container(horizontal=True):
        figure_downloads("Loss curve", lambda: loss_figure(run))
        figure_downloads("Weight images", lambda: weights_figure(run))
