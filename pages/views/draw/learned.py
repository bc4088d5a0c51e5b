"""What a correction did to the weights, as the (p − y) x of the lesson."""

import numpy as np

from pages.state.slate import ANSWERS, Correction
from pages.views.draw.answers import called
from pages.widgets.explanation import HATCHING
from pages.widgets.form import link
from softmax_core.arrays import Floats
from softmax_core.models.corrections import unusual_part
from softmax_core.models.model import Model
from softmax_core.pictures import markup
from softmax_core.pictures.weight_tiles import signed


def _weights(model: Model) -> Floats:
    """A row for each answer. The kinds of non-digit count as one."""
    assert model.non_digits is not None and model.path_weights is not None
    rows = np.hstack([np.vstack([model.W, model.non_digits[:, :-1]]), model.path_weights])
    return np.add.reduceat(rows, range(len(ANSWERS)))


def what_changed(correction: Correction) -> str:
    digit, image, right = correction.digit, correction.digit.images, correction.answer
    p, after = correction.before.shares(digit)[0], correction.after.shares(digit)[0]
    error = p - np.eye(len(p))[right]
    shown = [right, int(error.argmax())]  # the weights that gain, and those that lose most
    change = _weights(correction.after) - _weights(correction.before)
    x = correction.before.encode(digit)
    unusual = np.delete(unusual_part(x, "directions", None, digit.paths), x.size, axis=1)
    pictures = [
        markup.ink(image[0], "The drawing that was corrected"),
        *signed(unusual, ["The unusual part of its features"], image / 255)[0],
        *signed(
            change[shown],
            [f"The change in the weights of {ANSWERS[k]}" for k in shown],
            image.repeat(2, axis=0) / 255,
        )[0],
    ]
    captions = [
        "Your drawing",
        "<b>x</b>, what is unusual in it",
        *(
            f"Weights of <b>{ANSWERS[k]}</b> {verb} x<br>p − y = {error[k]:+.2f}".replace("-", "−")
            for k, verb in zip(shown, ("gain", "lose"), strict=True)
        ),
    ]
    return (
        f'<div class="learned">{markup.tiles(pictures, captions, 4)}<div>'
        f'<p class="caption">Learned: this is {called(right)}. Its bar went from {p[right]:.0%} '
        f"to {after[right]:.0%}, for you alone.</p>"
        '<p class="formula">change in weights = −η (p − y) x</p>'
        '<p class="note">p is what the model said, y is what you said, and η is the size of the '
        "step. Training takes the same step. Here x is only what sets this drawing apart, so "
        f"that other digits keep their answers. {link('See the lesson', 'lessons?lesson=gradient')}"
        f"</p>{HATCHING}</div></div>"
    )
