import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

from softmax_core import SoftmaxRegression, check_gradient, load_mnist
from tests.oracles import fitted_loss, random_problem


@parametrize_with_checks([SoftmaxRegression(), SoftmaxRegression(parameterization="reference")])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def pixels():
    return [(part.images.reshape(-1, 784) / np.float32(255), part.labels) for part in load_mnist()]


@pytest.mark.parametrize(
    ("settings", "rows", "optimum", "accuracy"),
    [
        ({"lam": 1e-4}, 60_000, 0.25924830, 0.9263),
        ({"lam": 1e-3}, 60_000, 0.33461098, 0.9208),
        ({"lam": 1e-2}, 60_000, 0.54385528, 0.9063),
        ({"lam": 1e-4, "fit_intercept": False}, 60_000, 0.26721768, 0.9264),
        ({"lam": 1e-3, "parameterization": "reference"}, 60_000, 0.35438536, 0.9197),
        ({"lam": 1e-3}, 5000, 0.24416425, 0.9007),
    ],
)
def test_known_optima_on_mnist(pixels, settings, rows, optimum, accuracy):
    """Solved tightly in float64 by scikit-learn, or for the reference class by SciPy."""
    (X, y), test = pixels
    model = SoftmaxRegression(**settings).fit(X[:rows], y[:rows])
    assert model.outcome_ == "converged"
    assert fitted_loss(model, X[:rows], y[:rows]) == pytest.approx(optimum, rel=1e-4)
    assert model.score(*test) == pytest.approx(accuracy, abs=1e-3)


@pytest.mark.parametrize(
    "settings",
    [
        {"lam": -1},
        {"lam": np.nan},
        {"lam": "big"},
        {"solver": "adam"},
        {"parameterization": ["full"]},
        {"max_iter": 0},
        {"max_iter": 2.5},
        {"tol": -1},
        {"learning_rate": 0},
        {"fit_intercept": "yes"},
    ],
)
def test_nonsense_settings_are_named(settings):
    with pytest.raises(ValueError, match=f"^{next(iter(settings))} must be"):
        SoftmaxRegression(**settings).fit(*random_problem(0))


@pytest.mark.parametrize("call", [SoftmaxRegression().fit, check_gradient])
def test_bad_arrays_are_refused(call):
    X, y = random_problem(0)
    with pytest.raises(ValueError, match="inconsistent numbers"):
        call(X, y[1:])
    with pytest.raises(ValueError, match="only one class"):
        call(X, 0 * y)
    X[7, 2] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        call(X, y)


def test_a_fit_that_falls_short_warns():
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        SoftmaxRegression(max_iter=1).fit(*random_problem(0))
    with pytest.warns(ConvergenceWarning, match="diverged"):
        SoftmaxRegression(lam=1, solver="gd", learning_rate=100).fit(*random_problem(0))
