import numpy as np
import pytest

from pages.state.presets import PRESETS
from softmax_core.data.built_in import built_in
from softmax_core.data.mnist import mnist
from softmax_core.runs.settings import Settings
from softmax_core.runs.shipped import opening_run
from softmax_core.runs.split import split_rows
from softmax_core.runs.training import MOST_SNAPSHOTS, train
from tests.oracles import true_loss


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [("Classic recipe", 0.923, 0.927), ("No intercept", 0.922, 0.93)],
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


def test_sizes_past_the_data_are_refused():
    with pytest.raises(ValueError, match="more than the 60,000"):
        train(mnist(), Settings(training_size=60_000, validation_size=1))
