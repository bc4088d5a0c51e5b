"""Kinds of file that are easy to misread, and the choices that overrule a guess."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from softmax_core import load_mnist, read_dataset, read_table
from softmax_core.data.cells import parse_numbers, texts
from softmax_core.data.lines import guess_encoding
from tests.data.test_tables import HEADER, ROWS, read, text

SIZES = [f"{1 + (i * 7 % 30) / 7:.2f}" for i in range(30)]


def table(header, *columns, separator=","):
    rows = [[str(c[i % len(c)]) for c in columns] for i in range(30)]
    return text(rows, header and header.split(","), separator)


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file


def digits(names="pixel{}", rows=40):
    train = load_mnist()[0]
    pixels = pd.DataFrame(train.images[:rows].reshape(rows, -1), columns=range(784))
    return pixels.rename(columns=names.format), train.labels[:rows]


def test_the_label_is_the_last_that_could_be_and_its_rivals_are_named():
    found = read(table("town,size,won", ["Ur", "Kish", "Uruk"], SIZES, [0, 1]))
    assert (found.label, found.rivals) == ("won", ("town",))
    assert "could also be “town”" in found.notes[0]
    assert read(table("kind,size,age", "ab", SIZES, np.arange(14) * 3 + 20)).label == "kind"
    assert read(table("target,size,won", "ab", SIZES, [0, 1])).rivals == ()


@pytest.mark.parametrize(
    ("header", "last", "label", "rivals"),
    [
        ("x,y,side", "ab", "side", ("y",)),
        ("age,class,survived", "ab", "class", ("survived",)),
        ("acid,cask,quality", range(3, 10), "quality", ("cask",)),
        ("acid,cask,marks", range(10, 80, 10), "cask", ("marks",)),
    ],
)
def test_no_likely_label_is_passed_over_in_silence(header, last, label, rivals):
    found = read(table(header, SIZES, [1, 2, 3], last))
    assert (found.label, found.rivals) == (label, rivals)


def test_a_header_may_share_words_with_its_rows():
    found = read(table("age,smoker,ill", SIZES, ["smoker", "no", "no"], ["ill", "well"]))
    assert [*found.features, found.label] == ["age", "smoker", "ill"]


def test_unique_numbers_with_leading_zeros_are_ids():
    samples = [f"{i * 37 % 101:04}" for i in range(30)]
    assert [*read(table("sample,size,label", samples, SIZES, "ab")).features] == ["size"]


@pytest.mark.parametrize("names", ["pixel{}", "{}", "v{}", None])
@pytest.mark.parametrize("place", [0, 784])
@pytest.mark.parametrize("index", [False, True])
def test_a_pixel_is_never_a_label(names, place, index):
    pixels, labels = digits(names or "{}")
    with pytest.raises(ValueError, match="no labels"):
        read(pixels.to_csv(index=index, header=bool(names)))
    pixels.insert(place, "figure", labels)
    found = read(pixels.to_csv(index=index, header=bool(names)))
    assert found.has_images and found.labels.tolist() == labels.tolist()


@pytest.mark.parametrize("place", [0, 784])
@pytest.mark.parametrize("seed", range(3))
def test_the_label_is_found_beside_pixels_that_are_never_blank(place, seed):
    grey, labels = np.random.default_rng(seed).integers(256, size=(60, 784)), np.arange(60) % 3
    found = read(text(np.insert(grey, place, labels, axis=1).astype(str).tolist(), None))
    assert found.has_images and found.labels.tolist() == labels.tolist()


def test_a_column_of_remarks_is_not_the_label():
    assert (
        read(table("size,kind,remark", SIZES, "abc", ["bent", "", "", "wet", ""])).label == "kind"
    )


def test_dropped_labels_are_named():
    assert "where it says “NA”" in read(table("size,region", SIZES, ["EU", "NA", "AS"])).notes[1]


@pytest.mark.parametrize(("on", "off"), [(1, 0), (1.0, 0.0), (True, False)])
def test_a_label_spread_over_columns_is_a_question(on, off):
    with pytest.raises(ValueError, match=r"Which is the label.*“a”, “b”, “c”"):
        read(table("size,a,b,c", SIZES, [on, off, off], [off, on, off], [off, off, on]))


@pytest.mark.parametrize("classes", [["2.1", "2.10", "3"], ["2.1", "2.10"], ["1", "01", "001"]])
def test_labels_that_are_equal_only_as_numbers_stay_apart(classes):
    assert set(read(table("size,v", SIZES, classes)).labels) == set(classes)


@pytest.mark.parametrize("index", [np.arange(30) * 7 % 30 * 3, range(10)])
def test_an_unnamed_index_is_never_a_feature(index):
    content = table(",size,label", index, SIZES, "ab")
    assert [*read(content).features] == [*read(content, leave_out=[]).features] == ["size"]
    saved_again = table(",Unnamed: 0.1,Unnamed: 0,size,label", range(30), index, index, SIZES, "ab")
    assert [*read(saved_again).features] == ["size"]


def test_a_column_that_gives_the_label_away_is_named():
    notes = read(table("size,code,word,label", SIZES, [5, 9], "pqrs", "ab")).notes
    assert "perfectly: “code”, “word”." in notes[-1]
    assert not any("perfectly" in note for note in read(text()).notes)


ARFF = (
    "% fruit\n@RELATION r\n@attribute length real\n@attribute mass numeric\n"
    "@attribute side {Nord,Sud}\n@attribute fruit {pear,plum,cafe}\n@data\n"
)
SAME = {
    "R's row names": text(header=HEADER, rows=[[f'"r{i}"', *r] for i, r in enumerate(ROWS)]),
    "doubled tabs": text(separator="\t").replace("\tSüd", "\t\tSüd"),
    "a ruled header": text([["---"] * 4, *ROWS], separator="|"),
    "a row of units": text([["(cm)", "(g)", "[-]", "(name)"], *ROWS]),
    "totals and means": text([*ROWS, ["Total", "90", "", "x"], ["Mean", "4", "", "x"]]),
    "a short line": text() + "5.5,Nord,pear\n",
    "units": text([[f"{a} cm", *rest] for a, *rest in ROWS]),
    "Kaggle's zip": zipped({"test.csv": "a,b", "train.csv": text(), "__MACOSX/._train.csv": "x"}),
}


@pytest.mark.parametrize("name", SAME)
def test_more_files_that_read_like_the_clean_one(name):
    found = read_table(SAME[name]) if "zip" in name else read(SAME[name])
    pd.testing.assert_frame_equal(found.features, read(text()).features)
    assert any("line 26" in note for note in found.notes) == (name == "a short line")


def test_arff():
    rows = text(header=None).replace("ü", "u").replace("é", "e").replace("4.37", "?")
    found = read(ARFF + rows)
    assert [*found.features, found.label] == HEADER and len(found.labels) == 24
    assert found.features["length"].isna().tolist() == [False, True] + [False] * 22


def test_arff_keeps_its_letters_and_its_categories():
    start = "@relation r\n@attribute 舱 {1,2,3}\n@attribute class {好,R&amp;D}\n@data\n"
    found = read(start + table(None, [1, 2, 3], ["好", "R&amp;D"]))
    assert set(found.features["舱"]) == {"1", "2", "3"} and set(found.labels) == {"好", "R&amp;D"}


def test_a_messy_first_row_is_not_the_header():
    found = read(text([["unknown", "tbd", "Nord", "pear"], *ROWS]))
    assert [*found.features] == HEADER[:3] and len(found.labels) == 25


@pytest.mark.parametrize("cells", [['"a;b"', '"b;c;d"'], ["a;b", "b;c"], ["a|b", "b|c"]])
def test_lists_in_cells_are_not_cut(cells):
    assert [*read(table("size,tags,label", SIZES, cells, "xyz")).features] == ["size", "tags"]


@pytest.mark.parametrize("mark", ["-", "\u2014", ".", "#VALUE!", "not measured"])
def test_a_common_placeholder_leaves_a_column_of_numbers(mark):
    cells = [mark if i % 3 == 0 else size for i, size in enumerate(SIZES)]
    assert read(table("size,label", cells, "ab")).features["size"].isna().sum() == 10


@pytest.mark.parametrize(
    ("encoding", "classes"),
    [
        ("utf-8", ["≤5", "é"]),
        ("gbk", ["良好", "及格"]),
        ("gbk", ["对", "错"]),
        ("cp1251", ["да", "нет"]),
    ],
)
def test_encodings(encoding, classes):
    assert set(read(table("size,label", SIZES, classes), encoding).labels) == set(classes)


def test_valid_utf_8_is_always_utf_8():
    rng = np.random.default_rng(0)
    for top in [0x100, 0x800, 0xD800] * 50:
        word = "".join(map(chr, rng.integers(0xA0, top, rng.integers(1, 4))))
        assert guess_encoding(f"a,b\n1,{word}\n".encode()) == "utf-8"
    assert guess_encoding(b"1,2\n" * 99_999 + "合格,不合格".encode("gbk")) == "gb18030"


def test_a_workbooks_cells_stay_what_they_are():
    book = openpyxl.Workbook()
    for row in [["kind", "x", "typed", "tags"], *[[None, 1.125, "2,5", "a;b"]] * 8]:
        book.active.append(row)
    for area, name in {"A2:A5": "oak", "A6:A9": "ash"}.items():
        book.active.merge_cells(area)
        book.active[area[:2]] = name
    book.save(file := io.BytesIO())
    found = read_table(file)
    assert found.labels.tolist() == ["oak"] * 4 + ["ash"] * 4
    assert found.features.iloc[7].tolist() == [1.125, 2.5, "a;b"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "xls"),
        (b"PAR1\x15", "Parquet"),
        (b'[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "JSON"),
        (zipped({"mimetype": "", "content.xml": ""}).getvalue(), "ods"),
        (zipped({"a.csv": text(), "b.csv": text()}).getvalue(), "several tables"),
        (
            "a\tb\tkind\nc\tc\td\n\t\tclass\n" + table(None, SIZES, SIZES, "ab", separator="\t"),
            "Orange",
        ),
    ],
    ids=lambda value: str(value[:5]),
)
def test_other_formats_are_refused_by_name(content, words):
    with pytest.raises(ValueError, match=words):
        read(content)


def test_every_guess_can_be_overruled_and_a_reading_repeats_itself():
    content = (
        "Title\n" + table("1,2,3", ["1,125", "2,250"], [7, 8, 9], "éa", separator=":")
    ).encode("cp1250")
    choices = {"encoding": "cp1250", "separator": ":", "decimal": ",", "header": 2}
    found = read_table(io.BytesIO(content), categories=["2"], **choices)
    assert found.features.iloc[0].tolist() == [1.125, "7"] and found.labels[0] == "é"
    again = read_dataset([io.BytesIO(content)], **vars(found.reading))
    assert sorted(again.inputs["2"].unique()) == ["7", "8", "9"]


def test_numbers_match_pythons_own_reading():
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=300) * 10.0 ** rng.integers(-3, 9, 300)
    for style in ("{!r}", "{:,.2f}", "{:+.4e}", "$ {:,.0f}"):
        cells = [style.format(number) for number in numbers.tolist()]
        expected = [float(cell.strip("$").replace(",", "")) for cell in cells]
        assert parse_numbers(texts(cells), ".").tolist() == expected
        swapped = [cell.translate({44: ".", 46: ","}) for cell in cells]
        assert parse_numbers(texts(swapped), ",").tolist() == expected
    odd = parse_numbers(texts(["(5)", "1 234 567,5", "0,125", "1e999", "1.2.3", "\u0663"]), ".")
    np.testing.assert_array_equal(odd, [-5, 1234567.5, 0.125, np.nan, np.nan, np.nan])
