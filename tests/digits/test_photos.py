import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks.photo_like import PAPERS, cropped_scan, photograph
from softmax_core import load_model
from tests.drawings import DRAWINGS

model = load_model("handwriting")


@pytest.mark.parametrize("paper", PAPERS[:3])
def test_a_margin_line_is_no_digit(paper):
    rng, size = np.random.default_rng(0), (800, 600)
    for digit in (1, 3, 7):
        assert model.read_image(photograph([], rng, paper, size, margin=True)) is None
        photo = photograph(DRAWINGS[digit], rng, paper, size, margin=True)
        assert model.read_image(photo).argmax() == digit


def test_nor_is_the_margin_line_of_a_page_on_a_desk():
    desk = Image.new("L", (1000, 900), 70)
    ImageDraw.Draw(desk).rectangle((200, 150, 800, 750), 235)
    ImageDraw.Draw(desk).line((300, 150, 310, 750), 150, 2)
    desk.save(file := io.BytesIO(), "PNG")
    assert model.read_image(file) is None


@pytest.mark.parametrize("digit", DRAWINGS)
def test_a_digit_cropped_to_its_ink(digit):
    rng = np.random.default_rng(digit)
    read = [model.read_image(cropped_scan(DRAWINGS[digit], rng)).argmax() for _ in range(4)]
    assert read == [digit] * 4


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_damaged_exif_tag_spoils_neither_the_picture_nor_its_turn(kind):
    sideways = Image.open(cropped_scan(DRAWINGS[2], np.random.default_rng(1))).resize((60, 80))
    sideways = sideways.rotate(90, expand=True)
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x011A: 72.0, 0x0128: 2, 0x0131: "An app"})
    for tag in (b"\x01\x1a", b"\x01\x28", b"\x01\x31"):
        for value_type in (1, 2, 5, 7, 11):
            damaged = bytearray(exif.tobytes())
            damaged[damaged.index(tag) + 3] = value_type
            sideways.save(file := io.BytesIO(), kind, exif=bytes(damaged))
            assert model.read_image(file).argmax() == 2


def test_faint_chalk_is_read_and_a_faint_line_down_the_board_is_not():
    board = Image.new("L", (600, 450), 30)
    ImageDraw.Draw(board).line((100, 0, 130, 450), 62, 3)
    board.save(blank := io.BytesIO(), "PNG")
    assert model.read_image(blank) is None
    ImageDraw.Draw(board).line((280, 120, 420, 120, 330, 340), 62, 8)
    board.save(written := io.BytesIO(), "PNG")
    assert model.read_number(written) == "7"
