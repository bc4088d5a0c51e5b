import ast
import inspect

import numpy as np
import pytest

from softmax_core.maths import softmax
from softmax_core.maths.objective import Objective
from tests.oracles import random_problem, true_loss


@pytest.mark.parametrize("seed", range(12))
def test_the_fast_objective_is_the_textbook_one(seed):
    rng = np.random.default_rng(seed)
    m, n, classes = (int(rng.choice(sizes)) for sizes in ([50, 4001], [1, 300], [2, 5, 40]))
    (X, y), lam = random_problem(seed, m, n, classes), rng.choice([0, 0.3])
    params = rng.normal(0, rng.choice([0.1, 1000]), (classes, n + 1))
    J, dW, db = softmax.cost_and_gradient(params[:, :-1], params[:, -1], X, y, lam)
    fast = Objective(X, y, classes, lam).at(params)
    assert pytest.approx(true_loss(X, y, params[:, :-1], params[:, -1], lam), rel=1e-10) == J
    assert fast.loss == pytest.approx(J, rel=1e-10)
    np.testing.assert_allclose(fast.gradient, np.column_stack([dW, db]), atol=1e-8)


def test_the_textbook_page_imports_only_numpy():
    nodes = list(ast.walk(ast.parse(inspect.getsource(softmax))))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [node.names[0].name for node in nodes if isinstance(node, ast.Import)]
    assert {module.split(".")[0] for module in modules} == {"numpy"}
