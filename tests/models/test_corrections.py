import io
from dataclasses import replace

import numpy as np
import pytest

from softmax_core import load_mnist, load_model
from softmax_core.data.built_in import built_in
from softmax_core.digits.ink import penned
from softmax_core.maths.network import Dense
from softmax_core.models.explanation import explain
from softmax_core.models.teaching import teach
from softmax_core.runs.settings import Settings
from softmax_core.runs.training import train
from tests.drawings import DRAWINGS, HEART

model = load_model("handwriting")
AWKWARD = {1: "7", 4: "9", 3: "8", 0: "6", 5: "2"}


def share(model, strokes, k):
    return model.shares(penned(strokes))[0, int(k)]


def test_five_awkward_corrections_hold_and_spare_other_digits():
    before, after = model.W.copy(), model
    for digit, name in AWKWARD.items():
        after = after.corrected(DRAWINGS[digit], name)
    assert all(share(after, DRAWINGS[digit], name) > 0.75 for digit, name in AWKWARD.items())
    np.testing.assert_array_equal(model.W, before)
    test = load_mnist()[1]
    X = model.encode(test.images)
    old, new = (np.mean(m.scores(X).argmax(axis=1) == test.labels) for m in (model, after))
    assert old - new < 0.003


def test_the_change_is_p_minus_y_times_one_direction():
    ink, after = penned(DRAWINGS[1]), model.corrected(DRAWINGS[1], "7")
    change = explain(after, ink).W - explain(model, ink).W
    assert np.linalg.svd(change, compute_uv=False)[1] < 1e-4
    effect = change @ explain(model, ink).x
    assert (effect.argmax(), effect.argmin()) == (7, 1)


def test_a_change_of_mind_replaces_the_correction():
    after = model.corrected(DRAWINGS[1], "7").corrected(DRAWINGS[1], 4)
    assert after.read_number(DRAWINGS[1]) == "4" and after.corrections.classes.tolist() == [4]


def test_a_correction_never_splits_its_digit():
    flag_and_stem = [[(60, 200), (130, 50)], [(140, 50), (140, 230)]]
    assert model.corrected(flag_and_stem, "7").read_number(flag_and_stem) == "7"


def test_to_and_from_not_a_digit():
    assert share(model.corrected(HEART, "0"), HEART, 0) > 0.75
    assert share(model.corrected(DRAWINGS[0], "not a digit"), DRAWINGS[0], 10) > 0.75


def test_a_saved_model_remembers_its_corrections():
    first = model.corrected(DRAWINGS[1], "7")
    first.save(file := io.BytesIO())
    kept, opened = (m.corrected(DRAWINGS[7], "1") for m in (first, load_model(file)))
    np.testing.assert_array_equal(opened.W, kept.W)
    np.testing.assert_array_equal(opened.path_weights, kept.path_weights)
    assert opened.read_number(DRAWINGS[1]) == "7" and opened.read_number(DRAWINGS[7]) == "1"


def test_a_model_saved_without_paths_keeps_its_corrections_and_learns_more():
    first = replace(model, path_weights=None).corrected(DRAWINGS[1], "7")
    first.save(file := io.BytesIO())
    with np.load(io.BytesIO(file.getvalue())) as saved:
        np.savez(file := io.BytesIO(), **{k: v for k, v in saved.items() if "path" not in k})
    opened = load_model(file)
    np.testing.assert_array_equal(opened.read_strokes(HEART), first.read_strokes(HEART))
    after = opened.corrected(DRAWINGS[7], "1")
    assert after.read_number(DRAWINGS[1]) == "7" and after.read_number(DRAWINGS[7]) == "1"


@pytest.mark.parametrize("width", [0, 32])
def test_any_image_model_learns_an_image(width):
    other = replace(load_model("pixels"), class_names=tuple("abcdefghij"), reads_digits=False)
    if width:
        hidden = Dense(
            np.random.default_rng(0).normal(0, 0.1, (width, 784)), np.zeros(width), "relu"
        )
        other = replace(other, W=other.W[:, 400 : 400 + width], hidden=hidden)
    image = load_mnist()[0].images[0]
    assert other.corrected(image, "c").predict_proba(image[None])[0, 2] > 0.75


def test_a_taught_model_can_be_corrected():
    taught = teach({"heart": [HEART], "two": [DRAWINGS[2]], "four": [DRAWINGS[4]]})
    assert taught.corrected(DRAWINGS[0], "four").read_strokes(DRAWINGS[0])[2] > 0.75


def test_refusals():
    table_model = train(built_in("iris"), Settings(iterations=1)).model
    cases = [(model, [], "7", "no ink"), (model, HEART, "x", "no class 'x'")]
    for some, strokes, name, words in [*cases, (table_model, HEART, "setosa", "table")]:
        with pytest.raises(ValueError, match=words):
            some.corrected(strokes, name)
