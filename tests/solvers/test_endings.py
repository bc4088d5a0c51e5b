"""What a fit says of itself is true, on the data most likely to fool it."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris
from sklearn.exceptions import ConvergenceWarning

from softmax_core import SoftmaxRegression
from softmax_core.maths.objective import Objective
from softmax_core.solvers.certificate import proved_by_gradient, proved_by_newton
from softmax_core.solvers.driver import SOFTMAX_SOLVERS, Method, minimise
from tests.oracles import (
    binary_optimum,
    fitted_loss,
    random_problem,
    scikit_learn_optimum,
    wild_problem,
)

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


@pytest.mark.parametrize("code", [1e4, 99_999_999, 1e12])
@pytest.mark.parametrize("shape", [(1000, 4), (20_000, 60)])
def test_a_code_for_missing_does_not_stop_the_fit(code, shape):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=shape), np.arange(shape[0]) % 3
    X[:, 0] += 2 * y
    X[2, 0] = code
    # That row is easy to get right, so the fit is as good as one that never saw it.
    blind = SoftmaxRegression().fit(np.delete(X, 2, axis=0), np.delete(y, 2))
    model = SoftmaxRegression().fit(X, y)
    assert fitted_loss(model, X, y) == pytest.approx(fitted_loss(blind, X, y), rel=1e-4)


@pytest.mark.parametrize("lam", [0, 1e-4])
@pytest.mark.parametrize("seed", range(12))
def test_wild_cells_and_heavy_tails_reach_the_optimum_found_by_bisection(seed, lam):
    X, y = wild_problem(seed, n=2, classes=2)
    model = SoftmaxRegression(lam, "reference").fit(X[:, :1], y)
    assert fitted_loss(model, X[:, :1], y) <= binary_optimum(X[:, 0], y, lam) * (1 + 1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_no_solver_finds_a_lower_loss_than_one_that_converged(seed):
    objective = Objective(*wild_problem(seed), 3, 1e-4)
    fits = [minimise(objective, Method(solver)) for solver in ("auto", "lbfgs", "cg")]
    least = min(fit.point.loss for fit in fits)
    assert fits[0].outcome == "converged"
    for fit in fits:
        assert (fit.outcome == "converged") == (fit.advice is None)
        assert fit.advice or fit.point.loss <= least * (1 + 1e-4)


@pytest.mark.parametrize("proof", [proved_by_gradient, proved_by_newton])
@pytest.mark.parametrize("seed", range(10))
def test_no_proof_understates_the_gap(proof, seed):
    rng = np.random.default_rng(seed)
    X, y = random_problem(seed, m=2000)
    X, lam = X + rng.uniform(0, 20, 5), 10 ** rng.uniform(-3, 1)
    objective, least = Objective(X, y, 3, lam), scikit_learn_optimum(X, y, lam)
    params = minimise(objective, Method(tol=1e-9)).point.params
    params[:, -1 if seed % 2 else 0] += rng.normal(0, 0.01, 3)
    point = objective.at(params)
    assert not proof(objective, point, 0.99 * (point.loss - least))
    assert proof(objective, point, 1e5 * (point.loss - least))


@pytest.mark.parametrize("solver", SOFTMAX_SOLVERS)
def test_no_alarm_without_a_penalty_where_there_is_a_minimum(solver):
    X, y = random_problem(0, separation=0.5)
    X = np.column_stack([X, X[:, 0], 0 * y])
    assert SoftmaxRegression(0, solver=solver, max_iter=300).fit(X, y).outcome_ == "converged"


@pytest.mark.parametrize("seed", range(3))
def test_nor_with_dependent_features_in_either_precision(seed):
    X, y = random_problem(seed, m=20_000, n=30, classes=6, separation=0.1)
    X = np.column_stack([X, np.eye(3)[np.random.default_rng(seed).integers(3, size=len(y))]])
    assert minimise(Objective(X.astype(np.float32), y, 6, 0), Method()).outcome == "converged"
    assert SoftmaxRegression(0).fit(np.column_stack([X, X.sum(axis=1)]), y).outcome_ == "converged"


def test_nor_on_data_too_large_for_exact_steps():
    X, y = random_problem(0, m=10_000, n=100, classes=8, separation=0.1)
    assert SoftmaxRegression(0).fit(X, y).outcome_ == "converged"


@pytest.mark.parametrize("solver", SOFTMAX_SOLVERS)
@pytest.mark.parametrize("load", [load_iris, load_digits])
def test_separable_data_is_named_as_the_cause(solver, load):
    X, y = load(return_X_y=True)
    with pytest.warns(ConvergenceWarning, match="separable"):
        SoftmaxRegression(0, solver=solver, max_iter=30, learning_rate=0.001).fit(X[::3], y[::3])


@pytest.mark.parametrize(("lam", "rate"), [(1e-4, 1000), (1, 100)])
def test_ending_above_the_start_is_diverging(lam, rate):
    model = SoftmaxRegression(lam, solver="gd", learning_rate=rate)
    with pytest.warns(ConvergenceWarning, match="diverged.*lower the learning rate"):
        assert model.fit(*random_problem(0, separation=0.3)).outcome_ == "diverged"


@pytest.mark.parametrize("solver", ["auto", "lbfgs"])
def test_a_class_without_rows_does_not_prevent_convergence(solver):
    X, y = random_problem(0)
    fit = minimise(Objective(X, y, 4, 0.01), Method(solver))
    assert fit.outcome == "converged"
    assert fit.point.loss == pytest.approx(scikit_learn_optimum(X, y, 0.01), rel=1e-4)
