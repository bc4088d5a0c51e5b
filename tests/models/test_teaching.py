import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.linear_model import LogisticRegression

from benchmarks.photo_like import photograph
from benchmarks.symbols import picture
from softmax_core import load_mnist, load_model, teach
from softmax_core.digits.features import FEATURE_COUNTS, feature_names, image_features
from softmax_core.digits.shapes import CELLS, PLANES
from softmax_core.digits.symbols import framing_of, symbol_image
from softmax_core.models.teaching import LAM, SHARPENING, fit_few
from softmax_core.pictures.strokes import as_strokes_on
from softmax_core.pictures.weights import drawn
from tests.drawings import DRAWINGS

TURN = np.linspace(0, 2 * np.pi, 30)
RING = np.column_stack([np.cos(TURN), np.sin(TURN)])
SYMBOLS = {
    "ring": [RING],
    "sun": [RING, [(0, 0)]],
    "bar": [[(0, -1), (0, 1)]],
    "slash": [[(0.7, -1), (-0.7, 1)]],
    "i": [[(0, -0.3), (0, 1)], [(0, -1)]],
    "!": [[(0, -1), (0, 0.3)], [(0, 1)]],
    "=": [[(-1, -0.4), (1, -0.4)], [(-1, 0.4), (1, 0.4)]],
    "÷": [[(-1, 0), (1, 0)], [(0, -0.7)], [(0, 0.7)]],
    "-": [[(-1, 0), (1, 0)]],
    "star": [[(np.sin(a), -np.cos(a)) for a in np.arange(6) * 0.8 * np.pi]],
} | {str(k): [(np.array(s) - 140) / 100 for s in DRAWINGS[k]] for k in range(2, 10)}
SYMBOLS |= {"<": [[(1, -1), (-1, 0), (1, 1)]], "+": [*SYMBOLS["bar"], *SYMBOLS["-"]]}


def by_hand(name, rng):
    """Somewhere on a 105-pixel canvas, at some size and slant."""
    warp = rng.uniform(24, 36) * (np.eye(2) + rng.normal(0, 0.05, (2, 2)))
    middle = rng.uniform(47, 57, 2)
    return [np.array(stroke) @ warp + middle for stroke in SYMBOLS[name]]


def png(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    return file


@pytest.fixture(scope="module")
def examples():
    rng = np.random.default_rng(0)
    return {name: [by_hand(name, rng) for _ in range(1 + k % 3)] for k, name in enumerate(SYMBOLS)}


@pytest.fixture(scope="module")
def model(examples):
    return teach(examples)


@pytest.mark.parametrize("name", SYMBOLS)
def test_twenty_symbols_are_read_from_strokes_and_pictures_dots_and_all(model, name):
    strokes = by_hand(name, np.random.default_rng(1))
    for p in (model.read_strokes(strokes), model.read_image(picture(strokes))):
        assert model.class_names[p.argmax()] == name
        assert p.sum() == pytest.approx(1)


@pytest.mark.parametrize("paper", ["plain", "ruled", "squared", "blackboard"])
def test_photos_are_read_and_blank_paper_is_not(model, paper):
    rng = np.random.default_rng(2)
    # No hand is straight, and the bars of a straight = would be taken for ruling.
    bars = [[(-1, y), (0, y + 0.06), (1, y)] for y in (-0.4, 0.4)]
    for name, strokes in {"star": SYMBOLS["star"], "=": bars}.items():
        p = model.read_image(photograph(strokes, rng, paper, (480, 360), 0.4))
        assert model.class_names[p.argmax()] == name
    assert model.read_image(photograph([], rng, paper, (480, 360))) is None


def test_a_filled_shape_is_ink_however_wide():
    sheet = Image.new("L", (200, 200), 255)
    ImageDraw.Draw(sheet).ellipse((30, 30, 170, 170), fill=0)
    for pixels in (np.asarray(sheet), 255 - np.asarray(sheet)):
        assert symbol_image(png(pixels)).sum() / 255 == pytest.approx(np.pi * 12.5**2, rel=0.05)


def test_the_examples_own_images_teach_the_same_model(examples, model, tmp_path):
    files = {
        name: [png(255 - symbol_image(strokes)) for strokes in some]
        for name, some in examples.items()
    }
    (tmp_path / "ring.png").write_bytes(files["ring"][0].getvalue())
    again = teach(files | {"ring": [tmp_path / "ring.png"]})
    assert np.array_equal(again.W, model.W) and np.array_equal(again.b, model.b)


def test_images_show_how_they_were_framed():
    assert framing_of(np.array([symbol_image(strokes) for strokes in SYMBOLS.values()])) == "symbol"
    assert framing_of(load_mnist()[1].images) == "digit"


def test_a_saved_model_reads_its_examples_as_it_learned_them(examples, model):
    model.save(file := io.BytesIO())
    opened = load_model(file)
    assert opened.class_names == tuple(SYMBOLS)
    for k, (strokes, *_) in enumerate(examples.values()):
        p = opened.read_strokes(strokes)
        assert np.array_equal(p, model.predict_proba(symbol_image(strokes)[None])[0])
        assert p.argmax() == k
    assert opened.read_strokes([]) is None


def test_the_fit_is_softmax_regression_on_shrunk_features_with_classes_weighted_alike():
    rng = np.random.default_rng(0)
    classes = [rng.normal(k / 3, 1, (count, 12)) for k, count in enumerate([1, 2, 4])]
    variation = 0.8 * np.linalg.qr(rng.normal(size=(12, 3)))[0].T
    shrinking, centre = (
        np.eye(12) - variation.T @ variation,
        np.mean([c.mean(0) for c in classes], 0),
    )
    oracle = LogisticRegression(C=1 / (LAM * 3), fit_intercept=False, tol=1e-9).fit(
        (np.vstack(classes) - centre) @ shrinking,
        [0, 1, 1, 2, 2, 2, 2],
        np.repeat([1, 1 / 2, 1 / 4], [1, 2, 4]),
    )
    W, b = fit_few(classes, variation)
    X = rng.normal(size=(20, 12))
    expected = SHARPENING * oracle.decision_function((X - centre) @ shrinking)
    assert X @ W.T + b == pytest.approx(expected, abs=0.15)


def test_the_same_drawing_in_two_classes_is_a_toss_up():
    model = teach({"a": [[RING]], "b": [[RING]]})
    assert model.read_strokes([[(0, 0)]]) == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("examples", "sentence"),
    [
        ([[RING], [RING]], "Give a dict"),
        ({"a": [[RING]]}, "2 to 100 classes, not 1"),
        ({"a": [[RING]], " ": [[RING]]}, "a name of its own"),
        ({1: [[RING]], "1": [[RING]]}, "a name of its own"),
        ({"a": [[RING]], "b": []}, "1 to 100 examples of 'b'"),
        ({"a": [[RING]], "b": [[RING]] * 101}, "1 to 100 examples of 'b'"),
        ({"a": [[RING]], "b": "b.png"}, "'b' in a list"),
        ({"a": [[RING]], "b": [RING]}, "Example 1 of 'b': Strokes must be"),
        ({"a": [[RING]], "b": [[RING], None]}, "Example 2 of 'b': Strokes must be"),
        ({"a": [[RING]], "b": [[[(0, np.nan)]]]}, "finite"),
        ({"a": [[RING]], "b": [[]]}, "Example 1 of 'b' has no ink"),
        ({"a": [[RING]], "b": [png(np.full((28, 28), 255, np.uint8))]}, "has no ink"),
        ({"a": [[RING]], "b": ["missing.png"]}, "Cannot read missing.png"),
        ({"a": [[RING]], "b": [io.BytesIO(b"words")]}, "not a whole PNG"),
        ({"a": [[RING]], "b": [b"\x89PNG"]}, "opened in binary mode"),
    ],
)
def test_bad_examples_get_a_sentence(examples, sentence):
    with pytest.raises(ValueError, match=sentence):
        teach(examples)


def test_shape_features_count_loops_and_pieces_of_each_image_alone():
    images = np.array([symbol_image(SYMBOLS[name]) for name in ("bar", "ring", "8", "=")])
    X = image_features(np.vstack([images, 0 * images[:1]]), "shapes")
    assert X[1] == pytest.approx(image_features(images[1:2], "shapes")[0], abs=1e-4)
    assert not X[-1].any()
    loops, pieces = (X[:-1] ** 2).reshape(4, len(PLANES), -1).sum(axis=2)[:, -2:].T
    assert np.rint(loops / loops[1]).tolist() == [0, 1, 2, 0]
    assert np.rint(pieces / pieces[0]).tolist() == [1, 1, 1, 2]


@pytest.mark.parametrize("kind", FEATURE_COUNTS)
def test_every_feature_has_a_name(kind):
    assert len(set(feature_names(kind))) == FEATURE_COUNTS[kind]


def test_weight_pictures_run_along_each_symbol():
    names = ("bar", "-")
    images = np.array([symbol_image(SYMBOLS[name]) for name in names]) / 255
    W = teach({name: [SYMBOLS[name]] for name in names}).W
    assert W.shape == (2, len(PLANES) * len(CELLS) ** 2)
    upright, level = as_strokes_on(W, images)[:, 44:55, 44:55]
    assert (upright[:, 5] > 0).all() and not upright[:, 0].any()
    assert (level[5] > 0).all() and not level[0].any()
    assert drawn(W, images)[0][0].shape == (110, 110, 3) and drawn(W)[0][0].shape == (110, 110)
