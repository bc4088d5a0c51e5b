import numpy as np
import pytest

from softmax_core import load_model
from softmax_core.digits.ink import penned, stacked
from softmax_core.digits.paths import path_features
from tests.drawings import DRAWINGS


def features(strokes):
    """As shares of the line: (gentle or tight, direction, row, column)."""
    return path_features([np.array(s, float) for s in strokes]).reshape(2, 8, 6, 6) ** 2 / 100


@pytest.mark.parametrize("digit", DRAWINGS)
def test_order_direction_speed_size_and_place_make_no_difference(digit):
    strokes = [np.array(stroke, float) for stroke in DRAWINGS[digit]]
    backwards = [stroke[::-1] for stroke in strokes[::-1]]
    with_pauses = [stroke.repeat(1 + np.arange(len(stroke)) % 3, axis=0) for stroke in strokes]
    for same in (backwards, with_pauses, [stroke / 64 - 500 for stroke in strokes]):
        np.testing.assert_allclose(features(same), features(strokes), atol=1e-5)


def test_a_straight_line_counts_for_both_of_its_sides():
    by_direction = features([[(0, 0), (0, 9)]]).sum(axis=(2, 3))
    np.testing.assert_allclose(by_direction, [[0.5, 0, 0, 0, 0.5, 0, 0, 0], [0] * 8], atol=1e-6)


def test_a_ring_bends_towards_its_middle():
    angle = np.linspace(0, 2 * np.pi, 200)
    ring = features([np.column_stack([np.cos(angle), np.sin(angle)])])[0]
    top, left = ring[:, 0, 2:4].sum(axis=1), ring[:, 2:4, 0].sum(axis=1)
    assert (top.argmax(), left.argmax()) == (2, 0)  # down, and right


def test_a_corner_is_tight_and_lies_where_it_was_drawn():
    tight = features([[(0, 0), (10, 20), (20, 0)]])[1]
    direction, row, column = np.unravel_index(tight.argmax(), tight.shape)
    assert (direction, row) == (6, 5) and column in (2, 3)


def test_dots_have_no_path_and_an_endless_scribble_has_one():
    assert not features([[(3, 3)], [(8, 1), (8, 1)]]).any()
    scribble = np.random.default_rng(0).random((100_000, 2))
    assert features([scribble, [(0, 0), (1, 1), (0, 0)]]).sum() == pytest.approx(1)


def _finely(stroke):
    stroke = np.array(stroke, float)
    travel = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
    return np.column_stack([np.interp(np.arange(0, travel[-1], 3), travel, c) for c in stroke.T])


HANDS = {
    "jittery": lambda s, rng: [s + rng.normal(0, 3, s.shape)],
    "tiny, in whole pixels": lambda s, rng: [np.rint(s / 8)],
    "narrow": lambda s, rng: [s * (0.55, 1)],
    "back and forth": lambda s, rng: [np.vstack([s, s[::-1] + 3, s - 2])],
    "in pieces": lambda s, rng: np.array_split(s, 1 + len(s) // 40),
}


@pytest.mark.parametrize("hand", HANDS.values(), ids=HANDS)
def test_the_path_does_not_take_an_unsteady_hand_for_a_scribble(hand):
    rng = np.random.default_rng(0)
    drawings = [[part for s in DRAWINGS[k] for part in hand(_finely(s), rng)] for k in range(10)]
    assert load_model("handwriting").shares(stacked(map(penned, drawings))).diagonal().min() > 0.5
