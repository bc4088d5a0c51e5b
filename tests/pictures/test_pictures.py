import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from softmax_core.data.built_in import built_in
from softmax_core.pictures import figures, fonts
from softmax_core.pictures.strokes import as_strokes
from softmax_core.pictures.weights import drawn
from softmax_core.runs.settings import Settings
from softmax_core.runs.shipped import opening_run
from softmax_core.runs.training import train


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
    table, run = train(replace(built_in("iris"), class_names=names), Settings()), opening_run()
    drawings = [
        figures.loss_figure(run.snapshots),
        figures.weights_figure(run.model.W, run.dataset.class_names, None, None),
        figures.weights_figure(table.model.W, names, table.model.feature_names, None),
        figures.confusion_figure(np.eye(3, dtype=int), names),
        figures.sweep_figure([0.1, 1], np.array([1, 2]), np.array([2, 1])),
    ]
    for figure in drawings:
        content = figures.figure_bytes(figure, kind, names[0])
        assert (
            b"<svg" in content
            if kind == "svg"
            else Image.open(io.BytesIO(content)).size == (1920, 1080)
        )


@pytest.mark.parametrize("name", ["合格", "Öl", "\U0010fffd"])
def test_a_name_has_its_glyphs_or_the_figure_says_so(name, recwarn):
    figure = figures.confusion_figure(np.eye(2, dtype=int), [name, "b"])
    figures.figure_bytes(figure, "png")
    is_missing = any("missing from font" in str(warning.message) for warning in recwarn)
    assert (figure.get_supxlabel() == fonts.MISSING) == is_missing
