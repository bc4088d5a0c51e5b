import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from softmax_core import load_mnist, load_model
from softmax_core.data.built_in import built_in
from softmax_core.digits.ink import penned
from softmax_core.models.assessment import Assessment
from softmax_core.models.explanation import explain
from softmax_core.runs.settings import Settings
from softmax_core.runs.training import train
from tests.drawings import DRAWINGS

FIXTURE = Path(__file__).parents[1] / "fixtures" / "model-v1.npz"


@pytest.mark.parametrize(("name", "least"), [("pixels", 0.926), ("handwriting", 0.993)])
def test_shipped_models(name, least):
    model, test = load_model(name), load_mnist()[1]
    assert np.mean(model.predict_proba(test.images).argmax(axis=1) == test.labels) >= least
    assert "LeCun" in model.about["data"][0] and model.about["settings"]["lam"] > 0


@pytest.mark.parametrize(
    "settings",
    [
        Settings(data="wine"),
        Settings(features="deskewed", training_size=200),
        Settings(width=8, solver="adam", iterations=1, training_size=200),
    ],
)
def test_a_saved_model_gives_the_same_probabilities(settings, tmp_path):
    dataset = built_in(settings.data)
    model, rows = train(dataset, settings).model, dataset.test_inputs[:30]
    model.save(tmp_path / "no-suffix")
    opened = load_model(tmp_path / "no-suffix")
    np.testing.assert_array_equal(opened.predict_proba(rows), model.predict_proba(rows))
    assert (opened.class_names, opened.about) == (model.class_names, model.about)


def test_a_version_1_file_still_opens():
    rows = pd.DataFrame({"size": [14.0, np.nan], "colour": ["red", "green"]})
    # By hand: size is filled with 12, less 10, over 2; W is [[1, 0, 1], [−1, 1, 0]]; b is [0, 0.5].
    lead = np.array([(2 + 1) - (-2 + 0.5), 1 - (-1 + 0.5)])
    model = load_model(FIXTURE)
    assert model.class_names == ("apple", "plum")
    np.testing.assert_allclose(model.predict_proba(rows)[:, 0], 1 / (1 + np.exp(-lead)))


def rewritten(header=(), **changes):
    arrays = dict(np.load(FIXTURE)) | changes
    arrays["header"] = json.dumps(json.loads(arrays["header"].item()) | dict(header))
    np.savez(file := io.BytesIO(), **arrays)
    return file


def test_bad_files_get_a_sentence(tmp_path):
    np.savez(foreign := io.BytesIO(), x=1)
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("W.npy", bytes(60_000_000))
    cases = [
        (io.BytesIO(FIXTURE.read_bytes()[:300]), "damaged"),
        (foreign, "not a Softmax Lab model"),
        (rewritten(W=np.zeros((2, 9))), "damaged"),
        (rewritten(b=np.array([np.nan, 0])), "damaged"),
        (rewritten(b=np.array([{}, {}])), "damaged"),
        (rewritten({"version": 2}), "newer"),
        (bomb, "limit"),
        (tmp_path / "absent.npz", "Cannot read"),
    ]
    for source, words in cases:
        with pytest.raises(ValueError, match=words):
            load_model(source)


@pytest.mark.parametrize(
    "images", [np.zeros((28, 28)), np.full((1, 28, 28), np.nan), np.full((1, 784), 0.5)]
)
def test_bad_images_are_refused(images):
    with pytest.raises(ValueError, match="must"):
        load_model("pixels").predict_proba(images)


@pytest.mark.parametrize("name", ["handwriting", "pixels"])
@pytest.mark.parametrize("one", [penned(DRAWINGS[5]), penned(DRAWINGS[5]).images])
def test_evidence_adds_up_to_the_lead_in_score(name, one):
    p = load_model(name).predict_proba(one)[0]
    parts, intercepts = explain(load_model(name), one).evidence(5, 3)
    assert parts.sum() + intercepts == pytest.approx(np.log(p[5] / p[3]), abs=1e-3)


def test_assessment_matches_scikit_learn():
    train, _ = load_mnist()
    labels = train.labels[:2000]
    result = Assessment(load_model("pixels").predict_proba(train.images[:2000]), labels)
    np.testing.assert_array_equal(
        result.confusion, metrics.confusion_matrix(labels, result.predicted)
    )
    expected = metrics.precision_recall_fscore_support(labels, result.predicted)[:2]
    np.testing.assert_allclose(result.precision_and_recall(), expected)
    assert len(result.in_cell(4, 9)) == result.confusion[4, 9]
    assert (np.diff(result.confidence[result.mistakes()]) <= 0).all()
    half_right = Assessment(np.array([[0.95, 0.05]] * 4), np.array([0, 0, 1, 1]))
    assert half_right.calibration_error == pytest.approx(0.45)
