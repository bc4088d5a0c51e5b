import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from softmax_core.data.built_in import built_in
from softmax_core.data.mnist import mnist
from softmax_core.data.uploads import read_dataset
from softmax_core.runs import exports
from softmax_core.runs.opening import opening_run
from softmax_core.runs.settings import PRESETS, Settings, from_query, to_query
from softmax_core.runs.split import split_rows
from softmax_core.runs.sweep import LAMS, best_on_validation, sweep
from softmax_core.runs.training import MOST_SNAPSHOTS, train
from tests.oracles import true_loss


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [("Classic recipe", 0.923, 0.927), ("Weight decay (UFLDL)", 0.922, 0.93)],
)
def test_presets_reproduce_published_accuracies(name, low, high):
    assert low <= train(mnist(), PRESETS[name]).test_accuracy <= high


def test_the_overfitting_preset_overfits():
    run = train(mnist(), PRESETS["Overfitting"])
    assert run.last.accuracy == 1
    assert run.last.validation_loss > 2 * min(s.validation_loss for s in run.snapshots)


def test_the_shipped_run_is_what_the_defaults_give():
    shipped, fresh = opening_run(), train(mnist(), Settings())
    assert (shipped.outcome, shipped.last.iteration) == (fresh.outcome, 100)
    # Processors round differently, and L-BFGS amplifies that.
    np.testing.assert_allclose(
        [s.loss for s in shipped.snapshots], [s.loss for s in fresh.snapshots], rtol=0.02
    )


def test_the_same_settings_give_the_same_run_with_true_figures():
    settings = Settings(training_size=3000, validation_size=500, seed=4, iterations=19)
    reports = []
    run = train(mnist(), settings, reports.append)
    assert [so_far.last.iteration for so_far in reports] == list(range(20))
    np.testing.assert_array_equal(run.last.params, train(mnist(), settings).last.params)
    training, validation = split_rows(mnist(), settings)
    assert not set(training) & set(validation)
    for rows, lam, figure in ((training, settings.lam, "loss"), (validation, 0, "validation_loss")):
        X, y = mnist().inputs[rows].reshape(len(rows), -1) / 255, mnist().labels[rows]
        for so_far in reports:
            expected = true_loss(X, y, so_far.model.W, so_far.model.b, lam)
            assert getattr(so_far.last, figure) == pytest.approx(expected, rel=1e-5)


def test_a_long_run_keeps_a_bounded_timeline():
    run = train(built_in("iris"), Settings(lam=0, solver="gd", iterations=10_000))
    iterations = [snapshot.iteration for snapshot in run.snapshots]
    assert 100 < len(iterations) <= MOST_SNAPSHOTS
    assert iterations[:50] == list(range(50)) and iterations[-1] == 10_000
    assert np.diff(iterations).max() <= 128


def test_a_sweep_agrees_with_cold_fits():
    runs = sweep(mnist(), Settings(training_size=2000, validation_size=2000))
    assert tuple(run.settings.lam for run in runs) == LAMS
    for run in runs[::3]:
        assert run.last.loss == pytest.approx(train(mnist(), run.settings).last.loss, rel=1e-3)
    assert LAMS[-1] < best_on_validation(runs).settings.lam < LAMS[0]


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


def test_sizes_past_the_data_are_refused():
    with pytest.raises(ValueError, match="more than the 60,000"):
        train(mnist(), Settings(training_size=60_000, validation_size=1))


NAMES = ["=1+1", "<b>x</b>", "![a](b)", '"); x']


@pytest.fixture
def hostile_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "it's.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [NAMES, *([i % 4 + i / 90, i % 7, i % 5, NAMES[i % 4]] for i in range(60))]
        )
    reading = {"sources": ["it's.csv"], "label": NAMES[3], "leave_out": [NAMES[2]]}
    settings = Settings(data="file-0123456789ab", lam=0.01, seed=2, solver="cg")
    return train(read_dataset(**reading), settings), reading


def test_the_script_repeats_the_run(hostile_run):
    run, reading = hostile_run
    stopped = replace(run.until(3), outcome="stopped")
    for original in (run, stopped, train(mnist(), Settings(training_size=300, iterations=4))):
        exec(exports.script(original, reading), scope := {})
        np.testing.assert_array_equal(scope["run"].last.params, original.last.params)


def test_csv_files_hold_the_numbers_and_no_formula(hostile_run):
    run, _ = hostile_run
    texts = (
        exports.weights_csv(run.model),
        exports.history_csv(run),
        exports.predictions_csv(run.model, run.dataset.test_inputs),
    )
    weights, history, predictions = (list(csv.reader(io.StringIO(text))) for text in texts)
    assert weights[0] == ["class", "intercept", "'=1+1", "<b>x</b>"]
    np.testing.assert_allclose(np.array([row[2:] for row in weights[1:]], float), run.model.W)
    assert float(history[-1][-1]) == run.last.loss
    assert len(predictions) == 13
    assert not any(cell.startswith("=") for row in weights + predictions for cell in row)


def test_digit_predictions_take_kaggles_form():
    text = exports.predictions_csv(opening_run().model, mnist().test_inputs[:2])
    assert text.split() == ["ImageId,Label", "1,7", "2,2"]
