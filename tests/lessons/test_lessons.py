"""The experiments, and what the lessons and the class plan claim of them."""

from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.spatial import Delaunay
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier

from pages.state.links import from_query
from pages.views.lessons import descent
from pages.views.lessons.course import TEXTS
from pages.views.lessons.playground import LAM, LAMS, RATE, RATES
from softmax_core.data.mnist import mnist
from softmax_core.lessons import gradients, leakage, redundancy, valley
from softmax_core.lessons.overflow import LARGEST_EXPONENT, naive_softmax
from softmax_core.lessons.playground import fresh_board
from softmax_core.maths.softmax import cost_and_gradient, softmax
from softmax_core.pictures import plane
from softmax_core.runs.settings import Settings
from softmax_core.runs.training import train


def test_the_naive_formula_fails_just_past_the_stated_score():
    below, above = (naive_softmax(np.array([0, LARGEST_EXPONENT + by]))[1] for by in (-0.1, 0.1))
    assert np.isfinite(below).all() and np.isnan(above[1])


def test_overflows_link_makes_scores_that_the_naive_formula_could_not_take():
    settings, _ = from_query(dict(parse_qsl(TEXTS["overflow"]["try"][1].partition("?")[2])))
    run = train(mnist(), replace(settings, validation_size=0))
    scores = mnist().features("pixels")[:100] @ run.model.W.T + run.model.b
    assert scores.max() > LARGEST_EXPONENT and np.isfinite(run.last.loss)


def test_the_playground_descends_to_scikit_learns_optimum():
    board = fresh_board("Overlapping").descended(0.1, 0.5, 1000)
    peer = LogisticRegression(C=1 / (0.1 * 60), tol=1e-10).fit(board.points, board.y)
    assert np.allclose(board.W, peer.coef_, atol=1e-4)
    assert np.isclose(board.losses().mean(), log_loss(board.y, peer.predict_proba(board.points)))
    assert np.isclose(board.right().mean(), peer.score(board.points, board.y))


def test_no_setting_lets_the_weights_run_away():
    for lam in (LAMS[0], LAMS[-1]):
        board = fresh_board("Rings").using_distance(True).descended(lam, RATES[-1], 500)
        assert np.abs(board.params).max() < 1000


def test_the_rings_come_apart_only_with_the_distance():
    rings = fresh_board("Rings")
    trained = rings.descended(LAM, RATE, 200)
    by_hand = replace(rings, params=np.array([[0.0, 0, 1.1], [1, 0, 0], [-1, 0, 0]]))
    assert trained.right().sum() < by_hand.right().sum() < 60
    assert by_hand.cost(LAM)[0] > trained.cost(LAM)[0]
    # A convex region that holds the outer ring holds the inner one too.
    hull = Delaunay(rings.points[rings.y == 2])
    assert (hull.find_simplex(rings.points[rings.y == 0]) >= 0).all()
    assert rings.using_distance(True).descended(LAM, RATE, 200).right().all()


def test_a_tie_has_no_winner():
    board = replace(fresh_board("Rings"), params=np.zeros((3, 3)))
    assert not board.right().any() and "M" not in plane.regions(board.scores(plane.GRID))


@pytest.mark.parametrize("distance", [False, True])
def test_the_drawn_regions_are_the_models(distance):
    rng = np.random.default_rng(0)
    board = fresh_board("Rings").using_distance(distance)
    board = board.descended(LAM, RATE, 200) if distance else board
    places = rng.uniform(-3.9, 3.9, (500, 2))
    shapes = plane.regions(board.scores(plane.GRID)).split('class="region"')[1:]
    for k, shape in enumerate(shapes):
        inside = np.zeros(len(places), bool)
        for outline in shape.split('d="M')[1].split('Z"')[0].split("ZM"):
            corners = np.array(outline.split(), float).reshape(-1, 2) / (100, -100)
            inside ^= Path(corners).contains_points(places)
        assert np.mean(inside == (board.scores(places).argmax(axis=1) == k)) > 0.99


def test_the_surface_is_j_and_every_solver_finds_its_bottom():
    places = np.random.default_rng(0).uniform(-4, 4, (10, 2))
    assert np.allclose(valley.heights(places), [valley.loss_and_slope(w)[0] for w in places])
    peer = LogisticRegression(C=1 / (valley.LAM * 80), fit_intercept=False, tol=1e-10)
    assert np.allclose(valley.bottom(), -peer.fit(valley.X, valley.y).coef_[0], atol=1e-4)
    for start in map(tuple, places):
        assert all(valley.arrival(valley.walk(start, solver)) < 10 for solver in ("cg", "lbfgs"))


def test_the_learning_rates_do_what_the_answer_says():
    rates = descent.RATE, descent.GOOD_RATE, descent.WILD_RATE
    small, good, wild = (valley.walk(descent.START, "gd", rate) for rate in rates)
    assert set(rates) <= set(descent.RATES)
    assert valley.arrival(small) is None and (np.diff(valley.heights(small)) < 0).all()
    assert valley.arrival(good) and valley.arrival(wild) is None
    leaps = np.diff(wild[-10:], axis=0)
    assert ((leaps[1:] * leaps[:-1]).sum(axis=1) < -1).all()


def test_the_derivation_ends_at_the_real_gradient_in_both_notations():
    (W, b), X, y = gradients.half_trained(), mnist().features("pixels")[:7], mnist().labels[:7]
    Y = np.eye(10)[y]
    one_by_one = sum(np.outer(softmax(W @ x + b) - t, x) for x, t in zip(X, Y, strict=True))
    assert np.allclose(one_by_one / 7 + 0.1 * W, cost_and_gradient(W, b, X, y, 0.1)[1])
    theta, columns = W.T, X.T
    tutorial = -columns @ (Y.T - softmax((theta.T @ columns).T).T).T
    assert np.allclose(tutorial, 7 * cost_and_gradient(W, 0 * b, X, y, 0)[1].T)


def test_the_check_catches_the_planted_bug_at_every_nudge():
    right, wrong = (gradients.gradient_check(1e-5, buggy) for buggy in (False, True))
    assert right.error < gradients.PASS_BELOW and np.isclose(wrong.error, (20 - 8) / (20 + 8))
    assert np.allclose(wrong.analytic, 20 / 8 * right.analytic)  # It still points the right way.
    assert min(gradients.gradient_check(h, True).error for h in gradients.CHECK_STEPS) > 0.4
    assert min(gradients.gradient_check(h, False).error for h in (1e-12, 1)) > gradients.PASS_BELOW


def test_parameterizations_agree_only_without_decay():
    assert redundancy.disagreement(0) < 1e-6 and redundancy.disagreement(1) > 0.05
    assert np.allclose(redundancy.optimum(1, "full").W.sum(axis=0), 0)


def test_leakage_matches_scikit_learns_nearest_neighbour():
    leaks, data = leakage.simulate_leakage(lambda _: None), mnist()
    scored = np.random.default_rng(0).permutation(70_000)[42_000:43_000]
    X = np.vstack([data.inputs, data.test_inputs])[scored].reshape(1000, -1) / 255
    memory = data.features("pixels")[:5000], data.labels[:5000]
    answers = KNeighborsClassifier(1).fit(*memory).predict(X)
    expected = np.mean(answers == np.append(data.labels, data.test_labels)[scored])
    assert abs(leaks[0].reported - expected) <= 0.001
    assert [leakage.recall(x, *memory) for x in X[:8]] == list(answers[:8])
    assert leaks[-1].reported > max(0.99, leaks[-1].honest + 0.01)


def test_the_class_plans_race():
    settings = Settings(lam=0.01, training_size=5000, validation_size=0)
    gd, *others, newton = (
        train(mnist(), replace(settings, solver=solver)) for solver in ("gd", "cg", "lbfgs", "auto")
    )
    assert newton.outcome == "converged" and newton.last.iteration < 25
    assert all(abs(run.last.loss - newton.last.loss) < 1e-3 for run in others)
    assert gd.last.iteration == 100 and 0.005 < gd.last.loss - newton.last.loss < 0.05
