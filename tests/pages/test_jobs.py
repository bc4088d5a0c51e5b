import time

import pytest

from pages.live.jobs import Lane, Ticket
from pages.state.watch import Watch
from softmax_core.data.built_in import built_in
from softmax_core.runs.settings import Settings
from tests.waiting import wait_until


def for_ever(report):
    while True:
        report(0)
        time.sleep(0.002)


@pytest.fixture
def ticket():
    lane = Lane(turn_seconds=0.05, patience_seconds=2)

    def take(key, work=for_ever, is_present=lambda: True):
        return Ticket((lane, key), work, is_present, remember=False, lane=lane)

    return take


def holds_still(read):
    time.sleep(0.1)
    before = read()
    time.sleep(0.1)
    return read() == before


def test_identical_work_is_shared_until_the_last_visitor_leaves(ticket):
    first, second = ticket("a"), ticket("a")
    job = first.job
    assert second.job is job
    first.release()
    reports = job.reports
    wait_until(lambda: job.reports > reports + 5)
    del second
    wait_until(lambda: job.ended)


def test_endless_work_gives_way(ticket):
    endless, short = ticket("a"), ticket("b", lambda report: "done")
    wait_until(lambda: short.job.ended)
    assert short.job.value == "done" and not endless.job.ended


def test_work_waits_for_an_absent_visitor_and_then_ends(ticket):
    present = [False]
    job = (kept := ticket("a", is_present=lambda: present[0])).job
    assert holds_still(lambda: job.reports)
    present[0] = True
    wait_until(lambda: job.reports > 3)
    present[0] = False
    wait_until(lambda: kept.job.ended)


def test_a_failure_takes_nothing_else_down(ticket):
    broken, fine = ticket("a", lambda report: 1 / 0), ticket("b", lambda report: 1)
    wait_until(lambda: broken.job.ended and fine.job.ended)
    assert "failed" in broken.job.problem and fine.job.value == 1
    assert ticket("a").job is not broken.job


def test_pause_step_and_stop_touch_one_visitor_only():
    settings = Settings(solver="gd", iterations=10_000, training_size=3000, validation_size=100)
    mine, theirs = (Watch(built_in("mnist"), settings, lambda: True) for _ in range(2))
    wait_until(lambda: mine.shown and mine.shown.last.iteration)
    mine.pause()
    paused_at = mine.shown.last.iteration
    wait_until(lambda: theirs.run.last.iteration > paused_at + 5)
    assert mine.shown.last.iteration == paused_at
    mine.step()
    assert mine.shown.last.iteration == paused_at + 1
    mine.stop()
    assert (mine.run.outcome, mine.run.last.iteration) == ("stopped", paused_at + 1)

    reached = theirs.run.last.iteration
    wait_until(lambda: theirs.run.last.iteration > reached + 5)
    theirs.pause()
    assert holds_still(lambda: theirs.run.last.iteration)


def test_a_computed_run_is_replayed_and_stopping_a_second_viewing_loses_nothing():
    watch = Watch(built_in("mnist"), Settings(), lambda: True)
    assert watch.replaying and watch.shown.outcome is None
    watch.skip_to_end()
    watch.scrub(30)
    assert watch.shown.last.iteration == 30
    watch.stop()
    assert (watch.shown.last.iteration, watch.moving) == (100, False)
