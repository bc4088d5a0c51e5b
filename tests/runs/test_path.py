from dataclasses import replace

import pytest

from softmax_core import Settings, built_in, train
from softmax_core.runs.path import KNOTS, LAMS, fit_path
from softmax_core.runs.shipped import shipped_paths


def assert_true_at(path, lam):
    between = path.at(lam)
    fit = train(between.dataset, between.settings, tol=1e-7 if lam > 1e-3 else 1e-5).last
    assert between.last.loss == pytest.approx(fit.loss, abs=1e-4)
    assert between.last.accuracy == pytest.approx(fit.accuracy, abs=1e-3)
    assert between.last.validation_accuracy == pytest.approx(fit.validation_accuracy, abs=1e-3)


@pytest.mark.parametrize(("which", "lam"), [(0, 5.7e-5), (0, 0.75), (1, 0.0017)])
def test_the_shipped_paths_are_true_between_their_knots(which, lam):
    assert_true_at([*shipped_paths().values()][which], lam)


@pytest.mark.parametrize(
    "settings",
    [Settings(training_size=2000), Settings(data="wine", parameterization="reference")],
)
def test_a_fitted_path_is_true_between_its_knots(settings):
    reports = []
    path = fit_path(built_in(settings.data), settings, reports.append)
    assert tuple(run.settings.lam for run in path.runs) == KNOTS
    assert all(so_far.best is None for so_far in reports) and path.best in LAMS
    for lam in (1.8e-6, 5.5e-5, 0.007, 0.4):
        assert_true_at(path, lam)


def test_without_validation_rows_there_is_a_path_but_no_best():
    path = fit_path(built_in("iris"), replace(Settings(), validation_size=0))
    assert path.best is None and path.at(0.05).last.validation_loss is None
