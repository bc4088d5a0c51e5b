"""Lessons on what the weights mean: boundaries, and redundancy."""

from typing import get_args

import numpy as np
import streamlit as st

from pages.widgets import markup
from pages.widgets.scripts import FRAME_SECONDS, tick, timeline
from pages.widgets.text import lam_text, percent
from softmax_core.arrays import Floats
from softmax_core.data.mnist import mnist
from softmax_core.lessons import plane
from softmax_core.maths.objective import Parameterization
from softmax_core.maths.softmax import softmax
from softmax_core.maths.terms import class_scores
from softmax_core.models.model import load_model
from softmax_core.pictures.png import class_colour, regions_url

KINDS = get_args(Parameterization)


def _plane(name: str, params: Floats) -> str:
    X, y = plane.points(name)
    dots = "".join(
        "<i "
        f'style="left:{0.5 + x / 2:.1%};top:{0.5 - up / 2:.1%};background:{class_colour(k)}"></i>'
        for (x, up), k in zip(X / plane.EXTENT, y, strict=True)
    )
    regions = regions_url(plane.probability_map(params))
    return (
        f'<div class="plane"><img src="{regions}" alt="The region of each class, '
        f'under the points">{dots}</div>'
    )


def _accuracy(name: str, scores: Floats) -> float:
    return float(np.mean(scores.argmax(axis=1) == plane.points(name)[1]))


def boundaries() -> dict[str, object]:
    state = st.session_state.setdefault("descent", {"step": 0, "playing": True})

    def restart() -> None:
        state.update(step=0, playing=True)

    name = st.segmented_control(
        "Points", list(plane.POINT_SETS), default="Three clouds", required=True, on_change=restart
    )
    path = plane.descent(name)
    step = state["step"] = min(state["step"] + state["playing"], len(path) - 1)
    state["playing"] &= step < len(path) - 1
    picture, side = st.columns([3, 2], vertical_alignment="center")
    picture.html(
        _plane(name, path[step].params)
        + markup.note(
            "Feature x₁ runs across and x₂ up. Colour is the likeliest class; the stronger, "
            "the surer."
        )
    )
    with side:
        st.html(
            markup.figures(
                {
                    "Iteration": str(step),
                    "Loss J": f"{path[step].loss:.3f}",
                    "Accuracy": percent(_accuracy(name, path[step].scores), 0),
                }
            )
        )
        place = {"position": step, "last": len(path) - 1, "iteration": step}
        timeline(place, lambda step: state.update(step=step, playing=False))
        st.button("Replay", on_click=restart, icon=":material/replay:")
        tick(FRAME_SECONDS if state["playing"] else None)
    return {
        "rings": _accuracy("Rings", plane.descent("Rings")[-1].scores),
        "clouds": _accuracy("Three clouds", plane.descent("Three clouds")[-1].scores),
    }


def redundancy() -> dict[str, object]:
    data, model = mnist(), load_model("pixels")
    left, right = st.columns([1, 2])
    digit = left.selectbox("Add the mean image of", range(10), 3)
    amount = right.slider("times", -3.0, 3.0, 1.5, 0.25)
    shifted = model.W + amount * data.class_means[digit].ravel() / 255
    X = data.features("pixels", test=True)[:1000].astype(float)
    before, after = (softmax(class_scores(W, model.b, X)) for W in (model.W, shifted))
    images, limit = markup.signed(shifted, (f"Shifted weights of class {k}" for k in range(10)))
    moved = np.abs(after - before).max()
    notice = (
        f"Largest change in any probability, over {len(X):,} test digits: {moved:.0e}, "
        f"which is rounding. ‖W‖ went from {np.linalg.norm(model.W):.1f} to "
        f"{np.linalg.norm(shifted):.1f}."
    )
    st.html(
        markup.tiles(images, markup.class_labels(data.class_names), 10)
        + markup.legend(limit)
        + markup.note(notice)
    )

    def disagreement(lam: float) -> float:
        full, pinned = (softmax(plane.optimum("Overlapping", lam, kind).scores) for kind in KINDS)
        return float(np.abs(full - pinned).max())

    control, *pictures = st.columns([1.1, 1, 1], vertical_alignment="center")
    lam = control.select_slider(
        "λ, on overlapping points", [0, 0.01, 0.1, 1, 10], 0, format_func=lam_text
    )
    control.html(markup.figures({"Largest gap in probability": f"{disagreement(lam):.6f}"}))
    for column, kind in zip(pictures, KINDS, strict=True):
        column.html(
            _plane("Overlapping", plane.optimum("Overlapping", lam, kind).params)
            + markup.note(f"The {kind} parameterization")
        )
    return {"moved": moved, "at_zero": disagreement(0), "lam": 1, "with_decay": disagreement(1)}
