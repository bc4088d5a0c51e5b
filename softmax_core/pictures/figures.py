"""Matplotlib figures for slides. They use `Figure`, since `pyplot` is not safe across visitors."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from softmax_core.arrays import Floats, Ints
from softmax_core.pictures.fonts import find_glyphs
from softmax_core.pictures.png import PENALTY, TRAINING, VALIDATION
from softmax_core.pictures.weights import COLOUR_MAP, colour_limit, drawn, strongest_features
from softmax_core.solvers.snapshot import Snapshot

LABEL_SIZE = 15


def figure_bytes(figure: Figure, file_format: str, title: str = "") -> bytes:
    figure.suptitle(title, fontsize=13, parse_math=False, wrap=True)
    find_glyphs(figure)
    file = io.BytesIO()
    figure.savefig(file, format=file_format, dpi=192)
    return file.getvalue()


def _slide() -> Figure:
    return Figure(figsize=(10, 5.625), layout="constrained")


def _label(axes: Axes, x: str, y: str) -> None:
    axes.set_xlabel(x, fontsize=LABEL_SIZE)
    axes.set_ylabel(y, fontsize=LABEL_SIZE)
    axes.tick_params(labelsize=12)
    axes.spines[["top", "right"]].set_visible(False)


def _name_ticks(axes: Axes, across: Sequence[str], down: Sequence[str]) -> None:
    """Names are plain text: Matplotlib would read $…$ as a formula."""
    size, slanted = min(12, 300 / max(len(across), len(down))), max(map(len, across)) > 3
    style: dict[str, Any] = {"parse_math": False, "fontsize": size}
    tilt: dict[str, Any] = {"rotation": 40, "ha": "right"} if slanted else {}
    axes.set_xticks(range(len(across)), [name[:30] for name in across], **style, **tilt)
    axes.set_yticks(range(len(down)), [name[:30] for name in down], **style)


def loss_figure(snapshots: Sequence[Snapshot]) -> Figure:
    axes = (figure := _slide()).subplots()
    x, J, data = np.array([(s.iteration, s.loss, s.data_loss) for s in snapshots]).T
    axes.plot(x, data, color=TRAINING, linewidth=2.5, label="Training data loss")
    axes.plot(x, J, color=PENALTY, linewidth=2, label="J = data loss + penalty")
    axes.fill_between(x, data, J, color=PENALTY, alpha=0.25, linewidth=0, label="Penalty")
    if snapshots[-1].validation_loss is not None:
        validation = np.array([s.validation_loss for s in snapshots])
        axes.plot(
            x, validation, "--", color=VALIDATION, linewidth=2.5, label="Validation data loss"
        )
    axes.set_yscale("log")
    axes.legend(fontsize=13, frameon=False)
    _label(axes, "Iteration", "Loss")
    return figure


def weights_figure(
    W: Floats, names: Sequence[str], feature_names: Sequence[str] | None, behind: Floats | None
) -> Figure:
    figure = _slide()
    if feature_names is not None:
        shown, limit = strongest_features(W), colour_limit(W)
        axes = figure.subplots()
        axes.imshow(W[:, shown], COLOUR_MAP, vmin=-limit, vmax=limit, aspect="auto")
        _label(axes, "Feature", "Class")
        _name_ticks(axes, [feature_names[j] for j in shown], names)
    else:
        rows = max(1, round((len(names) / 2.5) ** 0.5))
        grid = figure.subplots(rows, -(-len(names) // rows), squeeze=False)
        for axes in grid.flat:
            axes.set_axis_off()
        pictures, limit = drawn(W, behind)
        for axes, name, picture in zip(grid.flat, names, pictures, strict=False):
            axes.imshow(picture, COLOUR_MAP, vmin=0, vmax=254, interpolation="none")
            axes.set_title(name[:30], fontsize=36 / rows, parse_math=False)
    scale = ScalarMappable(Normalize(-limit, limit), COLOUR_MAP)
    figure.colorbar(scale, ax=figure.axes, shrink=0.7).set_label("Weight", fontsize=LABEL_SIZE)
    return figure


def confusion_figure(confusion: Ints, names: Sequence[str]) -> Figure:
    axes = (figure := _slide()).subplots()
    shade = np.log1p(confusion) / np.log1p(confusion.max())
    axes.imshow(shade, "Blues", aspect="auto")
    if len(names) <= 20:
        for (true, predicted), count in np.ndenumerate(confusion):
            colour = "white" if shade[true, predicted] > 0.6 else "black"
            axes.text(predicted, true, str(count), ha="center", va="center", color=colour)
    _label(axes, "Predicted class", "True class")
    _name_ticks(axes, names, names)
    return figure


def sweep_figure(lams: Sequence[float], training: Floats, validation: Floats) -> Figure:
    """Of the data losses at each λ."""
    axes = (figure := _slide()).subplots()
    axes.plot(lams, training, color=TRAINING, linewidth=2.5, label="Training")
    axes.plot(lams, validation, "--", color=VALIDATION, linewidth=2.5, label="Validation")
    best = lams[int(validation.argmin())]
    axes.axvline(best, color="grey", linestyle=":", label=f"Best on validation: λ = {best:g}")
    axes.set_xscale("log")
    axes.legend(fontsize=13, frameon=False)
    _label(axes, "λ", "Data loss")
    return figure
