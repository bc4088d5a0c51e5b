import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from softmax_core.data.mnist import mnist
from softmax_core.lessons import gradients, leakage, plane
from softmax_core.lessons.overflow import naive_softmax
from softmax_core.maths.softmax import softmax


def test_the_naive_formula_overflows():
    assert np.isnan(naive_softmax(np.array([1000.0, 1000, 10_000]))[1]).all()


def test_the_check_catches_the_planted_bug():
    assert gradients.gradient_check(1e-5, False).error < gradients.PASS_BELOW
    assert np.isclose(gradients.gradient_check(1e-5, True).error, (784 - 20) / (784 + 20))


def test_the_learning_rates_deserve_their_names():
    small, right, large = gradients.losses_by_rate().values()
    assert right[-1] < small[-1] / 2 and large[-1] > large[0]


def test_parameterizations_agree_only_without_decay():
    def gap(lam):
        full, pinned = (
            softmax(plane.optimum("Overlapping", lam, kind).scores)
            for kind in ("full", "reference")
        )
        return np.abs(full - pinned).max()

    assert gap(0) < 1e-6 and gap(1) > 0.05


def test_leakage_matches_scikit_learns_nearest_neighbour():
    leaks, data = leakage.simulate_leakage(lambda _: None), mnist()
    scored = np.random.default_rng(0).permutation(70_000)[42_000:43_000]
    X = np.vstack([data.inputs, data.test_inputs])[scored].reshape(1000, -1) / 255
    peer = KNeighborsClassifier(1).fit(data.features("pixels")[:5000], data.labels[:5000])
    expected = peer.score(X, np.append(data.labels, data.test_labels)[scored])
    assert abs(leaks[0].reported - expected) <= 0.001
    assert leaks[-1].reported > leaks[-1].honest + 0.01
