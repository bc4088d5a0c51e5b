import numpy as np
import pytest

from softmax_core import load_mnist, load_model
from softmax_core.digits.ink import penned
from softmax_core.shipping.forms import written
from tests.drawings import HEART, LETTER_A, TAUGHT_DRAWINGS

model = load_model("handwriting")


@pytest.mark.parametrize(("digit", "strokes"), TAUGHT_DRAWINGS)
def test_digits_as_other_schools_teach_them(digit, strokes):
    ink = penned(strokes)
    assert model.shares(ink)[0, digit] > 0.5 and model.shares(ink.images)[0, digit] > 0.5


@pytest.mark.parametrize("strokes", [HEART, LETTER_A])
def test_a_heart_and_a_letter_are_not_digits(strokes):
    ink = penned(strokes)
    assert model.shares(ink)[0, 10] > 0.5 and model.shares(ink.images)[0, 10] > 0.5


def test_not_sure_follows_from_the_eleven_shares():
    test = load_mnist()[1]
    shares, (probabilities, sure) = model.shares(test.images), model.judge(test.images)
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(shares[:, :10], probabilities * (1 - shares[:, 10:]), atol=1e-5)
    np.testing.assert_array_equal(sure, shares[:, :10].max(axis=1) > 0.5)
    assert sure.mean() > 0.995
    assert not load_model("pixels").shares(test.images[:9])[:, 10].any()


def test_a_form_turns_at_a_comma_and_lifts_at_a_slash():
    corner, bar = written("00 90, 99 / 05 95", 2, np.random.default_rng(0))
    np.testing.assert_allclose(
        corner[[0, len(corner) // 2, -1]], [(0, 0), (18, 0), (18, 9)], atol=2
    )
    np.testing.assert_allclose(bar[[0, -1]], [(0, 5), (18, 5)], atol=2)
