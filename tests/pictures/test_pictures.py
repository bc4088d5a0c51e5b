import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from softmax_core.runs.opening import opening_run
from softmax_core.runs.sweep import sweep

from softmax_core.data.built_in import built_in
from softmax_core.pictures import figures
from softmax_core.pictures.strokes import as_strokes
from softmax_core.pictures.weights import drawn
from softmax_core.runs.settings import Settings


def test_weight_images_share_one_scale_centred_on_zero():
    pictures, limit = drawn(np.repeat([[-2.0], [0], [1]], 784, axis=1))
    assert limit == 2 and [picture[0, 0] for picture in pictures] == [0, 127, 190]


def test_edges_facing_sideways_are_drawn_as_upright_strokes():
    weights = np.zeros((3, 8, 36))
    weights[1, [0, 4]] = 1
    mark = as_strokes(weights.reshape(1, -1))[0, :11, :11]
    assert mark[:, 5].all() and not mark[:, 0].any()


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_figures_render_whatever_the_names(kind):
    names = ("$\\bad$", "<b>x</b>", "=1+1")
    runs = sweep(replace(built_in("iris"), class_names=names), Settings())
    drawings = [
        figures.loss_figure(opening_run()),
        figures.weights_figure(opening_run()),
        figures.weights_figure(runs[0]),
        figures.confusion_figure(np.eye(3, dtype=int), names),
        figures.sweep_figure(runs),
    ]
    for figure in drawings:
        content = figures.figure_bytes(figure, kind)
        assert (
            b"<svg" in content
            if kind == "svg"
            else Image.open(io.BytesIO(content)).size == (1920, 1080)
        )
