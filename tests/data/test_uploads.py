import gzip
import hashlib
import io
import struct

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from softmax_core import load_mnist
from softmax_core.assets import asset
from softmax_core.data.built_in import built_in
from softmax_core.data.dataset import even_shuffle
from softmax_core.data.encoding import fit_encoding
from softmax_core.data.uploads import read_dataset
from softmax_core.runs.settings import Settings
from softmax_core.runs.split import split

train = load_mnist()[0]
IMAGES, LABELS = train.images[:300], train.labels[:300]


def kaggle(images=IMAGES, labels=LABELS, header=True):
    table = pd.DataFrame(images.reshape(-1, 784), columns=[f"pixel{i}" for i in range(784)])
    if labels is not None:
        table.insert(0, "label", labels)
    return io.BytesIO(table.to_csv(index=False, header=header).encode())


def idx(array, pack=bytes):
    head = struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape)
    return io.BytesIO(pack(head + array.astype(np.uint8).tobytes()))


def examples(images, labels):
    return sorted(zip(map(bytes, images), labels.tolist(), strict=True))


def test_mnist_is_the_original():
    content = gzip.decompress(asset("mnist", "train-images-idx3-ubyte.gz").read_bytes())
    assert hashlib.md5(content).hexdigest() == "6bbc9ace898e44ae57da46a324031adb"
    assert [part.images.shape for part in load_mnist()] == [(60_000, 28, 28), (10_000, 28, 28)]


@pytest.mark.parametrize(
    "files", [[kaggle()], [kaggle(header=False)], [idx(LABELS), idx(IMAGES, gzip.compress)]]
)
def test_image_files_keep_every_image_with_its_label(files):
    data = read_dataset(files)
    together = np.vstack([data.inputs, data.test_inputs]), np.append(data.labels, data.test_labels)
    assert examples(*together) == examples(IMAGES, LABELS)
    assert data.digits and len(data.test_labels) == 60


def test_four_idx_files_keep_their_split_and_repeats_are_counted():
    data = read_dataset(
        [idx(IMAGES[195:]), idx(LABELS[:200]), idx(LABELS[195:]), idx(IMAGES[:200])]
    )
    np.testing.assert_array_equal(data.test_inputs, IMAGES[195:])
    assert "training rows: 5." in data.notes[-1]


def test_ten_classes_are_not_taken_for_digits_on_their_names_alone():
    assert not read_dataset([idx(IMAGES), idx((LABELS + 1) % 10)]).digits


def test_bad_idx_files():
    with pytest.raises(ValueError, match="as many labels"):
        read_dataset([idx(IMAGES), idx(LABELS[:9])])
    with pytest.raises(ValueError, match="damaged"):
        read_dataset([io.BytesIO(idx(IMAGES).getvalue()[:999]), idx(LABELS)])


def test_any_stretch_of_the_shuffle_holds_every_class():
    labels = np.repeat([0, 1, 2], [100, 50, 1])
    shuffled = labels[even_shuffle(labels)]
    assert 2 in shuffled[:3] and np.bincount(shuffled[-30:]).tolist() == [20, 10]


def test_encoding_matches_a_scikit_learn_pipeline():
    training = pd.DataFrame({"a": [1, np.nan, 4, 9], "b": [2.0] * 4, "c": list("xyxz")})
    new = pd.DataFrame({"c": list("zq"), "b": [3.0, 2], "a": [np.nan, 5]})
    peer = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ["a", "b"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["c"]),
    )
    np.testing.assert_allclose(
        fit_encoding(training).encode(new), peer.fit(training).transform(new)
    )
    with pytest.raises(ValueError, match="needs a column “a”"):
        fit_encoding(training).encode(new[["b", "c"]])


def test_scaling_is_fitted_on_the_training_rows_alone():
    parts = split(built_in("wine"), Settings(seed=3))
    np.testing.assert_allclose(parts.X[:].mean(axis=0), 0, atol=1e-12)
    assert np.abs(parts.validation_X[:].mean(axis=0)).max() > 0.05
