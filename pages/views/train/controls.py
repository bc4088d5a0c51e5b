"""The settings' controls. Their values are read as a link's are."""

from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

from pages.live.channel import Action, Slots, Values
from pages.state.links import LINK_FIELDS, changed
from pages.state.presets import SHOWS, presets_for
from pages.state.visitor import Visitor
from pages.widgets import form
from pages.widgets.text import FEATURES, SOLVERS
from softmax_core.data.built_in import BUILT_IN
from softmax_core.data.dataset import Dataset
from softmax_core.pictures.numbers import lam_text
from softmax_core.runs.path import LAMS
from softmax_core.runs.settings import Settings
from softmax_core.solvers.driver import SOFTMAX_SOLVERS

LAM_STOPS = (0.0, 1e-8, 3e-8, 1e-7, 3e-7, *LAMS, 3.0, 10.0)
ITERATIONS = (1, 2, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000)
PARAMETERIZATIONS = {"full": "Full", "reference": "Reference"}
EXPLORED = ("lam", "parameterization")  # Touching these shows their optimum at once.
REVEAL = 'data-reveal=".st-key-run-status"'


def held_settings(visitor: Visitor, values: Values) -> Settings:
    settings = visitor.settings
    for name in values.keys() & set(LINK_FIELDS):
        settings = changed(settings, name, values[name])
    return settings


def _number(name: str, label: str, value: float | None, empty: str = "") -> str:
    text = form.named(name, "" if value is None else f"{value:.10g}")
    return form.field(
        label, f'<input type="number" step="any" {text} placeholder="{empty}" aria-label="{label}">'
    )


def _select(name: str, label: str, titles: dict[Any, str], settings: Settings) -> str:
    return form.field(label, form.select(name, label, titles, getattr(settings, name)))


def _more(visitor: Visitor, dataset: Dataset, settings: Settings) -> str:
    titles = BUILT_IN | {data.key: data.title for data in (visitor.data.upload, dataset) if data}
    # Shapes are for symbols, and slow to work out for 60,000 digits.
    is_for_symbols = dataset.framing == "symbol" or settings.features == "shapes"
    features = {
        kind: title for kind, title in FEATURES.items() if kind != "shapes" or is_for_symbols
    }
    return form.row(
        _select("data", "Data", titles, settings),
        _select("features", "Features", features, settings) * dataset.has_images,
        _number("training_size", "Training size", settings.training_size, "All the rest"),
        _number("validation_size", "Validation size", settings.validation_size, "A sixth"),
        _number("learning_rate", "Learning rate (gradient descent)", settings.learning_rate),
        _number("seed", "Seed (0: no shuffle)", settings.seed),
        form.switch("intercept", "Intercept", settings.intercept),
        kind="panel",
    )


def controls(visitor: Visitor, settings: Settings, values: Values) -> Slots:
    dataset, is_open = visitor.dataset(settings.data), values.get("_more") == "True"
    assert dataset
    presets = presets_for(dataset)
    current = next((name for name in presets if presets[name] == settings), "")
    chips = (
        form.button(
            "_preset",
            name,
            name,
            kind="chip",
            more=f"data-hover {REVEAL} {form.pressed(name == current)}",
        )
        for name in presets
    )
    shows = escape(SHOWS.get(values.get("_preset", current), ""))
    kinds = form.segments(
        "parameterization", "Parameterization", PARAMETERIZATIONS, settings.parameterization
    )
    expanded = f'aria-expanded="{str(is_open).lower()}"'
    return {
        "presets": form.row(*chips, kind="chips") + f'<p class="note">{shows}</p>',
        "controls": form.row(
            form.slider("lam", "λ (weight decay)", LAM_STOPS, settings.lam, lam_text),
            form.field("Parameterization", kinds),
            form.slider("iterations", "Iterations", ITERATIONS, settings.iterations, "{:,}".format),
            _select(
                "solver", "Solver", {name: SOLVERS[name] for name in SOFTMAX_SOLVERS}, settings
            ),
            form.button("_more", "More", not is_open, icon="tune", more=expanded),
            form.button("train", "Train", kind="primary", more=REVEAL),
        )
        + (_more(visitor, dataset, settings) if is_open else ""),
    }


def control_actions(visitor: Visitor) -> dict[str, Action]:
    def change(name: str, text: str) -> None:
        settings = changed(visitor.settings, name, text)
        if name == "data":  # Sizes that suit one data set rarely suit another.
            settings = replace(settings, training_size=None, validation_size=None)
        if visitor.dataset(settings.data):
            visitor.settings = settings
            is_new = settings != visitor.watch.settings
            visitor.exploring = is_new and (name in EXPLORED or visitor.exploring)

    def use_preset(name: str) -> None:
        if dataset := visitor.dataset(visitor.settings.data):
            visitor.train(presets_for(dataset)[name])

    return {
        **{name: partial(change, name) for name in LINK_FIELDS},
        "_preset": use_preset,
        "train": lambda _: visitor.train(visitor.settings),
    }
