import numpy as np
import pytest
from scipy.special import softmax

from softmax_core.data.mnist import load_mnist
from softmax_core.lessons.one_digit import STEP_SIZE, step_downhill, work_out


@pytest.fixture(params=range(20))
def case(request):
    rng = np.random.default_rng(request.param)
    x = load_mnist()[0].images[request.param].ravel() / 255
    return rng.normal(0, 0.3, (10, 784)), rng.normal(size=10), x, int(rng.integers(10))


def test_rounding_keeps_close_to_the_exact_numbers(case):
    W, b, x, truth = case
    working, exact = work_out(W, b, x), softmax(W @ x + b)
    assert working.scores == pytest.approx(W @ x + b, abs=0.0151)
    assert working.probabilities == pytest.approx(exact, rel=0.04)
    assert working.loss(truth) == pytest.approx(-np.log(exact[truth]), abs=0.04)


def test_a_step_adds_the_digit_to_its_class_and_lowers_the_loss(case):
    W, b, x, truth = case
    before = work_out(W, b, x)
    after = step_downhill(before, truth)
    shortfall = np.eye(10)[truth] - softmax(W @ x + b)
    np.testing.assert_allclose(after.W - W, STEP_SIZE * np.outer(shortfall, x), atol=1e-12)
    assert after.loss(truth) < before.loss(truth)
