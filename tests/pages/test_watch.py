from dataclasses import replace

from pages.state import tasks
from pages.state.watch import Watch
from softmax_core import Settings, built_in
from tests.waiting import holds_still, wait_until

ENDLESS = Settings(solver="gd", iterations=10_000, training_size=3000, validation_size=100)


def watching(settings):
    return Watch(built_in(settings.data), settings, lambda: True)


def test_pause_step_and_stop_touch_one_visitor_only():
    mine, theirs = watching(ENDLESS), watching(ENDLESS)
    wait_until(lambda: mine.look().iteration)
    mine.pause()
    paused_at = mine.look().iteration
    wait_until(lambda: theirs.look().run.last.iteration > paused_at + 5)
    assert mine.look().iteration == paused_at
    mine.step()
    stepped_to = mine.look().iteration
    mine.stop()
    assert stepped_to > paused_at
    assert (mine.look().run.outcome, mine.look().run.last.iteration) == ("stopped", stepped_to)

    reached = theirs.look().run.last.iteration
    wait_until(lambda: theirs.look().run.last.iteration > reached + 5)
    theirs.pause()
    wait_until(lambda: holds_still(lambda: theirs.look().run.last.iteration))


def test_looking_changes_nothing():
    watch = watching(Settings())
    assert watch.look().state == "replaying"
    watch.scrub(30)
    assert watch.look(held_at=7).iteration == 7
    assert (watch.look().iteration, watch.look().state) == (30, "paused")


def test_every_key_press_moves_along_a_thinned_timeline():
    watch = watching(Settings(lam=0, solver="gd", iterations=10_000, data="iris"))
    wait_until(lambda: watch.look().run and watch.look().run.outcome)
    watch.scrub(5000)
    places = [watch.look().iteration]
    for move in (
        watch.step,
        lambda: watch.scrub(places[-1] + 1),
        lambda: watch.scrub(places[-1] - 1),
    ):
        move()
        places.append(watch.look().iteration)
    assert 5000 - 128 <= places[0] < places[1] < places[2] and places[3] == places[1]


def test_a_failed_run_comes_to_rest(monkeypatch):
    monkeypatch.setattr(tasks, "train", lambda *arguments: 1 / 0)
    watch = watching(replace(ENDLESS, seed=9))
    wait_until(lambda: not watch.look().moving)
    assert watch.look().state == "failed"
