import json

import psutil
import pytest

from softmax_core.assets import asset
from softmax_core.ladder.rungs import RUNGS, climb, is_installed
from softmax_core.ladder.stoppable import climb_stoppably


@pytest.mark.parametrize("name", RUNGS)
def test_every_rung_learns(name):
    if not is_installed(name):
        pytest.skip("needs PyTorch: pip install torch")
    assert climb(name, 2000, 500).error < 0.16


def test_the_recorded_results_cover_every_rung():
    assert (
        tuple(rung["name"] for rung in json.loads(asset("ladder.json").read_text())["rungs"])
        == RUNGS
    )


def test_a_library_rung_comes_back_from_its_process_or_is_ended():
    def workers():
        return [
            child
            for child in psutil.Process().children()
            if child.status() != "zombie" and "RBF SVM" in child.cmdline()
        ]

    def stop_once_begun(_):
        if workers():
            raise InterruptedError

    with pytest.raises(InterruptedError):
        climb_stoppably("RBF SVM", stop_once_begun)
    assert not workers()
    assert climb_stoppably("Nearest neighbours", lambda _: None).error < 0.1
