import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from softmax_core.data.mnist import mnist
from softmax_core.data.uploads import read_dataset
from softmax_core.runs import exports
from softmax_core.runs.settings import Settings
from softmax_core.runs.shipped import opening_run
from softmax_core.runs.training import train

NAMES = ["=1+1", "<b>x</b>", "![a](b)", '"); x']


@pytest.fixture
def hostile_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "it's.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [NAMES, *([i % 4 + i / 90, i % 7, i % 5, NAMES[i % 4]] for i in range(60))]
        )
    reading = {"sources": ["it's.csv"], "label": NAMES[3], "leave_out": [NAMES[2]], "header": 1}
    settings = Settings(data="file-0123456789ab", lam=0.01, seed=2, solver="cg")
    return train(read_dataset(**reading), settings), reading


def test_the_script_repeats_the_run(hostile_run):
    run, reading = hostile_run
    stopped = replace(run.until(3), outcome="stopped")
    for original in (run, stopped, train(mnist(), Settings(training_size=300, iterations=4))):
        exec(exports.script(original, reading), scope := {})
        np.testing.assert_array_equal(scope["run"].last.params, original.last.params)


def test_csv_files_hold_the_numbers_and_no_formula(hostile_run):
    run, _ = hostile_run
    texts = (
        exports.weights_csv(run.model),
        exports.history_csv(run),
        exports.predictions_csv(run.model.predict_file("it's.csv")),
    )
    weights, history, predictions = (list(csv.reader(io.StringIO(text))) for text in texts)
    assert weights[0] == ["class", "intercept", "'=1+1", "<b>x</b>"]
    np.testing.assert_allclose(np.array([row[2:] for row in weights[1:]], float), run.model.W)
    assert float(history[-1][-1]) == run.last.loss
    assert len(predictions) == 61
    assert not any(cell.startswith("=") for row in weights + predictions for cell in row)


def test_digit_predictions_take_kaggles_form():
    np.savetxt(file := io.BytesIO(), mnist().test_inputs[:2].reshape(2, -1), "%d", ",")
    text = exports.predictions_csv(opening_run().model.predict_file(file))
    assert text.split() == ["ImageId,Label", "1,7", "2,2"]
