import io

import numpy as np
import pytest

from benchmarks.photo_like import PAPERS, photograph
from softmax_core import load_model
from softmax_core.digits.ink import penned
from softmax_core.digits.strokes import Normalisation, strokes_to_image
from softmax_core.models import numbers
from softmax_core.models.numbers import digits_in_strokes
from softmax_core.shipping.rows import in_a_row, in_writing_order
from tests.drawings import DRAWINGS, HEART, LETTER_A, SCRIBBLE, SPLIT_DRAWINGS

model = load_model("handwriting")


def row(number, step=170):
    return [np.add(s, (step * i, 0)) for i, d in enumerate(number) for s in DRAWINGS[int(d)]]


def test_uneven_numbers_with_late_crossbars():
    rng, right = np.random.default_rng(0), []
    for length in [2, 3, 4, 5, 6] * 20:
        digits = rng.integers(10, size=length)
        placed = in_a_row([[np.array(s, float) for s in DRAWINGS[d]] for d in digits], rng)
        read = model.read_number(in_writing_order(placed, 0.5, rng))
        right.append(read == "".join(map(str, digits)))
    assert np.mean(right) >= 0.95


@pytest.mark.parametrize("name", ["handwriting", "pixels"])
def test_any_order_and_scale(name):
    strokes = [stroke / 1000 - 3 for stroke in row("240")[::-1]]
    assert load_model(name).read_number(strokes) == "240"


@pytest.mark.parametrize(("digit", "strokes"), [*DRAWINGS.items(), *SPLIT_DRAWINGS])
def test_single_digits_stay_single(digit, strokes):
    assert model.read_number(strokes) == str(digit)


@pytest.mark.parametrize("strokes", [HEART, LETTER_A, SCRIBBLE * 3, SCRIBBLE * 50, [[(1, 1)]] * 3])
def test_other_drawings_stay_whole(strokes):
    assert len(digits_in_strokes(strokes, model.shares)) == 1


def test_close_ones_are_two_and_a_dot_is_none():
    assert model.read_number([*row("11", 45), [(400, 230)]]) == "11"


def test_no_ink_bad_strokes_and_too_many_digits():
    assert model.read_number([]) is None and model.read_number([[]]) is None
    with pytest.raises(ValueError, match="list of strokes"):
        model.read_number([[(1, np.nan)]])
    with pytest.raises(ValueError, match="at most 6"):
        model.read_number(row("1234567"))


def test_each_digit_reads_as_it_would_alone():
    digits = digits_in_strokes(row("42"), model.shares)
    alone = [model.read_strokes(DRAWINGS[digit]) for digit in (4, 2)]
    np.testing.assert_allclose(np.log(model.predict_proba(digits)), np.log(alone), atol=1e-2)


def test_no_path_hides_what_the_switches_do_to_the_image():
    how = Normalisation(pen=0.05)
    digits = digits_in_strokes(row("42"), model.shares, how)
    assert len(digits) == 2 and not digits.paths.any()
    np.testing.assert_array_equal(digits.images[0], strokes_to_image(DRAWINGS[4], how))


def test_a_pen_move_redraws_only_the_digit_under_it(monkeypatch):
    *finished, last = row("457802")
    digits_in_strokes([*finished, last[:-1]], model.shares)
    drawn = []
    monkeypatch.setattr(numbers, "penned", lambda *given: drawn.append(1) or penned(*given))
    assert len(digits_in_strokes([*finished, last + 0.01], model.shares)) == 6
    assert len(drawn) == 1


@pytest.mark.parametrize("paper", PAPERS)
def test_a_photo_of_several_digits_is_a_number_and_no_digit(paper):
    photo = photograph(row("5048", 190), np.random.default_rng(0), paper, share=0.9).getvalue()
    assert model.read_number(io.BytesIO(photo)) == "5048"
    with pytest.raises(ValueError, match="holds 4 digits"):
        model.read_image(io.BytesIO(photo))


def test_digits_that_touch_in_a_photo_are_cut_apart():
    assert model.read_number(photograph(row("20", 120), np.random.default_rng(0))) == "20"


@pytest.mark.parametrize("number", ["20", "96", "508"])
def test_touching_digits_that_lean_are_cut_along_their_slant(number):
    leaning = [stroke @ [[1, 0], [-0.4, 1]] for stroke in row(number, 120)]
    assert model.read_number(photograph(leaning, np.random.default_rng(0))) == number
