"""How a link spells a run's settings."""

from collections.abc import Callable, Mapping
from dataclasses import replace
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


def from_query(query: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """The settings in a link, and a sentence for each one that had to stay at its default."""
    settings, problems = Settings(), []
    for name in LINK_FIELDS:
        if name in query:
            try:
                value = _READERS[name](query[name])
            except ValueError:
                value = query[name]  # which Settings refuses, in its own words
            try:
                settings = replace(settings, **{name: value})
            except ValueError as problem:
                problems.append(str(problem))
    return settings, problems
