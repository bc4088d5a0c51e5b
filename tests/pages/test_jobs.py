import time

import pytest

from pages.live.jobs import Lane, Task
from tests.waiting import holds_still, wait_until


def for_ever(report):
    for count in range(10**9):
        report(count)
        time.sleep(0.002)


@pytest.fixture
def task():
    lane = Lane(turn_seconds=0.05, patience_seconds=2)

    def take(key, work=for_ever, is_present=lambda: True):
        return Task((lane, key), work, is_present, lane=lane)

    return take


def test_identical_work_is_shared_until_the_last_visitor_leaves(task):
    reports = []
    first, second = (
        task("a", lambda report: for_ever(lambda n: report(reports.append(n) or n))) for _ in "12"
    )
    wait_until(lambda: first.look().value)
    assert first.look().audience == 2
    first.stop()
    kept = first.look()
    wait_until(lambda: len(reports) > kept.value + 5)
    assert first.look() == kept and kept.state == "stopped"
    del second
    wait_until(lambda: holds_still(lambda: len(reports)))


def test_endless_work_gives_way(task):
    endless, short = task("a"), task("b", lambda report: "done")
    wait_until(lambda: not short.look().working)
    assert short.look().value == "done" and endless.look().working


def test_work_waits_for_an_absent_visitor_and_then_ends(task):
    present = [False]
    mine = task("a", is_present=lambda: present[0])
    assert holds_still(lambda: mine.look().value)
    present[0] = True
    wait_until(lambda: (mine.look().value or 0) > 3)
    present[0] = False
    wait_until(lambda: mine.look().state == "stopped")


@pytest.mark.parametrize("work", [lambda report: 1 / 0, lambda report: int("ours, not theirs")])
def test_a_failure_is_logged_and_takes_nothing_else_down(task, work, caplog):
    broken, fine = task("a", work), task("b", lambda report: 1)
    wait_until(lambda: not (broken.look().working or fine.look().working))
    assert (broken.look().state, fine.look().value) == ("failed", 1)
    assert "Traceback" in caplog.text
    assert task("a").look().working
