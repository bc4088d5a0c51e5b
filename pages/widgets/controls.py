"""The settings' widgets. `Visitor.settings` is the truth; the widgets mirror it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pages.widgets.text import FEATURES, SOLVERS, lam_text
from pages.widgets.visitor import Visitor
from softmax_core.data.built_in import BUILT_IN
from softmax_core.runs.settings import LEARNING_RATES, MOST_SEED, MOST_SIZE, PRESETS, Settings
from softmax_core.solvers.driver import SOFTMAX_SOLVERS

LAMS = (0.0, *(float(f"{digit}e{power}") for power in range(-8, 1) for digit in (1, 3)), 10.0)
ITERATIONS = (1, 2, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000)


def _bound(visitor: Visitor, name: str) -> dict[str, Any]:
    key, value = f"setting-{name}", getattr(visitor.settings, name)
    if st.session_state.get(key, ...) != value:
        st.session_state[key] = value

    def changed() -> None:
        changes = {name: st.session_state[key]}
        if name == "data":  # Sizes that suit one data set rarely suit another.
            changes |= {"training_size": None, "validation_size": None}
        visitor.settings, visitor.problems = replace(visitor.settings, **changes), []

    return {"key": key, "on_change": changed}


def _presets(visitor: Visitor) -> dict[str, Settings]:
    """On other data than MNIST, a preset takes the same share of the rows."""
    dataset = visitor.dataset(visitor.settings.data)
    assert dataset
    share = len(dataset.labels) / 60_000
    return {
        name: replace(
            preset,
            data=dataset.key,
            training_size=preset.training_size and max(2, round(preset.training_size * share)),
        )
        for name, preset in PRESETS.items()
    }


def preset_buttons(visitor: Visitor) -> None:
    presets = _presets(visitor)

    def chosen() -> None:
        visitor.settings = presets.get(st.session_state.preset, visitor.settings)
        visitor.train(visitor.settings)

    st.session_state.preset = next(
        (name for name in presets if presets[name] == visitor.settings), None
    )
    st.pills(
        "Presets",
        list(presets),
        key="preset",
        on_change=chosen,
        label_visibility="collapsed",
        wrap=True,
    )


def settings_controls(visitor: Visitor) -> None:
    settings = visitor.settings
    lam, kind, iterations, solver, rest = st.columns(
        [3, 2, 2.4, 2.2, 2.4], vertical_alignment="bottom", gap="medium"
    )
    # A link may name a value between the stops. Keeping it there keeps the slider's scale still.
    stops = st.session_state.setdefault("stops", {"lam": set(LAMS), "iterations": set(ITERATIONS)})
    stops["lam"].add(settings.lam)
    stops["iterations"].add(settings.iterations)
    lam.select_slider(
        "λ (weight decay)", sorted(stops["lam"]), format_func=lam_text, **_bound(visitor, "lam")
    )
    kind.segmented_control(
        "Parameterization",
        ["full", "reference"],
        format_func=str.capitalize,
        required=True,
        width="stretch",
        size="large",
        help="Full gives every class its weights. Reference pins the last class's at zero.",
        **_bound(visitor, "parameterization"),
    )
    iterations.select_slider(
        "Iterations", sorted(stops["iterations"]), **_bound(visitor, "iterations")
    )
    solver.selectbox(
        "Solver", SOFTMAX_SOLVERS, format_func=SOLVERS.__getitem__, **_bound(visitor, "solver")
    )
    with rest.container(horizontal=True, wrap=False):
        with st.popover("More"):
            _more_controls(visitor)
        st.button(
            "Train",
            type="primary",
            width="stretch",
            on_click=lambda: visitor.train(visitor.settings),
        )


def _more_controls(visitor: Visitor) -> None:
    dataset = visitor.dataset(visitor.settings.data)
    assert dataset
    titles = BUILT_IN | {known.key: known.title for known in (visitor.upload, dataset) if known}
    left, right = st.columns(2)
    left.selectbox("Data", list(titles), format_func=titles.__getitem__, **_bound(visitor, "data"))
    right.selectbox(
        "Features",
        list(FEATURES),
        format_func=FEATURES.__getitem__,
        disabled=not dataset.has_images,
        **_bound(visitor, "features"),
    )
    left.number_input(
        "Training size",
        2,
        MOST_SIZE,
        None,
        1000,
        placeholder="All the rest",
        **_bound(visitor, "training_size"),
    )
    right.number_input(
        "Validation size",
        0,
        MOST_SIZE,
        None,
        1000,
        placeholder="A sixth",
        **_bound(visitor, "validation_size"),
    )
    left.number_input(
        "Learning rate",
        *LEARNING_RATES,
        step=0.1,
        format="%g",
        help="For gradient descent only.",
        **_bound(visitor, "learning_rate"),
    )
    right.number_input(
        "Seed",
        0,
        MOST_SEED,
        help="0 keeps the rows in order. Any other shuffles them before the split.",
        **_bound(visitor, "seed"),
    )
    st.toggle("Intercept", **_bound(visitor, "intercept"))
