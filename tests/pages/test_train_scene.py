import re
from dataclasses import replace

import pytest

from pages.views.train.scene import train_scene
from softmax_core import Settings, built_in, train
from tests.pages.tab import Tab, words
from tests.waiting import wait_until

ENDLESS = "lam=0.001&solver=gd&iterations=10000&training_size=20000&validation_size=100"


def paused_at_65(seed):
    tab = Tab(train_scene, address=f"{ENDLESS}&seed={seed}")
    tab.do("playback", "Pause")
    for _ in range(65 - tab.visitor.watch.look().iteration):
        wait_until(lambda: not tab.visitor.watch.look().moving)
        tab.do("playback", "Step")
    tab.wait_for("Paused at iteration 65 of")
    return tab


@pytest.mark.parametrize("ending", [("playback", "Stop"), ("_preset", "Default")])
def test_scrubbing_back_before_a_stop_loses_nothing(ending):
    tab = paused_at_65(seed=1)
    watch = tab.visitor.watch
    tab.do("_timeline", "7")
    assert "Paused at iteration 7 of" in tab.text("run-status")
    tab.do(*ending)
    assert (watch.look().run.outcome, watch.look().iteration) == ("stopped", 65)


def test_stopping_a_second_viewing_keeps_the_finished_run():
    tab = Tab(train_scene, address="data=wine&lam=0.001&iterations=12")
    finished = tab.wait_for("Finished.*", "run-status")[0]
    assert "Replaying" in tab.do("train")["run-status"]
    tab.do("playback", "Stop")
    assert tab.text("run-status") == finished and len(tab.visitor.runs.entries) == 2


def test_back_moves_the_controls_and_leaves_a_paused_run_alone():
    tab = paused_at_65(seed=2)
    addresses = [tab.visitor.address()]
    for change in (("iterations", "50"), ("solver", "cg")):
        tab.do(*change)
        addresses.append(tab.visitor.address())
    for address in addresses[-2::-1]:
        tab.back_to(address)
        assert tab.visitor.address() == address
    tab.visitor.arrive("train", dict(pair.split("=") for pair in addresses[1].split("&")))
    assert len(tab.visitor.runs.entries) == 2
    tab.do("playback", "Resume")
    tab.wait_for(r"Training: iteration (6[6-9]|[7-9]\d|\d\d\d)")


def test_a_reload_restores_every_run_in_its_place():
    tab = paused_at_65(seed=3)
    tab.do("playback", "Stop")
    tab.do("data", "wine")
    tab.do("_preset", "Best fit")
    tab.wait_for("Finished: converged")
    tab.do("_timeline", "2")
    tab.do("iterations", "7")
    tab.visitor.drawing = tab.visitor.drawing.with_stroke([[1, 2], [3, 4]])

    again = tab.reloaded()
    assert again.visitor.settings == tab.visitor.settings and not again.visitor.notices
    assert again.visitor.drawing.strokes == (((1, 2), (3, 4)),)
    for old, new in zip(tab.visitor.runs.entries, again.visitor.runs.entries, strict=True):
        wait_until(lambda new=new: not new.watch.look().moving)
        before, after = old.watch.look(), new.watch.look()
        assert (old.name, before.state, before.iteration) == (
            new.name,
            after.state,
            after.iteration,
        )
        assert before.shown.last.loss == after.shown.last.loss


def test_a_reload_says_what_it_could_not_restore():
    memento = Tab(train_scene, address="data=iris").visitor.memento()
    memento["runs"]["runs"][1] |= {"data": "mine.csv"}
    memento["runs"]["runs"][1]["settings"]["data"] = "file-0123456789ab"
    (notice,) = Tab(train_scene, memento=memento).visitor.notices
    assert "could not be restored: Run 1, on mine.csv" in notice


def test_the_last_ten_runs_have_ten_colours():
    tab = Tab(train_scene, address="data=iris")
    wait_until(lambda: tab.visitor.watch.look().run)
    for iterations in range(1, 13):
        tab.do("iterations", str(iterations))
        tab.do("train")
        wait_until(lambda: tab.visitor.watch.look().run)
        entries = tab.visitor.runs.entries
        assert len({entry.colour for entry in entries}) == len(entries) == min(11, iterations + 2)


@pytest.mark.parametrize(
    ("address", "sentence"),
    [
        ("lambda=0.1", "“lambda” is not a setting. Did you mean “lam”?"),
        ("itertions=5", "Did you mean “iterations”?"),
        ("colour=red", "“colour” is not a setting."),
    ],
)
def test_an_unknown_name_in_a_link_gets_a_sentence(address, sentence):
    assert sentence in Tab(train_scene, address=address).visitor.notices[0]


@pytest.mark.parametrize(
    ("name", "text"), [("learning_rate", "5000"), ("seed", "-1"), ("training_size", "1.5")]
)
def test_a_bad_value_gets_a_sentence_that_outlasts_the_next_click(name, text):
    tab = Tab(train_scene)
    tab.do(name, text)
    tab.do("train")
    assert (
        tab.visitor.notices[0].startswith(f"{name} must be") and tab.visitor.settings == Settings()
    )


def test_the_timeline_counts_iterations():
    tab = Tab(train_scene, address="data=iris&lam=0&solver=gd&iterations=10000")
    tab.wait_for("Finished")
    timeline = re.search(
        r'max="(\d+)".*value="(\d+)"', tab.do("_timeline", "448")["playback"].split("<input")[1]
    )
    assert timeline.groups() == ("10000", "448")


@pytest.mark.parametrize(
    "address", ["training_size=100", "solver=gd&learning_rate=100&training_size=500"]
)
def test_every_curve_stays_within_its_chart(address):
    tab = Tab(train_scene, address=address)
    tab.wait_for("Finished")
    points = " ".join(re.findall(r'points="([^"]*)"', tab.html("run-chart")))
    assert all(0 <= float(number) <= 100 for number in re.split("[ ,]+", points.strip()))


def test_a_held_lambda_shows_its_optimum_without_a_test_accuracy():
    tab = Tab(train_scene)
    held = tab.hold("lam", "0.02")
    fit = train(built_in("mnist"), Settings(lam=0.02, solver="auto")).last
    figures = words(held["run-figures"])
    assert "Where training ends up at λ = 0.02" in figures and figures.endswith("Test accuracy –")
    assert float(re.search(r"Loss J (\S+)", figures)[1]) == pytest.approx(fit.loss, abs=1.5e-4)
    assert held["weights"].count("<img") == 10 and held["weights"] != tab.html("weights")
    assert "press Train" in held["run-chart"] and "press Train" not in tab.html()
    assert "pinned at 0" in tab.do("parameterization", "reference")["weights"]
    assert "Last run" in tab.do("train")["run-chart"] or tab.wait_for("Last run")


def test_other_data_gets_its_path_on_first_touch_and_other_changes_dim():
    tab = Tab(train_scene, address="data=wine")
    tab.wait_for("Finished")
    assert not tab.visitor.tasks
    assert 'class="stale"' in tab.do("iterations", "5")["weights"] and "press Train" in tab.text()
    tab.do("lam", "0.5")
    tab.wait_for("Where training ends up at λ = 0.5")
    assert "press Train" in words(tab.do("lam", "0")["run-figures"])


def test_back_to_a_link_whose_upload_is_gone_is_no_failure(caplog):
    tab = Tab(train_scene)
    tab.back_to("data=file-0123456789ab-4")
    assert not caplog.text and "data=file-" in tab.visitor.address()


def test_train_moves_off_a_removed_file_and_keeps_its_run():
    tab = Tab(train_scene)
    tab.visitor.data.upload = mine = replace(built_in("iris"), key="file-0123456789ab")
    tab.visitor.train(Settings(data=mine.key))
    tab.wait_for("Finished.*Iris")
    tab.visitor.remove_file()
    assert "MNIST" in tab.do("train")["run-status"]
    assert tab.visitor.runs.entries[1].watch.dataset is mine
