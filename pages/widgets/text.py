"""How the app words things, and how it keeps visitors' text from turning into markup."""

import math
import re

import streamlit as st

from softmax_core.runs.settings import Settings

SOLVERS = {
    "lbfgs": "L-BFGS",
    "cg": "Conjugate gradient",
    "gd": "Gradient descent",
    "auto": "Auto (Newton)",
    "adam": "Adam",
}
FEATURES = {"pixels": "Pixels", "deskewed": "Deskewed pixels", "directions": "Edge directions"}


def plain(text: str) -> str:
    """Markdown that shows `text` as it is. The word joiner defeats :emoji: codes and auto-links."""
    joined = re.sub(r"(:|@|www)(?=\S)", "\\1\u2060", " ".join(text.split()), flags=re.IGNORECASE)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def refuse(problem: ValueError | str) -> None:
    st.error(plain(str(problem)), icon=":material/error:")


def lam_text(lam: float) -> str:
    """As people write it: 0.01, 1e-4, 2.2e-3."""
    if lam == 0 or lam >= 0.01:
        return f"{lam:g}"
    mantissa, exponent = f"{lam:e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"


def loss_text(loss: float) -> str:
    return f"{loss:.4f}" if 0.01 < loss < 1000 else f"{loss:.3g}"


def percent(share: float | None, places: int = 2) -> str:
    return "–" if share is None or math.isnan(share) else f"{share:.{places}%}"


def summary(settings: Settings) -> str:
    if settings.width:
        return f"{settings.width} hidden units, {settings.activation}"
    parts = [f"λ = {lam_text(settings.lam)}", settings.parameterization, SOLVERS[settings.solver]]
    if settings.features != "pixels":
        parts.append(FEATURES[settings.features].lower())
    return ", ".join(parts)
