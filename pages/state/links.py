"""How a link spells a run's settings."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from softmax_core.runs.settings import Settings, differences

_READERS: dict[str, Callable[[str], Any]] = {
    "lam": float,
    "parameterization": str.lower,
    "iterations": int,
    "solver": str.lower,
    "features": str.lower,
    "learning_rate": float,
    "training_size": int,
    "validation_size": int,
    "intercept": lambda text: bool(("false", "true").index(text.lower())),
    "seed": int,
    "data": str.lower,
}
LINK_FIELDS = tuple(_READERS)


def to_query(settings: Settings) -> dict[str, str]:
    """λ, and whatever else differs from the defaults."""
    named = {"lam", *differences([settings, Settings()])}
    return {name: str(getattr(settings, name)).lower() for name in LINK_FIELDS if name in named}


def changed(settings: Settings, name: str, text: str) -> Settings:
    """With one setting as a link or a field spells it. An empty size is its default."""
    try:
        value = None if name.endswith("_size") and not text else _READERS[name](text)
    except ValueError:
        value = text  # which Settings refuses, in its own words
    changes: dict[str, Any] = {name: value}
    return replace(settings, **changes)


def from_query(query: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """The settings in a link, and a sentence for each one that had to stay at its default."""
    settings, problems = Settings(), []
    for name in LINK_FIELDS:
        if name in query:
            try:
                settings = changed(settings, name, query[name] or "nothing")
            except ValueError as problem:
                problems.append(str(problem))
    return settings, problems


def meant_setting(name: str) -> str | None:
    """The setting that a name in a link may stand for."""
    usual = {"lambda": "lam", "λ": "lam", "lr": "learning_rate", "max_iter": "iterations"}
    return usual.get(name) or next(iter(get_close_matches(name, LINK_FIELDS, 1, 0.75)), None)
