"""The settings' widgets. `Visitor.settings` is the truth; the widgets mirror it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.state.presets import PRESETS
from pages.state.visitor import Visitor
from pages.widgets.mirror import mirror
from pages.widgets.text import FEATURES, SOLVERS, lam_text
from softmax_core.data.built_in import BUILT_IN
from softmax_core.runs.settings import LEARNING_RATES, MOST_SEED, MOST_SIZE, Settings
from softmax_core.solvers.driver import SOFTMAX_SOLVERS

LAMS = (0.0, *(float(f"{digit}e{power}") for power in range(-8, 1) for digit in (1, 3)), 10.0)
ITERATIONS = (1, 2, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000)


def _bound(visitor: Visitor, name: str) -> dict[str, Any]:
    def changed(value: Any) -> None:
        changes = {name: value}
        if name == "data":  # Sizes that suit one data set rarely suit another.
            changes |= {"training_size": None, "validation_size": None}
        visitor.settings, visitor.problems = replace(visitor.settings, **changes), []

    return mirror(name, getattr(visitor.settings, name), changed)


def _select(
    place: DeltaGenerator,
    label: str,
    titles: Mapping[Any, str],
    visitor: Visitor,
    name: str,
    disabled: bool = False,
) -> None:
    index = list(titles).index(getattr(visitor.settings, name))
    place.selectbox(
        label, list(titles), index, titles.__getitem__, disabled=disabled, **_bound(visitor, name)
    )


def _size(
    place: DeltaGenerator, label: str, least: int, empty: str, visitor: Visitor, name: str
) -> None:
    bound = _bound(visitor, name)
    # Not as the default: only a field whose default is None can be emptied again.
    st.session_state.setdefault(bound["key"], getattr(visitor.settings, name))
    place.number_input(label, least, MOST_SIZE, None, 1000, placeholder=empty, **bound)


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

    current = next((name for name in presets if presets[name] == visitor.settings), None)

    def chosen(name: str) -> None:
        visitor.settings = presets.get(name, visitor.settings)
        visitor.train(visitor.settings)

    st.pills(
        "Presets",
        list(presets),
        default=current,
        label_visibility="collapsed",
        wrap=True,
        **mirror("preset", current, chosen),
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
        "λ (weight decay)",
        sorted(stops["lam"]),
        settings.lam,
        format_func=lam_text,
        **_bound(visitor, "lam"),
    )
    kind.segmented_control(
        "Parameterization",
        ["full", "reference"],
        default=settings.parameterization,
        format_func=str.capitalize,
        required=True,
        width="stretch",
        size="large",
        help="Full gives every class its weights. Reference pins the last class's at zero.",
        **_bound(visitor, "parameterization"),
    )
    iterations.select_slider(
        "Iterations",
        sorted(stops["iterations"]),
        settings.iterations,
        **_bound(visitor, "iterations"),
    )
    _select(solver, "Solver", {name: SOLVERS[name] for name in SOFTMAX_SOLVERS}, visitor, "solver")
    with rest.container(horizontal=True, wrap=False):
        # Widgets in a closed popover would miss the values that they are given.
        more = st.popover("More", key="more", on_change="rerun")
        if more.open:
            with more:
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
    titles = BUILT_IN | {
        known.key: known.title for known in (visitor.data.upload, dataset) if known
    }
    left, right = st.columns(2)
    _select(left, "Data", titles, visitor, "data")
    _select(right, "Features", FEATURES, visitor, "features", disabled=not dataset.has_images)
    _size(left, "Training size", 2, "All the rest", visitor, "training_size")
    _size(right, "Validation size", 0, "A sixth", visitor, "validation_size")
    left.number_input(
        "Learning rate",
        *LEARNING_RATES,
        visitor.settings.learning_rate,
        step=0.1,
        format="%g",
        help="For gradient descent only.",
        **_bound(visitor, "learning_rate"),
    )
    right.number_input(
        "Seed",
        0,
        MOST_SEED,
        visitor.settings.seed,
        help="0 keeps the rows in order. Any other shuffles them before the split.",
        **_bound(visitor, "seed"),
    )
    st.toggle("Intercept", visitor.settings.intercept, **_bound(visitor, "intercept"))
