import re
from itertools import combinations

import numpy as np
import pytest

from softmax_core import check_homework
from softmax_core.maths.softmax import cost_and_gradient
from tests.homework.students import RIGHT, edited, loops, one_hot, with_logsumexp

HARMLESS = [
    "y]).sum() => y] + 1e-12).sum()",
    "y]).sum() => y].clip(1e-15, 1)).sum()",
    "return J, dW, db => return np.float32(J), dW.astype('f'), db.astype('f')",
    "np.exp(Z).sum(axis=1, keepdims=True) => (np.exp(Z).sum(axis=1, keepdims=True) + 1e-9)",
]
MISTAKES = {
    "overflow": ["Z = Z - Z.max(axis=1, keepdims=True) => pass"],
    "shape": [
        "return J, dW, => return J, dW.T,",
        "return J, dW, => return J, dW.ravel(),",
        "dW, db\n => dW, db[:, None]\n",
        "    m, n = X.shape =>     W = W.T; m, n = X.shape",
        "    m, n = X.shape =>     X = X.T; m, n = X.shape",
    ],
    "axis": ["axis=1 => axis=0", "sum(axis=1, keepdims=True) => sum()", "max(axis=1 => max(axis=0"],
    "sign": [
        "(P - Y) => (Y - P)",
        "-np.log => np.log",
        "return J, dW, db => return J, -dW, -db",
        "db = (P - Y) => db = -(P - Y)",
    ],
    "divisor": [" / m =>  / n", " / m => ", "X / m => X / n", "y]).sum() / m => y]).sum() / m / K"],
    "penalty": [
        " + lam * W => ",
        "lam * W => 2 * lam * W",
        "lam / 2 => lam",
        " + lam / 2 * (W**2).sum() => ",
        "(W**2).sum() => np.linalg.norm(W)",
    ],
    "intercept": [
        "    return =>     db += lam * b\n    return",
        "    return =>     J += lam / 2 * b @ b\n    return",
    ],
}
RARER = {
    "shape": [
        "keepdims=True => keepdims=False",
        "X @ W.T => X @ W",
        "(P - Y).T @ X => X.T @ (P - Y)",
        "sum(axis=0) => sum(axis=1)",
        "sum(axis=0) => sum()",
        "y]).sum() => y])",
        "return J, dW, db => return J, dW",
        "return J, dW, db => return dW, db, J",
        "return J, dW, db => return J",
        "K = len(b) => K = 10",
        "return J, dW, db => return J, dW.squeeze(), db",
    ],
    "axis": ["sum(axis=1 => sum(axis=0"],
    "overflow": [
        "Z.max(axis=1, keepdims=True) => Z.max()",
        "Z.max( => Z.min(",
        "Z.max( => Z.mean(",
        "Z - Z.max(axis=1, keepdims=True) => Z.clip(-500, 500)",
        "Z - Z.max(axis=1, keepdims=True) => np.log(np.vectorize(math.exp)(Z))",
        "y]).sum() => y] + 1e-6).sum()",
        "y]).sum() => y].clip(1e-4, 1)).sum()",
    ],
    "sign": ["(P - Y) => (P + Y)", "W.T + b => W.T - b", "X @ W.T + b => -(X @ W.T + b)"],
    "divisor": [" / m =>  / K", "axis=0) / m => axis=0)", "X / m => X / m / 2", " / m =>  / 60000"],
    "penalty": [
        "+ lam * W => - lam * W",
        "lam * W => lam * W / m",
        "lam * W => W",
        "lam * W => lam",
        "lam * W => lam * np.sign(W)",
        "(W**2).sum() => W.sum() ** 2",
        "(W**2).sum() => (W**2).mean()",
        "(W**2).sum() => (W[:, 1:]**2).sum()",
        "    K = len(b) =>     K, lam = len(b), 1e-4",
    ],
    "intercept": ["W.T + b => W.T", "(P - Y).sum(axis=0) / m => np.zeros(K)"],
    "other": [
        "(P - Y).T => P.T",
        "K = len(b) => K = y.max() + 1",
        "K = len(b) => K = len(set(y))",
        "np.log => np.log10",
        "P[np.arange(m), y] => P[:, y]",
        "P[np.arange(m), y] => Z[np.arange(m), y]",
        "np.eye(K)[y] => np.eye(K)[y - 1]",
        "J = loss => J = np.nan * loss",
        "return J, dW, db => return J, ..., None",
        "return J, dW, db => print(J, dW, db)",
        "X, y, lam) => X, y)",
        "np.exp => numpy.exp",
        "K = len(b) => raise NotImplementedError",
        "K = len(b) => raise KeyError('{oops}')",
    ],
}


def cases(*tables):
    return [(kind, edit) for table in tables for kind, edits in table.items() for edit in edits]


def examples_in(report):
    for lines in re.findall(r"^ +W = .*?lam = \S+", str(report), re.DOTALL | re.MULTILINE):
        names = {"np": np}
        exec(re.sub(r"(?m)^ +", "", lines), names)
        yield [names[name] for name in ("W", "b", "X", "y", "lam")]


@pytest.mark.parametrize("function", [cost_and_gradient, *RIGHT, edited(), *map(edited, HARMLESS)])
def test_right_versions_pass_in_silence(function, capsys, recwarn):
    report = check_homework(function)
    assert report.passed and report.mistakes == [] and str(report).startswith("Passed"), report
    assert capsys.readouterr().out == "" and not recwarn


@pytest.mark.parametrize(("kind", "edit"), cases(MISTAKES, RARER))
def test_a_mistake_is_named_with_a_small_example_that_shows_it(kind, edit):
    mine = edited(edit)
    report = check_homework(mine)
    assert not report.passed and report.mistakes == [kind], report
    (example,) = examples_in(report)
    assert example[2].size <= 4, report
    with np.errstate(all="ignore"), pytest.raises(Exception):  # noqa: B017
        for yours, right in zip(mine(*example), with_logsumexp(*example), strict=True):
            np.testing.assert_allclose(yours, right, atol=1e-4, strict=True)


def test_two_mistakes_at_once_are_both_named():
    for pair in combinations(cases(MISTAKES), 2):
        kinds, edits = zip(*pair, strict=True)
        if kinds[0] != kinds[1] and (mine := edited(*edits)):
            assert set(check_homework(mine).mistakes) == set(kinds), edits


def test_the_advice_is_specific_and_gives_no_formula():
    advice = str(check_homework(edited("X / m => X / n")))
    assert "For dW, your code divides by the number of features" in advice
    assert "Right so far: the numbers in J and db." in advice
    for _, edit in cases(MISTAKES):
        assert not re.search(r"P [-−] Y|@|lam \*|λW|\.max\(", str(check_homework(edited(edit))))


def test_an_exception_is_quoted_with_its_line():
    def mine(W, b, X, y, lam):
        return X @ W

    advice = str(check_homework(mine))
    assert "return X @ W" in advice and "ValueError" in advice and "transposed" in advice


def test_the_log_of_a_vanishing_probability_earns_a_remark():
    assert "To go further" in str(check_homework(one_hot))
    assert "To go further" not in str(check_homework(with_logsumexp))


@pytest.mark.parametrize("scale", [1, -2])
def test_loops_are_given_little_work(scale):
    steps = []

    def counted(W, b, X, y, lam):
        steps.append(len(X) * W.size)
        J, dW, db = loops(W, b, X, y, lam)
        return scale * J, scale * np.array(dW), db

    assert check_homework(counted).passed == (scale == 1)
    assert len(steps) < 300 and sum(steps) < 20_000


def test_only_a_function_can_be_checked():
    with pytest.raises(ValueError, match="without calling it"):
        check_homework((0.0, [], []))
