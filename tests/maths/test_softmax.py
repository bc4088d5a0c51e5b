import numpy as np
import pytest
from scipy import special

from softmax_core import check_gradient, load_mnist
from softmax_core.maths.gradient_check import compare_gradients
from softmax_core.maths.network import ACTIVATIONS, NetworkObjective, layers
from softmax_core.maths.objective import Objective
from softmax_core.maths.products import dot, outer_sum
from softmax_core.maths.softmax import softmax
from softmax_core.maths.terms import cross_entropy
from softmax_core.solvers.auto.curvature import curvature_at, importance_sample
from tests.oracles import random_problem, true_loss


def test_huge_scores_give_finite_right_answers():
    assert softmax(np.array([1000.0, 1000, 10_000])).tolist() == [0, 0, 1]
    assert softmax(np.array([3e6, 3e6])).tolist() == [0.5, 0.5]
    assert cross_entropy(np.array([[0, 3e6]]), np.array([0]))[0] == 3e6


@pytest.mark.parametrize("scale", [0.1, 10, 1e4])
def test_softmax_matches_scipy(scale):
    scores = np.random.default_rng(0).normal(0, scale, (50, 7))
    np.testing.assert_allclose(softmax(scores), special.softmax(scores, axis=1), atol=1e-14)


@pytest.mark.parametrize("m", [0, 1, 119, 120, 1000])
@pytest.mark.parametrize(("n", "classes"), [(784, 10), (2500, 3), (3000, 12)])
def test_tiled_products_match_plain_ones(m, n, classes):
    rng = np.random.default_rng(m)
    X, A, R = (rng.normal(size=shape) for shape in ((m, n), (n, classes), (m, classes)))
    np.testing.assert_allclose(dot(X, A), X @ A, atol=1e-10)
    np.testing.assert_allclose(outer_sum(R, X), R.T @ X, atol=1e-10)


def test_loss_is_the_same_when_split_over_threads():
    X, y = random_problem(0, m=7001, n=900, classes=4)
    params = np.random.default_rng(1).normal(0, 0.05, (4, 901))
    objective = Objective(X, y, 4, 0.3)
    assert len(objective.chunks) > 2
    assert objective.at(params).loss == pytest.approx(
        true_loss(X, y, params[:, :-1], params[:, -1], 0.3), rel=1e-12
    )


@pytest.mark.parametrize("parameterization", ["full", "reference"])
@pytest.mark.parametrize("lam", [0, 1e-4, 1])
@pytest.mark.parametrize("intercept", [True, False])
def test_gradient_check_passes(parameterization, lam, intercept):
    train, _ = load_mnist()
    digits = train.images[:50].reshape(50, -1) / np.float32(255), train.labels[:50]
    for X, y in (digits, random_problem(0)):
        assert 0 < check_gradient(X, y, lam, parameterization, intercept) < 1e-7


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_network_gradient_and_initialisation(activation):
    objective = NetworkObjective(*random_problem(0, m=30, n=20), 3, 0.1, 16, activation)
    assert compare_gradients(objective).error < 1e-7
    hidden, _, _ = layers(objective.start(), 16, 3, activation)
    assert 0.95 < np.abs(hidden.W).max() / np.sqrt(6 / (20 + 16)) <= 1


def test_hessian_is_the_gradients_derivative():
    X, y = random_problem(0)
    objective, rng = Objective(X, y, 3, 0.1, fit_intercept=False), np.random.default_rng(0)
    params, direction = rng.normal(size=(2, 3, 6)) * objective.free
    curvature = curvature_at(objective, objective.at(params), len(y))
    ahead, behind = (objective.at(params + h * direction).gradient for h in (1e-6, -1e-6))
    expected = (ahead - behind) / 2e-6
    written_out = (curvature.matrix() @ direction.ravel()).reshape(3, 6) * objective.free
    np.testing.assert_allclose(written_out, expected, atol=1e-8)
    expected[:, :-1] += curvature.damping * direction[:, :-1]
    np.testing.assert_allclose(curvature.times(direction), expected, atol=1e-8)


def test_importance_sample_keeps_sums():
    importance = np.random.default_rng(0).exponential(size=10_000) ** 3
    rows, weights = importance_sample(importance, 1000)
    assert len(rows) <= 1001
    assert importance[rows] @ weights == pytest.approx(importance.sum(), rel=0.01)
