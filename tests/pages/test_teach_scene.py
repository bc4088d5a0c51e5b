import io
import json
import re
import zipfile

import numpy as np
import pytest
from PIL import Image

from pages.live.channel import MOST_BYTES
from pages.state import teaching as state
from pages.views.teach.scene import teach_scene
from softmax_core import Settings, load_model, read_dataset, teach, train
from softmax_core.data.picture_folders import write_picture_folders
from softmax_core.runs.exports import weights_csv
from tests.pages.tab import Tab, words

ZIGZAG = [[40, 60], [230, 60], [50, 220], [240, 220]]
OTHER_ZIGZAG = [[90, 30], [200, 40], [80, 150], [210, 145]]
CROSS = [[[40, 140], [240, 140]], [[140, 40], [140, 240]]]
NEW = {
    "heart": [[100, 70], [75, 35], [40, 40], [30, 85], [100, 180], [172, 85], [160, 42], [125, 38]],
    "star": [[60, 250], [140, 20], [215, 245], [25, 105], [255, 100], [60, 250]],
    "moon": [[170, 30], [90, 60], [60, 140], [95, 220], [175, 245], [125, 195], [112, 135]],
}
NEW["heart"] += [[100, 70]]
NEW["moon"] += [[125, 80], [170, 30]]


@pytest.fixture
def tab():
    return Tab(teach_scene, "teach")


def add(tab, k, *strokes):
    for stroke in strokes:
        tab.do("_stroke", stroke)
    return tab.do(f"add-{k}")


def counts(tab):
    return {symbol.name: len(symbol.examples) for symbol in tab.visitor.teaching.symbols}


def test_it_opens_answered_and_the_first_ink_replaces_the_sample(tab):
    assert tab.text("prediction").startswith("heart")
    for name, stroke in NEW.items():
        slots = tab.hold("_stroke", stroke)
        assert words(slots["prediction"]).startswith(name)
        assert 'data-strokes="[]"' in slots["canvas"]
    tab.do("_stroke", ZIGZAG)
    assert len(tab.visitor.teaching.drawing.strokes) == 1
    assert not tab.visitor.drawing.strokes


def test_one_example_teaches_a_new_class_and_only_examples_refit(tab, monkeypatch):
    fits, fit = [], state.teach_images
    before = tab.html("classes")
    monkeypatch.setattr(state, "teach_images", lambda images: fits.append(1) or fit(images))
    tab.do("add-class")
    tab.do("rename-3", "  zig   zag ")
    assert "No examples" in tab.text("classes") and not tab.visitor.notices and not fits
    after = add(tab, 3, ZIGZAG)
    assert words(after["prediction"]).startswith("Draw a symbol")
    weights = [re.findall(r'src="([^"]*)" alt="Weights', h) for h in (before, after["classes"])]
    assert len(weights[1]) == 4 and not set(weights[0]) & set(weights[1])
    tab.do("add-3")  # a double tap
    assert words(tab.hold("_stroke", OTHER_ZIGZAG)["prediction"]).startswith("zig zag")
    assert counts(tab)["zig zag"] == len(fits) == 1


@pytest.mark.parametrize(
    "event", [("start-afresh",), ("remove-class-1",), ("remove-example-0", "1"), ("rename-0", "x")]
)
def test_every_change_can_be_undone_even_after_a_reload(tab, event):
    add(tab, 2, ZIGZAG)
    before = tab.html("classes")
    changed = tab.do(*event)["classes"]
    tab.do("remove-class-9")
    tab = tab.reloaded()
    assert before != changed == tab.html("classes")
    assert tab.do("take-back")["classes"] == before


def test_undoing_returns_the_drawing_to_the_pad(tab):
    add(tab, 0, NEW["star"])
    assert words(tab.do("take-back")["prediction"]).startswith("star")


def test_from_blank_it_answers_once_two_classes_have_examples(tab):
    tab.do("start-afresh")
    tab.do("remove-class-0")
    assert words(add(tab, 1, ZIGZAG)["prediction"]).startswith("Now draw")
    add(tab, 0, *CROSS)
    assert words(tab.do("_stroke", OTHER_ZIGZAG)["prediction"]).startswith("Symbol 2")


def test_names_stay_text_and_differ(tab):
    tab.do("rename-0", '"><u>\ud83d\0')
    assert "<u>" not in tab.html() and tab.text("prediction").startswith('"><u> ')
    tab.do("rename-1", "moon")
    tab.do("rename-2", " ")
    assert [*counts(tab)] == ['"><u>', "star", "moon"] and "already" in tab.visitor.notices[0]


def test_the_limits_hold_and_the_fullest_memento_fits_in_a_message(tab):
    teaching, rng = tab.visitor.teaching, np.random.default_rng(0)
    for _ in range(12):
        teaching.add_class()
    for k, symbol in enumerate(teaching.symbols):
        for _ in range(state.MOST_EXAMPLES - len(symbol.examples)):
            teaching.drawing = state.Drawing().with_stroke(rng.integers(280, size=(20, 2)).tolist())
            teaching.add_example(k)
    add(tab, 0, ZIGZAG)
    assert "up to 20" in tab.visitor.notices[0] and teaching.drawing.strokes
    assert [*counts(tab).values()] == [20] * 10
    assert len(json.dumps(tab.visitor.memento())) < MOST_BYTES / 4
    assert tab.reloaded().visitor.teaching.symbols == teaching.symbols


def test_the_zip_teaches_the_same_model_and_trains_one_that_reads_new_drawings(tab, tmp_path):
    taught = tab.visitor.teaching.model()
    content = write_picture_folders(tab.visitor.teaching.taught)
    zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path)
    picture = np.asarray(Image.open(tmp_path / "star" / "01.png"))
    assert picture.shape == (28, 28) and picture[0, 0] == 255 and picture.min() < 50
    again = teach({name: sorted((tmp_path / name).iterdir()) for name in taught.class_names})
    np.testing.assert_array_equal(again.W, taught.W)

    run = train(read_dataset([io.BytesIO(content)]), Settings(solver="auto", features="shapes"))
    run.model.save(tmp_path / "model.npz")
    model = load_model(tmp_path / "model.npz")
    assert model.framing == "symbol"
    assert [model.class_names[model.read_strokes([s]).argmax()] for s in NEW.values()] == [*NEW]
    header, first, *_ = (line.split(",") for line in weights_csv(model).splitlines())
    assert len(set(header)) == len(first) and "pixel0" not in header


def test_any_name_gets_a_safe_folder_of_its_own_and_comes_back(tab):
    names = ["a", "A", "../up", "a/b", "a\\b", ".", "..", "x.", "?", "%2F", "5%acid", "Δ", "δ"]
    names += ["星 ⭐", "é", "e\u0301", "CON", "nul.txt", "xl", "__MACOSX", "C:", "=1+1", "t.csv"]
    images = tab.visitor.teaching.symbols[0].images[:1]
    content = write_picture_folders(dict.fromkeys(names, images))
    paths = zipfile.ZipFile(io.BytesIO(content)).namelist()
    assert all(re.fullmatch(r"(?!CON|nul|\.)[^/\\:?]*[^/.]/01\.png", path) for path in paths)
    assert len({path.casefold() for path in paths}) == len(names) and "星 ⭐/01.png" in paths
    assert sorted(read_dataset([io.BytesIO(content)]).class_names) == sorted(names)
