import re

import numpy as np
import pytest

from pages.views.compare.scene import compare_scene
from pages.views.train.scene import train_scene
from tests.pages.tab import Tab, words
from tests.waiting import wait_until


def test_stopping_a_shared_sweep_is_calm_and_claims_nothing():
    mine, theirs = (Tab(compare_scene, "compare", "seed=5&iterations=1") for _ in range(2))
    theirs.text()
    mine.wait_for(r"[1-9] of 15 values")
    text = words("".join(mine.do("sweep", "Stop").values()))
    assert "Stopped after" in text and "best λ" not in text and not mine.visitor.notices
    assert "Stopped" not in theirs.text()
    assert "Stopped" not in mine.do("sweep", "Sweep λ")["views"]


def test_the_sweep_shows_every_class_under_the_pointer_and_opens_it():
    tab = Tab(compare_scene, "compare")
    held = tab.hold("at", "0.05")["sweep-weights"]
    assert held.count("<img") == 10 and "Train with λ = 0.05" in held and "best λ" in tab.text()
    tab.do("open", "0.05")
    assert (tab.visitor.settings.lam, tab.visitor.next_link) == (0.05, "train")


def test_train_and_compare_share_one_path():
    tab = Tab(train_scene, address="data=iris")
    tab.hold("lam", "0.1")
    (task,) = tab.visitor.tasks.values()
    tab.channel.scenes["scene"] = compare_scene(tab.visitor)
    tab.wait_for("best λ")
    assert list(tab.visitor.tasks.values()) == [task]


def test_one_click_sets_the_parameterizations_side_by_side():
    tab = Tab(compare_scene, "compare", "lam=0.01&training_size=1000&solver=auto&compare=Your+runs")
    tab.do("race", "parameterization")
    wait_until(lambda: tab.text("runs").count("converged") == 2)
    full, pinned = (entry.watch.look().run.model.W for entry in tab.visitor.runs.entries[1:])

    def norms():
        html = tab.html("weight-rows")
        assert html.count("<img") == 30
        return [float(norm) for norm in re.findall(r"<td>([\d.]+)</td>", html)]

    expected = [np.linalg.norm(W) for W in (full, pinned, pinned - full)]
    assert norms() == pytest.approx(expected, rel=0.01)
    tab.do("centre", "true")
    assert norms()[2] == pytest.approx(
        np.linalg.norm(pinned - pinned.mean(axis=0) - full), rel=0.01
    )
