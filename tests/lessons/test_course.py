"""The Lessons page, without a browser."""

import inspect
import re
from html import unescape
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import numpy as np
import pytest

from pages.state.links import from_query
from pages.views.lessons import course, derivation, descent, playground
from pages.views.lessons.formulas import formula
from softmax_core.maths.softmax import cost_and_gradient
from tests.pages.tab import Tab, words
from tests.waiting import wait_until

DAMAGE = ["", "nan", "-inf", "1e999", "<b>x", "-1", "²", "1_2", "9_9_9", "1e308_1e308", "9" * 5000]


def lesson(name, address=""):
    return Tab(course.lesson_scene, "lessons", f"lesson={name}&{address}")


def at(x1, x2, grip=None, moved=True):
    return {"grip": grip, "x": 0.5 + x1 / 8, "y": 0.5 - x2 / 8, "moved": moved}


def board(tab):
    return playground.kept_board(tab.visitor.choices)


def loss(slots):
    return float(re.search(r"Loss J (\S+)", words(slots["lab-boundaries"]))[1])


@pytest.mark.parametrize("name", course.LESSONS)
def test_a_lesson_hides_its_answer_and_survives_any_link(name):
    tab = lesson(name)
    wait_until(lambda: "…" not in tab.text() and not course.LESSONS[name].pace(tab.visitor))
    html = tab.html()
    assert html.count('class="slide"') == 1 and "$" not in html and "Next" not in html
    assert not re.search("cached_property|Callable|callback|self", tab.text(f"code-{name}"))
    assert '"polite"></p>' in html
    assert re.search(r'"polite">[^<]*\d', tab.do("_reveal", name)["words"])
    assert "reveal" not in tab.visitor.address()
    names = {*re.findall(r'name="([a-z]+)"', html), "dots", "weights", "step", "from"}
    for value in DAMAGE:
        tab.visitor.choices.update(dict.fromkeys(names, value))
        assert "Before you look" in tab.text() and not re.search('<b>x|[-" ]nan[% ]', tab.html())


def test_the_course_leads_through_every_lesson_and_out_to_the_app():
    assert list(course.TEXTS) == ["start", *course.LESSONS] and course.current({}) == "start"
    for name, following in zip(course.TEXTS, course.LESSONS, strict=False):
        assert f'value="{following}"' in course.menu({"lesson": name})["onward"]
    for text in course.TEXTS.values():
        page, _, query = text["try"][1].partition("?")
        assert page in ("train", "draw") and page.title() in text["try"][0]
        assert from_query(dict(parse_qsl(query)))[1] == []


def test_the_textbook_page_is_shown_as_its_very_source():
    shown = unescape(re.sub("<[^>]*>", "", lesson("derivation").html("code-derivation")))
    assert inspect.getsource(cost_and_gradient) in shown


def test_formulas():
    tree = ElementTree.fromstring(formula(r"\frac{\exp(z_k^2)}{1\{y\}}"))
    assert [part.text for part in tree.find(".//msubsup")] == ["z", "k", "2"]
    assert ["".join(part.itertext()) for part in tree.find(".//mfrac")] == ["exp(zk2)", "1{y}"]
    for number in range(1, len(derivation.STEPS) + 1):
        html = lesson("derivation", f"line={number}").html("lab-derivation")
        assert "UFLDL" in html and not re.search(r"[$\\]", html)


def test_equal_scores_name_no_winner():
    assert "A tie" in lesson("scores", "a=1&b=1").text()
    assert "A tie" not in lesson("scores", "a=1&b=1&c=1.1").text()


def test_points_are_added_moved_and_removed():
    tab = lesson("boundaries", "tool=B")
    assert "of 61" in tab.hold("_plane", at(1, 2))["lab-boundaries"] and len(board(tab).y) == 60
    tab.do("_plane", at(1, 2))
    assert [*board(tab).points[60], board(tab).y[60]] == [1, 2, 1]
    tab.do("_plane", at(1.1, 2, "point 60", moved=False))
    assert list(board(tab).points[60]) == [1, 2]
    tab.do("_plane", at(-3, 0.5, "point 60"))
    assert list(board(tab).points[60]) == [-3, 0.5]
    tab.do("_plane", at(4, 0, "point 60"))
    tab.do("tool", "erase")
    tab.do("_plane", at(0, 0, "point 0", moved=False))
    tab.do("_plane", at(0, 0))
    assert len(board(tab).y) == 59
    for name in ("_clear", "_step", "_shuffle"):
        assert "0 of 0" in tab.do(name)["lab-boundaries"] and not tab.visitor.notices


def test_a_full_plane_fits_in_its_link_and_says_so():
    tab = lesson("boundaries", "dots=" + "_".join(["-3.33_-3.33_2"] * (playground.MOST_POINTS - 1)))
    tab.do("_plane", at(-1.11, -1.11))
    tab.do("_plane", at(1, 1))
    assert len(board(tab.reloaded()).y) == playground.MOST_POINTS
    assert "Erase one" in tab.visitor.notices[0]


def test_weights_follow_the_hand_and_the_link_keeps_them():
    tab = lesson("boundaries")
    before, aim = loss(tab.do("tool", "A")), at(2, 1, "arrow 0")
    assert loss(tab.hold("_plane", aim)) == loss(tab.do("_plane", aim)) < before
    tab.do("_plane", at(1, -1, "line 0"))
    tab.do("_w21", "-2.5")
    assert list(board(tab).params[0]) == [2, 1, -1] and board(tab).params[2, 1] == -2.5
    tab.do("distance", "true")
    assert list(board(tab).params[0]) == [2, 1, 0, -1]
    assert tab.reloaded().html() == tab.html()
    course.open_lesson(tab.visitor, "gradient")
    assert tab.visitor.address() == "lesson=gradient"


def test_gradient_descent_takes_over_by_step_and_by_play():
    tab = lesson("boundaries", "decay=0.1&rate=0.5")
    start = board(tab)
    tab.do("_step")
    assert np.allclose(board(tab).params, start.params - 0.5 * start.cost(0.1)[1], atol=1e-5)
    tab.do("play", "true")
    held = board(tab).params
    tab.hold("_plane", at(1, 1, "arrow 0"))
    assert np.array_equal(board(tab).params, held)  # It waits for the hand.
    tab.wait_for("at rest")
    assert playground.pace(tab.visitor) is None
    tab.do("_plane", at(-3, -3))
    assert playground.pace(tab.visitor)


def test_the_rings_end_as_the_answer_says():
    tab = lesson("boundaries", "points=Rings&play=true")
    answer = words(tab.do("_reveal", "boundaries")["words"])
    tab.wait_for("at rest")
    assert f"training gets {board(tab).right().sum():.0f} of 60" in answer
    tab.do("distance", "true")
    tab.wait_for("Right 60 of 60")
    assert answer.endswith("it gets 60.")


def test_the_start_is_dropped_and_the_solvers_walk():
    tab = lesson("gradient")
    before, held = tab.html("lab-gradient"), tab.hold("_surface", at(3, 2))["lab-gradient"]
    assert before != held == tab.do("_surface", at(3, 2))["lab-gradient"]
    assert held.count('points="300 -200 ') == 3 and tab.reloaded().html("lab-gradient") == held
    assert tab.do("_play")["lab-gradient"].count("not yet") == 3 and descent.pace(tab.visitor)


def test_overfitting_quotes_its_own_picture():
    tab = lesson("overfitting", "decay=1e-6")
    free = tab.wait_for(r"training digits (\S+)% Right on validation digits (\S+)%").groups()
    answer = words(tab.do("_reveal", "overfitting")["words"])
    assert "gets {}% in training but {}% on".format(*free) in answer
    lam, *best = re.search(r"λ = (\S+), with .* gets (\S+)% and (\S+)%", answer).groups()
    tab.do("decay", lam)
    assert "digits {}% Right on validation digits {}%".format(*best) in tab.text()
    assert float(best[0]) < float(free[0]) and float(best[1]) > float(free[1]) + 1


@pytest.mark.parametrize("cure", ["none", "pin", "centre"])
def test_redundant_weights_change_no_probability(cure):
    assert "digits, is 0.000000." in lesson("redundancy", f"times=-1&cure={cure}").text()
