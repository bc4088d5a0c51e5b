import pytest

from pages.state.links import from_query, to_query
from pages.state.presets import PRESETS
from softmax_core.runs.settings import Settings


@pytest.mark.parametrize("settings", [*PRESETS.values(), Settings(lam=1 / 3, seed=7, data="iris")])
def test_a_link_reproduces_its_settings(settings):
    assert from_query(to_query(settings)) == (settings, [])


@pytest.mark.parametrize(
    "name", ["lam", "iterations", "solver", "intercept", "seed", "data", "training_size"]
)
@pytest.mark.parametrize("value", ["", "-1", "nan", "1e999", "<b>", "9" * 5000])
def test_a_damaged_link_names_its_fault_and_keeps_the_rest(name, value):
    settings, (problem,) = from_query({name: value, "parameterization": "reference"})
    assert problem.startswith(f"{name} must be") and len(problem) < 150
    assert settings == Settings(parameterization="reference")
