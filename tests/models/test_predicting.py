import io
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest

from softmax_core import Settings, built_in, load_mnist, load_model, read_dataset, train
from softmax_core.data import unlabelled
from tests.data.test_guesses import SIZES, digits, table
from tests.data.test_uploads import idx


def trained(content):
    model = train(read_dataset([io.BytesIO(content.encode())]), Settings(solver="auto")).model
    model.save(file := io.BytesIO())
    return load_model(file)


def predict(model, content):
    return model.predict_file(io.BytesIO(content.encode()))


@pytest.fixture(scope="module")
def model():
    return trained(table("gate,size,label", ["01", "02", "X"], SIZES, ["air", "sea", "rail"]))


@pytest.mark.parametrize("separator", ";\t")
def test_a_rows_answer_depends_on_that_row_alone(model, separator, monkeypatch):
    monkeypatch.setattr(unlabelled, "MOST_BLOCK_ROWS", 3)
    rng = np.random.default_rng(0)
    gates = ["01", "1", "02", "x", "Total", "", "NA", "gate"]
    sizes = ["1,125", "2.250", "3,5", "4.5", "1.234,5", "-", "", "big", "size", "2 kg"]
    lines = [separator.join([gate, size]) for gate in gates for size in sizes]
    lines += ["", "01", separator.join("123"), separator.join(["r", "01", "2"])]

    def answers(rows):
        return (
            predict(model, "\n".join([f"gate{separator}size", *rows, ""])).iloc[:, -3:].to_numpy()
        )

    alone = {line: answers([line])[0] for line in lines}
    for count in [*rng.integers(2, 9, 40), 200]:
        rows = rng.choice(lines, count).tolist()
        np.testing.assert_allclose(answers(rows), [alone[row] for row in rows], atol=1e-12)


def test_each_line_has_its_answer_beside_its_other_columns(model):
    found = predict(model, "Parcels\nSize,code,gate\n2,007,01\n\n2,008,02\n2,009\n2,010,Q\n")
    assert found["prediction"].tolist()[:4] == ["air", "", "sea", ""]
    assert found["code"].tolist() == ["007", "", "008", "009", "010"]
    expected = model.predict_proba(pd.DataFrame({"gate": ["01"], "size": [2.0]}))
    np.testing.assert_allclose(found.iloc[:1, -3:], expected)
    notes = " ".join(found.attrs["notes"])
    assert "empty line: line 4" in notes and "short line: line 6" in notes and "“Q”" in notes


def test_doubtful_numbers_are_read_as_in_training():
    masses = ["1,5", "900,5", "2,5", "2400,5"]
    commas = table("mass,label", masses, ["light", "heavy"], separator=";")
    assert predict(trained(commas), "mass\n1,125\n")["prediction"].tolist() == ["light"]
    points = trained(commas.replace(",", "."))
    assert predict(points, "mass\n1,125\n1.125")["prediction"].tolist() == ["heavy", "light"]


def test_small_and_headless_files(model):
    book = openpyxl.Workbook()
    book.active.append(["gate", "size"])
    book.active.append(["02", 1.125])
    book.save(file := io.BytesIO())
    pd.testing.assert_frame_equal(model.predict_file(file), predict(model, "02,1.125"))
    with pytest.raises(ValueError, match="no header and 3 columns"):
        predict(model, "air,01,2.5\nsea,02,3.5\n")
    for header in ("gate,weight", "door,weight"):
        with pytest.raises(ValueError, match="needs a column"):
            predict(model, f"{header}\n01,2.5\n")


def test_a_file_without_a_header_may_be_laid_out_as_in_training():
    model = trained(table(None, "ab", [1.5, 7.5, 1.25, 7.25, 1.75, 7.75], SIZES))
    for content in ("\n7\n1.5,2\n7.5,2\n", "\n7\n?,1.5,2\n?,7.5,2\n"):
        found = predict(model, content)
        assert found["prediction"].tolist() == ["", "", "a", "b"]
        assert any("no header" in note for note in found.attrs["notes"])


@pytest.mark.parametrize("separator", " \t")
def test_rs_row_names_are_carried_through(model, separator):
    content = '"gate" "size"\n"P7" "01" 2\n"P8" "02" 2\n'.replace(" ", separator)
    found = predict(model, content)[["column 1", "prediction"]]
    assert found.to_numpy().tolist() == [["P7", "air"], ["P8", "sea"]]


def test_whatever_is_assumed_is_said(model):
    assert "training median: “size”" in predict(model, "gate,size\n01,\n").attrs["notes"][0]
    joined = predict(model, 'id,gate,size\n"a,01,2\nb",02,2\n')
    assert "several lines" in joined.attrs["notes"][0]
    wide = trained(table("pay,label", [10, 5000], "ab"))
    assert "fits either: “1.125”" in predict(wide, "id;pay\nx;1.125\n").attrs["notes"][0]
    with pytest.raises(ValueError, match="several columns “size”"):
        predict(model, "size,gate,Size\n1,01,5\n")


def test_an_images_scale_and_decimal_mark_are_its_own():
    pixels, model = digits(rows=6)[0], load_model("pixels")
    lines = pixels.to_csv(index=False, sep=";").splitlines()
    fractions = (pixels / 255).to_csv(index=False, sep=";", decimal=",", float_format="%.3f")
    mixed = predict(model, "\n".join(lines + fractions.splitlines()[1:])).iloc[:, -10:].to_numpy()
    np.testing.assert_allclose(mixed[6:], mixed[:6], atol=1e-6)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("place", [None, 0, 784])
def test_images_are_found_wherever_their_label_is(place, header):
    (pixels, labels), model = digits(), load_model("pixels")
    expected = model.predict_proba(load_mnist()[0].images[:40]).argmax(axis=1).astype(str).tolist()
    if place is not None:
        pixels.insert(place, "figure", labels)
    found = predict(model, pixels.to_csv(index=False, header=header))
    assert found["prediction"].tolist() == expected
    assert model.predict_file(idx(load_mnist()[0].images[:40]))["prediction"].tolist() == expected


def test_memory_does_not_grow_with_rows_times_features():
    cells = "v" + pd.DataFrame(np.random.default_rng(0).integers(100, size=(20_000, 10))).astype(
        str
    )
    cells = cells.add_prefix("c")
    model = trained(cells[:900].assign(label=[0, 1] * 450).to_csv(index=False))
    content = cells.to_csv(index=False)
    tracemalloc.start()
    rows = len(predict(model, content))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows == 20_000 and peak < rows * model.W.shape[1] * 8 / 4


def test_a_run_records_the_data_that_it_got():
    model = train(built_in("wine"), Settings(iterations=1)).model
    assert model.about["settings"]["data"] == "wine"
    with pytest.raises(ValueError, match="trained on a table"):
        model.read_strokes([[(0, 0), (1, 1)]])


@pytest.mark.parametrize(("words", "encoding"), [(["café", "thé"], "cp1252"), ("北南", "gbk")])
def test_one_row_in_an_older_encoding_is_read_by_the_models_words(words, encoding):
    model = trained(table("kind,label", words, "ab"))
    for word, label in zip(words, "ab", strict=True):
        found = model.predict_file(io.BytesIO(f"kind\n{word}\n".encode(encoding)))
        assert found["prediction"].tolist() == [label] and not found.attrs["notes"]
