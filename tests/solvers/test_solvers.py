import numpy as np
import pytest
from scipy.optimize import minimize

from softmax_core import SoftmaxRegression
from softmax_core.maths.objective import Objective
from softmax_core.solvers.driver import SOFTMAX_SOLVERS, Method, minimise
from tests.oracles import fitted_loss, random_problem, scikit_learn_optimum, true_loss

pytestmark = pytest.mark.filterwarnings(
    "ignore::scipy.linalg.LinAlgWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)


@pytest.mark.parametrize("seed", range(60))
def test_default_fit_reaches_scikit_learns_optimum_at_any_scale(seed):
    rng = np.random.default_rng(seed)
    m, n, classes = (
        int(rng.choice(options)) for options in ([15, 200, 3000], [1, 8, 60], [2, 3, 7])
    )
    X, y = random_problem(seed, m, n, classes, separation=rng.choice([0.3, 3]))
    if seed % 2:
        X = (X + rng.uniform(0, 100, n)) * 10 ** rng.uniform(-4, 4, n)
    lam, intercept = 10 ** rng.uniform(-6, 0), seed % 5 > 0
    model = SoftmaxRegression(lam, fit_intercept=intercept).fit(X, y)
    assert model.outcome_ == "converged"
    assert fitted_loss(model, X, y) <= scikit_learn_optimum(X, y, lam, intercept) * (1 + 1e-4)


@pytest.mark.parametrize("solver", SOFTMAX_SOLVERS)
@pytest.mark.parametrize("tol", [1e-1, 1e-3, 1e-6])
@pytest.mark.parametrize("seed", range(3))
def test_converged_is_never_reported_short_of_tol(solver, tol, seed):
    X, y = random_problem(seed)
    model = SoftmaxRegression(0.01, solver=solver, tol=tol, max_iter=5000).fit(X, y)
    assert model.outcome_ == "converged"
    assert fitted_loss(model, X, y) <= scikit_learn_optimum(X, y, 0.01) * (1 + tol)


@pytest.mark.parametrize("solver", SOFTMAX_SOLVERS)
@pytest.mark.parametrize("lam", [0, 0.05])
def test_reference_parameterization_matches_scipy(solver, lam):
    X, y = random_problem(1, separation=0.5)

    def loss(theta):
        params = np.vstack([theta.reshape(2, 6), np.zeros(6)])
        return true_loss(X, y, params[:, :-1], params[:, -1], lam)

    model = SoftmaxRegression(lam, "reference", solver, max_iter=2000).fit(X, y)
    assert fitted_loss(model, X, y) == pytest.approx(minimize(loss, np.zeros(12)).fun, rel=1e-4)
    assert not model.coef_[-1].any() and model.intercept_[-1] == 0


def test_far_off_separable_data_without_an_intercept_converges():
    X, y = random_problem(0, m=12_000, n=60, classes=10)
    X += np.geomspace(1, 1000, 60)
    model = SoftmaxRegression(5e-6, fit_intercept=False).fit(X, y)
    assert model.outcome_ == "converged"
    assert fitted_loss(model, X, y) <= scikit_learn_optimum(X, y, 5e-6, False) * (1 + 1e-4)


def awkward_problems():
    X, y = random_problem(0)
    yield "separable", *random_problem(0, separation=20)
    yield "constant and duplicate columns", np.column_stack([X, X, np.full(200, 7.3), 0 * y]), y
    yield "one example of a class", X, np.append(y[:-1], 3)
    yield "more features than rows", *random_problem(0, m=20, n=2000)
    yield "no information", np.zeros((200, 3)), y


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("solver", SOFTMAX_SOLVERS)
@pytest.mark.parametrize("lam", [0, 1e-4])
@pytest.mark.parametrize(
    ("X", "y"), [pytest.param(X, y, id=name) for name, X, y in awkward_problems()]
)
def test_awkward_data_ends_cleanly(solver, lam, X, y):
    model = SoftmaxRegression(lam, solver=solver, learning_rate=0.01).fit(X, y)
    assert model.outcome_ != "diverged"
    assert fitted_loss(model, X, y) <= np.log(y.max() + 1)
    if solver == "auto" and lam:
        assert model.outcome_ == "converged"


@pytest.mark.parametrize("solver", SOFTMAX_SOLVERS)
def test_every_reported_loss_is_the_true_one(solver):
    X, y = random_problem(0, m=20_000, n=60, classes=5, separation=0.3)
    seen = []
    minimise(
        Objective(X.astype(np.float32), y, 5, 1e-3),
        Method(solver, 6),
        lambda _, at: seen.append(at),
    )
    assert len(seen) > 3
    for at in seen:
        assert at.loss == pytest.approx(
            true_loss(X, y, at.params[:, :-1], at.params[:, -1], 1e-3), rel=1e-6
        )


def test_driver_names_the_outcome():
    objective = Objective(*random_problem(0), 3, 1.0)
    short = minimise(objective, Method("gd", 3, learning_rate=0.01))
    assert (short.outcome, short.iterations) == ("reached its iterations", 3)
    wild = minimise(objective, Method("gd", 1000, learning_rate=100))
    assert wild.outcome == "diverged" and np.isfinite(wild.point.loss) and wild.iterations < 1000
    separable = Objective(*random_problem(0, separation=20), 3, 0.0)
    assert minimise(separable, Method()).outcome == "stopped"


@pytest.mark.parametrize("parameterization", ["full", "reference"])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", [(300, 2500, 4), (1500, 60, 40)])
def test_wide_and_many_class_fits_agree_with_lbfgs(parameterization, intercept, shape):
    X, y = random_problem(0, *shape, separation=0.2)
    X += np.random.default_rng(1).normal(size=(len(X), 1))
    auto, lbfgs = (
        SoftmaxRegression(0.05, parameterization, solver, 500, intercept).fit(X, y)
        for solver in ("auto", "lbfgs")
    )
    assert auto.outcome_ == "converged"
    assert fitted_loss(auto, X, y) == pytest.approx(fitted_loss(lbfgs, X, y), rel=1e-4)
