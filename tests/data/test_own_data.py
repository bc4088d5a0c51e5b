import gc
import io

import pandas as pd
import pytest

from pages.live import shared_uploads
from pages.state.own_data import OwnData
from softmax_core import Settings, read_dataset
from tests.data.test_guesses import SIZES, digits, table

TABLE = table("id,size,grade,label", range(30), SIZES, [1, 2, 3], "ab")


def uploaded(content=TABLE, name="mine.csv", link="mnist", data=None):
    data = data or OwnData()
    data.add(data.take([io.BytesIO(content.encode())], [name]), link)
    return data


def test_an_id_chosen_as_label_does_not_end_up_in_training():
    file = uploaded().file
    for label in ("id", "label"):
        file.choose("label", label)
        file.read()
    assert list(file.dataset.inputs) == ["size", "grade"]


def test_a_failed_upload_changes_nothing():
    data = uploaded()
    before = data.file
    for content in ("", "a,b\n1,2\n1,2\n1,2,3\n"):
        with pytest.raises(ValueError):
            uploaded(content, data=data)
        assert data.file is before


def test_a_link_and_a_script_repeat_changed_choices():
    file = uploaded().file
    assert file.dataset.key.split("-")[2:] == ["3", "0"]  # as in every release
    for part, value in [("header", 2), ("encoding", "cp1252"), ("categories", ["1", "a"])]:
        file.choose(part, value)
        file.read()
    linked = uploaded(link=Settings(data=file.dataset.key).data).file.dataset
    scripted = read_dataset(**file.arguments() | {"sources": [io.BytesIO(TABLE.encode())]})
    assert linked.key == file.dataset.key and linked.inputs["1"].dtype == object
    for dataset in (linked, scripted):
        pd.testing.assert_frame_equal(dataset.inputs, file.dataset.inputs)


def test_equal_uploads_share_memory_but_no_name_and_others_wait_for_room(monkeypatch):
    gc.collect()
    monkeypatch.setattr(shared_uploads, "BUDGET_MEGABYTES", 0.8)
    pixels, labels = digits()
    content = pixels.assign(label=labels).to_csv(index=False)
    first, second = (uploaded(content, name).file for name in ("a.csv", "b.csv"))
    assert first.upload is second.upload
    assert first.dataset.features("pixels") is second.dataset.features("pixels")
    assert (first.dataset.title, second.dataset.title) == ("a.csv", "b.csv")
    assert "uploads share 0.8 MB" in uploaded(content + "\n").file.result.problem
    del first, second
    assert uploaded(content + "\n").file.dataset
