"""The walk-through, read as its visitor reads it: from the text on screen."""

import math
import re
from html import unescape

import numpy as np
import pytest

from pages.state.drawing import Drawing
from pages.state.visitor import Visitor
from pages.views.start.moment import FIRST_SHOWN, STAGES
from pages.views.start.walkthrough import actions, open_on_a_digit, paint

SEVEN = [[70, 60], [210, 60], [130, 230]]
NEW_WORDS = {
    "weights": "weight|class",
    "scores": "score|intercept",
    "exp": r"\bexp\b",
    "probabilities": r"probabilit|softmax|\bsum\b",
    "loss": r"loss|\bln\b",
    "step": "downhill|train|step",
}


@pytest.fixture
def visitor():
    visitor = Visitor(lambda: True)
    open_on_a_digit(visitor)
    return visitor


def text(html):
    return unescape(re.sub("<[^>]*>", " ", html))


def numbers(html):
    bare = text(re.sub("<small>.*?</small>", "", html)).replace(",", "").replace("−", "-")
    return [float(n.replace(" ", "")) for n in re.findall(r"(?:- *)?\d+(?:\.\d+)?", bare)]


def cells(slots, light=""):
    found = re.findall(
        r'class="(cell[^>]*?)value="(.*?)".*?>(.*?)</button>', "".join(slots.values())
    )
    return {spot: content for classes, spot, content in found if light in classes}


@pytest.mark.parametrize("stage", STAGES)
def test_no_word_comes_before_its_stage(visitor, stage):
    for kind in FIRST_SHOWN:
        slots = paint(visitor, {"stage": stage, "digit": "3", "_at": f"{kind} 0"})
        shown = text("".join(slots.values())).lower()
        assert "next" not in shown
        for later in STAGES[STAGES.index(stage) + 1 :]:
            assert not re.search(NEW_WORDS[later], shown)


@pytest.mark.parametrize("seed", range(6))
def test_the_arithmetic_holds_as_it_is_shown(visitor, seed):
    points = np.random.default_rng(seed).integers(280, size=(3 * seed, 2))
    visitor.drawing, k = Drawing().with_stroke(points.tolist()), seed  # The first is blank.

    def arithmetic(spot):
        slots = paint(visitor, {"stage": "step", "digit": str(k), "_at": spot})
        written = numbers(slots["origin"].rpartition("<p")[2].partition(">")[2])
        in_diagram = cells(slots, "pointed")[spot]
        assert "&lt;" in in_diagram or numbers(in_diagram) in ([], written[-1:])
        return written

    *parts, score = arithmetic(f"score {k}")
    assert sum(parts) == pytest.approx(score)
    power, *_, exp = arithmetic(f"exp {k}")
    assert power == score and exp == pytest.approx(math.exp(score), rel=0.005)
    *terms, total = arithmetic("sum 0")
    assert terms[k] == exp and total == pytest.approx(sum(terms), abs=0.00501)
    p = float(f"{exp / total:.3g}")
    assert arithmetic(f"probability {k}") == pytest.approx([exp, total, p, 100 * p])
    assert arithmetic("loss 0") == [p, round(-math.log(p), 2)]
    size, wanted, minus_p, change = arithmetic(f"change {k}")
    assert minus_p == -p and change == pytest.approx(size * (wanted - p), rel=0.005)


@pytest.mark.parametrize(
    ("spot", "sources"),
    [
        ("score 4", {"weights 4"}),
        ("probability 2", {"exp 2", "sum 0"}),
        ("sum 0", {f"exp {k}" for k in range(10)}),
        ("loss 0", {"probability 8"}),
    ],
)
def test_pointing_lights_the_sources(visitor, spot, sources):
    slots = paint(visitor, {"stage": "step", "digit": "8", "_at": spot})
    assert cells(slots, "source").keys() == sources


def test_the_pen_changes_every_number_in_a_small_frame(visitor):
    values = {"stage": "step", "digit": "3"}
    before, after = paint(visitor, values), paint(visitor, values | {"_stroke": SEVEN})
    same = {spot for spot, content in cells(after).items() if content == cells(before)[spot]}
    assert same == {f"weights {k}" for k in range(10)}
    assert sum(len(html) for slot, html in after.items() if html != before[slot]) < 50_000


def test_the_loss_waits_for_the_true_digit_of_this_picture(visitor):
    visitor.choices.update(stage="step", digit="3")
    assert "new_loss 0" in cells(paint(visitor, visitor.choices))
    actions(visitor)["example"]("")
    waiting = cells(paint(visitor, visitor.choices))
    assert "?" in waiting["loss 0"] and "new_loss 0" not in waiting


def test_a_garbled_link_opens_the_first_stage(visitor):
    assert paint(visitor, {"stage": "x", "digit": "12", "_at": "pixel 784"}) == paint(visitor, {})
