import io
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw

from pages.views.draw import scene
from pages.views.draw.scene import SHARING, draw_scene, read_photo
from pages.views.draw.why import why_scene
from softmax_core import Settings, load_mnist, load_model
from softmax_core.pictures.bars import in_whole_percents
from tests.drawings import DRAWINGS, HEART, SCRIBBLE
from tests.pages.tab import Tab, words
from tests.waiting import wait_until


def number(text):
    """Narrow digits in a row."""
    return [
        (np.array(stroke) * (0.6, 1) + (130 * place, 0)).tolist()
        for place, digit in enumerate(text)
        for stroke in DRAWINGS[int(digit)]
    ]


def written(strokes, address=""):
    tab = Tab(draw_scene, "draw", address)
    for stroke in strokes:
        tab.do("_stroke", stroke)
    return tab


def answer(tab):
    return re.match(r"\d+|Not sure|Draw a digit", tab.text("prediction"))[0]


def percents(html):
    """Each digit's bars, as labelled."""
    rows = html.split('class="digit-row"')[1:]
    return [[int(p or 0) for p in re.findall(r"<small>(\d*)%?<", row)] for row in rows]


def why(tab, **held):
    return words(why_scene(tab.visitor).paint(tab.visitor.choices | held)["why"])


@pytest.mark.parametrize("text", ["7", "42", "305968"])
def test_a_number_is_read_with_an_image_and_bars_for_each_digit(text):
    tab = written(number(text))
    html = tab.html("prediction")
    assert answer(tab) == text and html.count("<img") == len(text)
    assert "".join(str(np.argmax(bars)) for bars in percents(html)) == text


def test_the_stroke_under_the_pen_is_answered_and_counted():
    tab = written(number("4"))
    html = tab.hold("_stroke", (stroke := number("42")[-1]))["prediction"]
    assert words(html).startswith("42 ")
    assert f'data-points="{5 + len(stroke)}"' in html and answer(tab) == "4"


@pytest.mark.parametrize("strokes", [HEART, SCRIBBLE])
def test_what_is_no_digit_has_its_own_bar_and_the_bars_add_up(strokes):
    tab = written(strokes)
    (bars,) = percents(tab.html("prediction"))
    assert answer(tab) == "Not sure" and len(bars) == 11 and sum(bars) == 100
    assert max(bars[:10]) <= 50 and tab.text().count(SHARING) == 1


def test_whole_percents_add_up_and_stay_within_one_of_the_truth():
    for shares in np.random.default_rng(0).dirichlet(np.full(11, 0.3), 200).astype("f"):
        rounded = in_whole_percents(shares)
        assert rounded.sum() == pytest.approx(1) and np.abs(rounded - shares).max() < 0.01


def test_too_many_digits_get_a_calm_answer():
    tab = written(number("2323232"))
    assert answer(tab) == "Not sure" and "at most 6" in tab.text("prediction")
    tab.do("correct", "0 7")
    assert not tab.visitor.notices and "has these weights" in why(tab)


@pytest.mark.parametrize(("tap", "then"), [("1 7", "47"), ("0 9", "92"), ("1 10", "Not sure")])
def test_a_tap_corrects_for_one_visitor_survives_a_reload_and_can_be_taken_back(tap, then):
    tab = written(number("42"))
    tab.do("correct", tap)
    tab.do("correct", tap)  # A double tap is one correction.
    assert answer(tab) == then and answer(written(number("42"))) == "42"
    assert re.search(r"gain x p − y = −[01]\.\d\d .* lose x p − y = \+", tab.text("learned"))
    again = tab.reloaded()
    assert again.html() == tab.html()
    again.do("take-back")
    assert answer(again) == "42" and again.visitor.slate.model is load_model("handwriting")


def test_draw_and_the_square_pads_keep_their_own_drawings():
    tab = written(number("42"))
    assert tab.visitor.drawing.image() is None
    tab.do("clear")
    tab.visitor.drawing = tab.visitor.drawing.with_stroke(DRAWINGS[1][0])
    assert answer(tab) == "Draw a digit"


def test_the_switches_break_the_reading_only_while_they_are_in_view():
    tab = written([(np.array(DRAWINGS[3][0]) / 4 + 8).tolist()])
    assert answer(tab) == "3" and "Pixel model" not in tab.text()
    for name, value in (("more", "true"), ("crop", "false"), ("centre", "false")):
        tab.do(name, value)
    assert answer(tab) != "3" and "Pixel model" in tab.text("second-prediction")
    tab.do("more", "false")
    assert answer(tab) == "3"


def test_why_opens_on_pixels_and_says_when_they_disagree():
    tab = written(DRAWINGS[0])
    assert "each pixel times" in why(tab) and "It agrees" in why(tab)
    assert "hatching" not in why(tab) and "What is the hatching?" in why(tab, model="edges")
    tab.do("correct", "0 6")
    assert "but the main answer is 6" in why(tab) and "score 0 − " in why(tab)
    assert "score 6 − " in why(tab, model="edges")


def test_the_second_model_and_its_explanation_follow_the_run_shown():
    tab = written(DRAWINGS[3], "more=true")
    tab.visitor.train(Settings(iterations=5, training_size=200))
    assert why_scene(tab.visitor).pace() and draw_scene(tab.visitor).pace()
    wait_until(lambda: tab.visitor.watch.look().state == "finished")
    last = why(tab)
    tab.visitor.watch.scrub(1)
    assert "iteration 5" in last and "iteration 1" in why(tab)
    assert "Run 1, iteration 1" in tab.text("second-prediction")
    assert last.split("Red")[1] != why(tab).split("Red")[1]


def test_a_stand_forgets_when_left_alone_and_no_other_page_does(monkeypatch):
    tabs = stand, desk = written(DRAWINGS[1], "stand=true"), written(DRAWINGS[1])
    for tab in tabs:
        tab.do("correct", "0 7")
    assert answer(stand) == "7" and draw_scene(stand.visitor).pace() and not stand.visitor.notices
    later = stand.reloaded()
    monkeypatch.setattr(scene, "LEFT_ALONE_SECONDS", -1)
    assert words(stand.hold("_stroke", [[140, 60]])["prediction"]).startswith("7")
    for tab in (stand, later):
        assert answer(tab) == "Draw a digit" and not tab.visitor.slate.corrections
    assert answer(desk) == "7" and draw_scene(stand.visitor).pace() is None


def test_a_photo_of_a_number_is_read_and_a_refused_one_takes_it_down():
    paper, photo = Image.new("L", (560, 400), 235), io.BytesIO()
    for stroke in number("357"):
        ImageDraw.Draw(paper).line((np.array(stroke) + 60).ravel().tolist(), 30, 9, "curve")
    paper.save(photo, "PNG")
    tab = written([])
    read_photo(tab.visitor, io.BytesIO(photo.getvalue()))
    assert answer(tab) == answer(tab.reloaded()) == "357"
    read_photo(tab.visitor, io.BytesIO(photo.getvalue()[:200]))
    assert answer(tab) == "Draw a digit" and len(tab.visitor.notices) == 1


def test_a_test_digit_comes_with_its_label():
    tab = written([])
    tab.do("example")
    index, label = re.search(r"Test digit ([\d,]+), labelled (\d)", tab.text()).groups()
    test, index = load_mnist()[1], int(index.replace(",", ""))
    assert test.labels[index] == int(label)
    assert (tab.visitor.slate.drawing.picture == test.images[index]).all()
