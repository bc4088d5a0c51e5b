import json
import re

import matplotlib.pyplot as plt
import pytest
from threadpoolctl import threadpool_limits

from softmax_core.assets import asset

SOLUTION = {
    "your-softmax": """
def softmax(Z):
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)
""",
    "your-cost": """
def cost_and_gradient(W, b, X, y, lam):
    P, Y = softmax(X @ W.T + b), np.eye(len(W), dtype=X.dtype)[y]
    J = -(Y * np.log(P)).sum() / len(X) + lam / 2 * (W**2).sum()
    return J, (P - Y).T @ X / len(X) + lam * W, (P - Y).mean(axis=0)
""",
}


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs the notebook with some cells replaced, and gives what each cell printed."""
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)

    def run_cells(answers):
        notebook = json.loads(asset("homework", "softmax_homework.ipynb").read_text("utf-8"))
        names, printed = {}, {}
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                exec(answers.get(cell["id"], "".join(cell["source"])), names)
                printed[cell["id"]] = capsys.readouterr().out
        return printed

    with threadpool_limits(1):  # BLAS's threads crawl when other tests hold the cores.
        yield run_cells
    plt.close("all")


def test_solved_it_trains_on_mnist_and_shows_the_weights(run):
    printed = run(SOLUTION)
    assert "is right" in printed["check-softmax"] and "Passed" in printed["check-cost"]
    assert 92.3 <= float(re.search(r"accuracy: (.*)%", printed["training"])[1]) <= 93
    assert sum(len(ax.images) for ax in plt.gcf().axes) == 10


def test_unsolved_it_says_what_to_do(run):
    printed = run({})
    assert "Not written yet" in printed["check-softmax"]
    assert "J is None for now" in printed["check-cost"]
    assert "waits" in printed["training"] and "part 3" in printed["weights"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_softmax_that_overflows_gets_advice_from_both_checks(run):
    naive = SOLUTION["your-softmax"].replace(" - Z.max(axis=1, keepdims=True)", "")
    printed = run(SOLUTION | {"your-softmax": naive})
    assert "Nearly" in printed["check-softmax"] and "Overflow" in printed["check-cost"]
