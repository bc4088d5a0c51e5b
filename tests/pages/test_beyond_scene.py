from pages.views.beyond.scene import beyond_scene
from tests.drawings import DRAWINGS
from tests.pages.tab import Tab


def test_the_answer_follows_the_network_shown():
    tab = Tab(beyond_scene, "beyond", "beyond=A+hidden+layer&width=16")
    tab.do("_stroke", DRAWINGS[0][0])
    tab.wait_for("Finished")
    last = tab.text("network-answer")
    assert last.startswith("0") and "iteration 12" in last
    tab.do("_timeline", "0")
    assert tab.text("network-answer").startswith("Not sure Your network · iteration 0")
