import numpy as np
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from softmax_core import SoftmaxRegression, check_gradient, load_mnist
from tests.oracles import fitted_loss, random_problem, true_loss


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
        {"class_weight": "even"},
        {"class_weight": {0: -1}},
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
    with pytest.raises(ValueError, match="sparse"):
        call(sparse.csr_array(X), y)
    X[7, 2] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        call(X, y)


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 5, 2: 0.1}])
@pytest.mark.parametrize("shape", [(200, 5, 3), (6000, 120, 5), (800, 150, 30)])
def test_weights_mean_what_they_do_in_scikit_learn(class_weight, shape):
    X, y = random_problem(0, *shape, separation=0.2)
    rng = np.random.default_rng(0)
    weights = rng.exponential(size=len(y)) * (1 + y) * (rng.random(len(y)) > 0.1)
    model = SoftmaxRegression(0.01, class_weight=class_weight).fit(X, y, weights)
    if class_weight == "balanced":
        weights /= np.bincount(y, weights)[y]
    elif class_weight:
        weights *= [class_weight.get(k, 1) for k in y]
    peer = LogisticRegression(C=100 / weights.sum(), tol=1e-7, max_iter=999).fit(X, y, weights)
    ours, theirs = (true_loss(X, y, m.coef_, m.intercept_, 0.01, weights) for m in (model, peer))
    assert model.outcome_ == "converged" and ours == pytest.approx(theirs, rel=1e-4)


def test_a_class_without_weight_is_kept_but_never_predicted():
    X, y = random_problem(0)
    model = SoftmaxRegression(class_weight={1: 0}).fit(X, y)
    assert model.outcome_ == "converged" and set(model.predict(X)) == {0, 2}
    with pytest.raises(ValueError, match="zero or more"):
        model.fit(X, y, sample_weight=y - 1)


def test_predictions_agree_in_either_precision_and_refuse_bad_input():
    X, y = random_problem(0, m=3000, n=200, separation=0.1)
    model, narrow = SoftmaxRegression(0.01).fit(X, y), X.astype(np.float32)
    np.testing.assert_allclose(model.predict_proba(narrow), model.predict_proba(X), atol=1e-5)
    assert np.isfinite(model.predict_proba(np.sign(narrow) * np.float32(3e38))).all()
    with pytest.raises(ValueError, match="sparse"):
        model.predict(sparse.csr_array(X))
    narrow[-1, -1] = np.inf
    with pytest.raises(ValueError, match="infinity"):
        model.predict(narrow)


@pytest.mark.parametrize("solver", ["auto", "lbfgs", "cg", "gd"])
def test_a_fit_that_falls_short_warns(solver):
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        SoftmaxRegression(solver=solver, max_iter=1).fit(*random_problem(0))
