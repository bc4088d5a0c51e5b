import io

import numpy as np
import pytest
from PIL import Image, ImageOps
from scipy import ndimage

from benchmarks.photo_like import PAPERS, photograph
from softmax_core import load_mnist, load_model
from softmax_core.digits.features import BENDS, deskew, edge_directions, image_features
from softmax_core.digits.strokes import Normalisation, strokes_to_image
from softmax_core.shipping.pen_digits import read_pen_digits
from tests.drawings import DRAWINGS, FILLED_SQUARE, SCRIBBLE

model = load_model("handwriting")


def as_file(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file


@pytest.mark.parametrize("digit", DRAWINGS)
def test_a_digit_reads_alike_at_any_size_and_place_and_with_a_stray_dot(digit):
    strokes = DRAWINGS[digit]
    large = model.read_strokes(strokes)
    assert large.argmax() == digit and model.judge(strokes_to_image(strokes)[None])[1][0]
    tiny = [np.array(stroke) / 64 + 500 for stroke in strokes]
    np.testing.assert_allclose(model.read_strokes(tiny), large, atol=0.02)
    np.testing.assert_array_equal(model.read_strokes([*strokes, [(275, 3)], []]), large)
    assert model.read_strokes(strokes + [np.array(s) + 4 for s in strokes]).argmax() == digit


def test_strokes_are_framed_as_mnist_was():
    image = strokes_to_image(DRAWINGS[4])
    np.testing.assert_allclose(ndimage.center_of_mass(image), 14, atol=0.3)
    assert (image > 127).any(axis=1).sum() in (19, 20, 21)
    corner = strokes_to_image([np.array(s) / 4 for s in DRAWINGS[4]], Normalisation(False, False))
    assert corner[:9, :9].sum() == corner.sum() > 0


@pytest.mark.parametrize("strokes", [SCRIBBLE, FILLED_SQUARE, [[(5, 5)]]])
def test_non_digits_get_probabilities_but_no_verdict(strokes):
    assert model.read_strokes(strokes).sum() == pytest.approx(1)
    assert not model.judge(strokes_to_image(strokes)[None])[1][0]


def test_no_ink_and_bad_strokes():
    assert model.read_strokes([]) is None and model.read_strokes([[]]) is None
    for strokes in ([[(1, np.nan)]], [(1, 2)], "seven", None, [[(1, 2, 3)]]):
        with pytest.raises(ValueError, match="list of strokes"):
            model.read_strokes(strokes)


def test_deskewing_stands_a_slanted_line_up():
    image = np.zeros((1, 28, 28), np.float32)
    image[0, np.arange(4, 24), np.arange(4, 24)] = 1
    np.testing.assert_allclose(deskew(image)[0, 4:24] @ np.arange(28), 13.5, atol=1e-3)


def test_a_vertical_bar_has_edges_facing_left_and_right():
    image = np.zeros((1, 28, 28), np.float32)
    image[0, 4:24, 13:16] = 1
    by_bend_and_direction = edge_directions(image)[0].sum(axis=(2, 3))
    strongest = np.argwhere(by_bend_and_direction > 0.9 * by_bend_and_direction.max())
    assert strongest.tolist() == [[BENDS.index("straight"), 0], [BENDS.index("straight"), 4]]


def test_a_disc_is_convex_and_a_ring_is_concave_too():
    radius = np.hypot(*(np.indices((1, 28, 28), np.float32)[1:] - 14))
    disc = (9 - radius).clip(0, 2) / 2
    for image, is_hollow in ((disc, False), (disc * (radius - 3).clip(0, 2) / 2, True)):
        concave, _, convex = np.square(edge_directions(image)).sum(axis=(0, 2, 3, 4))
        assert convex > 10 and (concave > 10) == is_hollow


@pytest.mark.parametrize("kind", ["pixels", "deskewed", "directions"])
def test_features_do_not_depend_on_the_batch(kind):
    images = load_mnist()[0].images[:300].copy()
    images[0] = 0
    together = image_features(images, kind)
    assert np.isfinite(together).all()
    np.testing.assert_allclose(image_features(images[299:], kind), together[299:], atol=1e-3)


@pytest.mark.parametrize("paper", PAPERS)
def test_photos_on_any_paper(paper):
    rng = np.random.default_rng(0)
    read = [
        model.read_image(photograph(DRAWINGS[digit], rng, paper)).argmax() for digit in (2, 4, 7)
    ]
    assert read == [2, 4, 7]


@pytest.mark.parametrize("paper", PAPERS)
def test_blank_pages_give_no_prediction(paper):
    rng = np.random.default_rng(1)
    assert all(model.read_image(photograph([], rng, paper)) is None for _ in range(12))


def test_formats_transparency_and_rotation():
    ink = Image.fromarray(strokes_to_image(DRAWINGS[7])).resize(
        (200, 200), Image.Resampling.BICUBIC
    )
    dark, exif = ImageOps.invert(ink), Image.Exif()
    exif[0x0112] = 6
    files = [as_file(dark, kind) for kind in ("PNG", "JPEG", "WEBP")]
    files += [as_file(ink), as_file(dark.convert("P")), as_file(dark.convert("CMYK"), "JPEG")]
    files += [
        as_file(dark.rotate(90), "JPEG", exif=exif),
        as_file(Image.fromarray(np.asarray(dark, np.uint16) * 257)),
    ]
    for colour in ("black", "white"):
        layer = Image.new("RGBA", ink.size, colour)
        layer.putalpha(ink)
        files.append(as_file(layer))
    assert [model.read_image(file).argmax() for file in files] == [7] * len(files)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (300, 200)])
@pytest.mark.parametrize("colour", ["white", "black", (0, 0, 0, 0)])
def test_blank_pages(size, colour):
    assert model.read_image(as_file(Image.new("RGBA", size, colour))) is None


def test_bad_pictures_are_refused():
    whole = photograph(DRAWINGS[1], np.random.default_rng(0)).getvalue()
    cases = [
        (io.BytesIO(whole[:2000]), "not a whole"),
        (as_file(Image.new("L", (9, 9)), "BMP"), "PNG, JPEG or WebP"),
        (as_file(Image.new("1", (9000, 9000))), "megapixels"),
        (io.BytesIO(bytes(31_000_000)), "30 MB"),
    ]
    for file, words in cases:
        with pytest.raises(ValueError, match=words):
            model.read_image(file)


def test_unipen_strokes_are_turned_upright():
    text = b'.SEGMENT DIGIT 0 ? "8"\n.COMMENT 8 12 224\n'
    text += b".PEN_DOWN\n 1 2\n 3 4\n.PEN_UP\n.DT 100\n.PEN_DOWN\n.PEN_UP\n"
    (digit,) = read_pen_digits(io.BytesIO(text))
    assert (digit.label, digit.writer, np.array(digit.strokes).tolist()) == (
        8,
        12,
        [[[1, -2], [3, -4]]],
    )
