import pytest

from pages.live.channel import FAILED, Scene
from pages.widgets.form import Form
from tests.pages.tab import Tab


def doubling(visitor):
    def paint(values):
        return {"fixed": "x", "twice": str(2 * Form(values).slider("n", "n", range(10), 1))}

    actions = {"refuse": lambda _: float("one"), "break": lambda _: 1 / 0}
    return Scene(paint, actions)


def test_a_held_control_answers_but_only_letting_go_counts():
    tab = Tab(doubling, "lessons")
    assert tab.hold("n", "4")["twice"] == "8"
    assert (tab.html("twice"), tab.visitor.address()) == ("2", "")
    tab.do("n", "3")
    assert (tab.html("twice"), tab.visitor.address()) == ("6", "n=3")


@pytest.mark.parametrize(("text", "twice"), [("99", "18"), ("x", "2"), ("", "2"), ("3.2", "6")])
def test_a_choice_in_a_link_is_brought_within_its_control(text, twice):
    assert Tab(doubling, "lessons", f"n={text}").html("twice") == twice


def test_an_event_that_is_sent_again_is_acted_on_once():
    seen = []
    tab = Tab(lambda visitor: Scene(lambda values: {}, {"undo": seen.append}))
    events = [{"number": n, "scene": "scene", "name": "undo", "value": n} for n in (1, 2, 3)]
    for sent in (events[:2], events):
        tab.channel.receive({"events": sent, "held": None, "seen": {}})
    assert seen == [1, 2, 3]


def test_only_changed_slots_are_sent_to_a_browser_that_has_the_last_frame():
    channel = Tab(doubling).channel
    number = channel.frame({"scene": -1})["number"]
    message = {"events": [], "held": {"name": "n", "value": 5}, "seen": {"scene": number}}
    assert channel.receive(message)["scenes"]["scene"]["slots"] == {"fixed": None, "twice": "10"}
    # That reply was lost, so the browser still names the one before.
    assert channel.receive(message)["scenes"]["scene"]["slots"] == {"fixed": "x", "twice": "10"}


def test_bad_input_gets_its_sentence_and_other_errors_are_logged(caplog):
    tab = Tab(doubling)
    tab.do("refuse")
    assert "'one'" in tab.visitor.notices[-1] and not caplog.text
    tab.do("break")
    assert tab.visitor.notices[-1] == FAILED and "ZeroDivisionError" in caplog.text
    assert FAILED in Tab(lambda visitor: Scene(lambda values: {}["x"])).text()


def test_a_link_asks_for_one_rerun_however_many_frames_follow():
    channel, link = (
        Tab(doubling).channel,
        {"number": 1, "scene": None, "name": "link", "value": "draw"},
    )
    frames = [channel.receive({"events": sent, "held": None, "seen": {}}) for sent in ([link], [])]
    assert [frame["rerun"] for frame in frames] == [True, False]
