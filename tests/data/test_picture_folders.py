import io

import numpy as np
import pytest
from PIL import Image

from benchmarks.photo_like import photograph
from softmax_core import Settings, load_mnist, read_dataset, train
from softmax_core.digits.photos import photo_to_image
from tests.data.test_guesses import zipped
from tests.drawings import DRAWINGS

IMAGES = load_mnist()[0].images


def png(image):
    Image.fromarray(255 - image).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def folders(classes, each):
    count = classes * each
    return zipped({f"mine/星{i % classes}/{i}.png": png(IMAGES[i]) for i in range(count)})


@pytest.mark.parametrize(("classes", "each"), [(2, 1), (2, 2), (2, 3), (7, 1)])
def test_a_few_pictures_are_taken_as_they_are_and_every_class_is_trained(classes, each):
    data = read_dataset([folders(classes, each)])
    assert data.class_names == tuple(f"星{k}" for k in range(classes))
    found = zip([*data.inputs, *data.test_inputs], [*data.labels, *data.test_labels], strict=True)
    expected = {(IMAGES[i].tobytes(), i % classes) for i in range(classes * each)}
    assert {(image.tobytes(), label) for image, label in found} == expected
    run = train(data, Settings(solver="auto"))
    assert set(run.model.predict_proba(data.inputs).argmax(axis=1)) == set(range(classes))
    assert 0 <= run.test_accuracy <= 1
    assert run.model.read_strokes(DRAWINGS[7]).shape == (classes,)


def test_photos_are_redrawn_and_what_is_skipped_is_named():
    photo = photograph(DRAWINGS[7], np.random.default_rng(0))
    files = {"a/1.jpg": photo.getvalue(), "b/1.png": png(IMAGES[0]), "b/2.png": b"broken"}
    data = read_dataset([zipped(files)])
    np.testing.assert_array_equal(data.inputs[0], photo_to_image(photo))
    assert "“b/2.png”" in data.notes[0]


@pytest.mark.parametrize(("names", "framing"), [("17", "digit"), ("IZ", "symbol")])
def test_a_model_frames_new_pictures_as_its_zip_was_framed(names, framing):
    rng = np.random.default_rng(0)
    photos = [photograph(DRAWINGS[k], rng).getvalue() for k in (1, 7)]
    data = read_dataset([zipped({f"{n}/1.jpg": p for n, p in zip(names, photos, strict=True)})])
    model = train(data, Settings(solver="auto")).model
    assert model.framing == framing
    expected = model.predict_proba(data.inputs)[data.labels == 1][0]
    np.testing.assert_allclose(model.read_image(io.BytesIO(photos[1])), expected, rtol=1e-4)
