"""A run's loss above its accuracy, as SVG, so that it can change without a rerun."""

import math
from collections.abc import Callable, Iterable

from matplotlib.ticker import MaxNLocator

from pages.widgets.charts import loss_range
from pages.widgets.markup import dot_label
from pages.widgets.text import loss_text, percent
from softmax_core.pictures.png import PENALTY, TRAINING, VALIDATION
from softmax_core.runs.run import Run, Snapshot

Scale = Callable[[float], float]  # to a percentage of the plot's height, from its top
KEY = {"Training": TRAINING, "Penalty, on top": PENALTY, "Validation": VALIDATION}


def _line(points: list[str], colour: str) -> str:
    dashes = "9 5" if colour == VALIDATION else "none"
    return f'<polyline points="{" ".join(points)}" stroke="{colour}" stroke-dasharray="{dashes}"/>'


def _plot(name: str, shapes: str, columns: Iterable[float], rows: dict[float, str]) -> str:
    """Only the shapes stretch with the plot: its text keeps its size."""
    grid = "".join(f'<line x1="{x:.2f}%" x2="{x:.2f}%" y2="100%"/>' for x in columns) + "".join(
        f'<line x2="100%" y1="{y:.2f}%" y2="{y:.2f}%"/><text x="-8" y="{y:.2f}%">{label}</text>'
        for y, label in rows.items()
    )
    return (
        f'<span class="upright">{name}</span><svg>{grid}'
        f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{shapes}</svg></svg>'
    )


def _loss_ticks(low: float, high: float) -> list[float]:
    first, last = round(math.log10(low)), math.ceil(math.log10(high))
    powers = range(first, last + 1, 1 + (last - first) // 7)
    factors = (1, 2, 3, 5) if last - first <= 2 else (1, 3) if last - first <= 4 else (1,)
    return [
        factor * 10**power for power in powers for factor in factors if factor * 10**power <= high
    ]


def _reading(snapshot: Snapshot) -> str:
    parts = [
        f"Iteration {snapshot.iteration:,}: J = {loss_text(snapshot.loss)}",
        f"Training: {loss_text(snapshot.data_loss)}, {percent(snapshot.accuracy)}",
        f"Penalty: {loss_text(snapshot.penalty)}",
    ]
    if (loss := snapshot.validation_loss) is not None:
        parts.append(f"Validation: {loss_text(loss)}, {percent(snapshot.validation_accuracy)}")
    return "\n".join(parts)


def _readings(snapshots: tuple[Snapshot, ...], last_iteration: int) -> str:
    """A strip for each snapshot, which shows its figures under the pointer."""
    ends = [100 * snapshot.iteration / last_iteration for snapshot in snapshots]
    return "".join(
        f'<i style="left:{start:.2f}%;width:{end - start:.2f}%" class="{"early" * (end < 50)}" '
        f'data-reading="{_reading(at)}"></i>'
        for start, end, at in zip([-2, *ends], ends, snapshots, strict=False)
    )


def curves(shown: Run, last_iteration: int, *, still: bool) -> str:
    """A `still` chart can be read with the pointer."""

    def values(figure: str) -> dict[int, float]:
        pairs = ((snapshot.iteration, getattr(snapshot, figure)) for snapshot in shown.snapshots)
        return {iteration: value for iteration, value in pairs if value is not None}

    def points(figure: str, scale: Scale) -> list[str]:
        return [f"{100 * i / last_iteration:.2f},{scale(v):.2f}" for i, v in values(figure).items()]

    losses = ("loss", "data_loss", "validation_loss")
    low, high = loss_range(loss for figure in losses for loss in values(figure).values())
    floor = 0.8 if max(values("accuracy").values()) > 0.85 else 0

    def by_loss(loss: float) -> float:
        return 100 * math.log(high / max(loss, low)) / math.log(high / low)

    def by_accuracy(accuracy: float) -> float:
        return 100 * (1 - accuracy) / (1 - floor)

    ticks = MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]).tick_values(0, last_iteration)
    columns = {100 * i / last_iteration: f"{i:,.0f}" for i in ticks if i <= last_iteration}
    J, data, validation = (points(figure, by_loss) for figure in losses)
    band = f'<polygon points="{" ".join(J + data[::-1])}" fill="{PENALTY}" opacity="0.3"/>'
    above = _plot(
        "Loss (log scale)",
        band + _line(J, PENALTY) + _line(data, TRAINING) + _line(validation, VALIDATION),
        columns,
        {by_loss(tick): f"{tick:g}" for tick in _loss_ticks(low, high)},
    )
    below = _plot(
        "Accuracy",
        _line(points("accuracy", by_accuracy), TRAINING)
        + _line(points("validation_accuracy", by_accuracy), VALIDATION),
        columns,
        {by_accuracy(tick): f"{tick:.0%}" for tick in (floor, (floor + 1) / 2, 1)},
    )
    key = "".join(
        f"<span>{dot_label(colour, name)}</span>"
        for name, colour in KEY.items()
        if validation or colour != VALIDATION
    )
    labels = "".join(f'<span style="left:{x:.2f}%">{label}</span>' for x, label in columns.items())
    readings = _readings(shown.snapshots, last_iteration) if still else ""
    return (
        f'<div class="curves" role="img" aria-label="Loss and accuracy up to iteration '
        f'{shown.last.iteration}"><div class="key">{key}</div>{above}{below}'
        f'<div class="across">{labels}Iteration</div><div class="readings">{readings}</div></div>'
    )
