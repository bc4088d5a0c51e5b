"""The weights of several runs, row above row, and their differences."""

from collections.abc import Mapping

import numpy as np

from pages.widgets.form import Form
from softmax_core.arrays import Floats
from softmax_core.pictures import markup
from softmax_core.pictures.weight_tiles import heat_map, legend, signed
from softmax_core.pictures.weights import centred
from softmax_core.runs.run import Run


def _layout(run: Run) -> object:
    return run.dataset.class_names, run.model.feature_names or run.features


def _images(rows: Mapping[str, Floats], like: Run) -> str:
    """All on one scale, so that a small difference looks small."""
    names, count = like.dataset.class_names, len(like.dataset.class_names)
    behind = None if like.class_means is None else np.tile(like.class_means, (len(rows), 1, 1))
    alts = (f"Weights of class {name}" for name in names * len(rows))
    images, limit = signed(np.vstack(list(rows.values())), alts, behind)
    lines = [
        [label, *images[i * count : (i + 1) * count], f"{np.linalg.norm(W):.3g}"]
        for i, (label, W) in enumerate(rows.items())
    ]
    header = ["Weights", *markup.class_labels(names), "‖W‖"]
    return markup.table(header, lines, "Weights side by side", "cells sums") + legend(limit)


def weight_rows(runs: Mapping[str, Run], form: Form) -> str:
    """`runs` are by their labels, in HTML. Each later one is set against the first."""
    if not runs:
        return ""
    like = [*runs.values()][-1]
    centre = form.switch("centre", "Centre the weights")
    rows = {
        label: centred(run.model.W) if centre else run.model.W
        for label, run in runs.items()
        if _layout(run) == _layout(like)
    }
    left_out = len(runs) - len(rows)
    (first, base), *others = rows.items()
    rows |= {f"Difference: {label} − {first}": W - base for label, W in others}
    if like.model.feature_names:
        labels = markup.class_labels(like.dataset.class_names)
        maps = (
            f'<div><p class="caption">{label}: ‖W‖ = {np.linalg.norm(W):.3g}</p>'
            f"{heat_map(W, labels, like.model.feature_names)}</div>"
            for label, W in rows.items()
        )
        view = f'<div class="maps">{"".join(maps)}</div>'
    else:
        view = _images(rows, like)
    notice = (
        "A shift common to all classes, as from pinning one, changes no answer. "
        "Centring removes it, and leaves what really differs."
    )
    other_kind = " Runs on other classes or features are left out." * bool(left_out)
    return form.row(markup.note(notice + other_kind)) + view
