import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from softmax_core import read_table

ROWS = [
    [
        f"{4 + i * 0.37:.2f}",
        str(3000 + 37 * (i % 7)),
        ["Nord", "Süd"][i % 2],
        ["pear", "plum", "café"][i % 3],
    ]
    for i in range(24)
]
HEADER = ["length", "mass", "side", "fruit"]


def text(rows=ROWS, header=HEADER, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in ([header] if header else []) + rows)


def read(content, encoding="utf-8", **options):
    return read_table(
        io.BytesIO(content.encode(encoding) if isinstance(content, str) else content), **options
    )


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet("Fruit")
    for row in [
        [None, "Harvest"],
        [],
        [None, *HEADER],
        *([None, float(a), int(b), c, d] for a, b, c, d in ROWS),
    ]:
        sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def changed(row, column, value):
    rows = [list(cells) for cells in ROWS]
    rows[row][column] = value
    return text(rows)


VARIANTS = {
    "tabs": text(separator="\t"),
    "spaces": text(separator=" "),
    "decimal commas": text(separator=";").replace(".", ","),
    "grouped thousands": text(
        [[a.replace(".", ","), f"{b[0]}.{b[1:]}", c, d] for a, b, c, d in ROWS], separator=";"
    ),
    "quoted thousands": text([[a, f'"{b[0]},{b[1:]}"', c, d] for a, b, c, d in ROWS]),
    "BOM and CRLF": text(end="\r\n").encode("utf-8-sig"),
    "Windows": text().encode("cp1252"),
    "UTF-16": text(separator="\t").encode("utf-16"),
    "titles": "Harvest, autumn\nSecond line,,,\n\n" + text(),
    "empty rows": text(end="\n\n,,,\n"),
    "trailing separators": text(end=",\n"),
    "footer": text() + "Total,5,,\nSource: the orchard\n",
    "repeated header": text(ROWS[:9]) + text(ROWS[9:]),
    "stray spaces": text(separator=" , "),
    "letter case": changed(4, 3, " PLUM "),
    "index column": text([[str(i), *row] for i, row in enumerate(ROWS)], ["", *HEADER]),
    "gzip": gzip.compress(text().encode()),
    "xlsx": workbook(),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_files_as_people_save_them_read_like_the_clean_one(name):
    table = read(VARIANTS[name])
    expected = pd.read_csv(io.StringIO(text()))
    assert table.labels.tolist() == expected.pop("fruit").tolist()
    assert table.features.to_dict("list") == expected.to_dict("list")


def test_without_a_header_no_row_is_lost():
    table = read(text(header=None))
    assert len(table.labels) == 24 and table.label == "column 4"
    assert len(read(text([row[2:] for row in ROWS], None)).labels) == 24
    assert len(read(text(header=["0", "1", "2", "3"])).labels) == 24


@pytest.mark.parametrize("mark", ["NA", "?", "", "n/a", "#DIV/0!", "inf"])
def test_missing_cells(mark):
    table = read(changed(0, 0, mark))
    assert table.features["length"].isna().tolist() == [True] + [False] * 23
    assert any("1 missing cell" in note for note in table.notes)


def test_notes_say_what_was_done():
    rows = [[f"R{i}", *row] for i, row in enumerate(ROWS)]
    rows[3][-1] = ""
    table = read(text(rows, ["code", *HEADER]), label="FRUIT")
    assert table.notes == ("Left out as ID-like: “code”.", "Dropped 1 row without a label.")
    assert list(read(text(), leave_out=["Mass"]).features) == ["length", "side"]


def test_numeric_labels_stay_numbers():
    labels = read(
        text([[*row[:3], f"{i % 2 + 9}.0"] for i, row in enumerate(ROWS)], ["a", "b", "c", "class"])
    ).labels
    np.testing.assert_array_equal(np.unique(labels), [9, 10])


def zip_bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(60_000_000))
    return file.getvalue()


REFUSED = {
    "empty": lambda: b"",
    "not a CSV": lambda: bytes(range(256)),
    "two rows and two columns": lambda: "a\n1\n2\n",
    "Line 6 has 5 cells": lambda: changed(4, 2, "x,y"),
    "never closed": lambda: changed(20, 3, '"open'),
    "thousands separator": lambda: "a;b\n1,234;x\n2,345;y\n3,456;x\n4,567;y\n",
    "past the limits": lambda: "a,b\n" + "1,2\n" * 1_000_001,
    "limit of 200 MB": lambda: gzip.compress(bytes(201_000_000), 1),
    "200.5 MB, more than the limit": lambda: bytes(200_500_000),
    "unpacked": zip_bomb,
    "not a readable xlsx": lambda: workbook()[:900],
}


@pytest.mark.parametrize("words", REFUSED)
def test_refusals_name_the_cause(words):
    with pytest.raises(ValueError, match=words):
        read(REFUSED[words]())


def test_a_wrong_label_is_explained():
    with pytest.raises(ValueError, match="The columns are “length”"):
        read(text(), label="colour")
    with pytest.raises(ValueError, match="1 different value"):
        read("a,b\n1,x\n2,x\n3,x\n", label="b")
