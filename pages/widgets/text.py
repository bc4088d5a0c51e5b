"""How the app words things, and how it keeps visitors' text from turning into markup."""

import os
import re
import shlex
import subprocess
import sys

import streamlit as st

from softmax_core.pictures.numbers import lam_text
from softmax_core.runs.settings import Settings

SOLVERS = {
    "lbfgs": "L-BFGS",
    "cg": "Conjugate gradient",
    "gd": "Gradient descent",
    "auto": "Auto (Newton)",
    "adam": "Adam",
}
FEATURES = {
    "pixels": "Pixels",
    "deskewed": "Deskewed pixels",
    "directions": "Edge directions",
    "shapes": "Shapes",
}


def plain(text: str) -> str:
    """Markdown that shows `text` as it is. The word joiner defeats :emoji: codes and auto-links."""
    joined = re.sub(r"(:|@|www)(?=\S)", "\\1\u2060", " ".join(text.split()), flags=re.IGNORECASE)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def refuse(problem: ValueError | str) -> None:
    st.error(plain(str(problem)), icon=":material/error:")


def summary(settings: Settings) -> str:
    if settings.width:
        return f"{settings.width} hidden units, {settings.activation}"
    parts = [f"λ = {lam_text(settings.lam)}", settings.parameterization, SOLVERS[settings.solver]]
    if settings.features != "pixels":
        parts.append(FEATURES[settings.features].lower())
    return ", ".join(parts)


def python_command(arguments: str) -> str:
    """With the interpreter that has this project, which is often not the `python` on the PATH."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"{join([sys.executable])} {arguments}"
