"""A run's loss above its accuracy, and its figures."""

from collections.abc import Sequence
from dataclasses import replace

from softmax_core.pictures import markup
from softmax_core.pictures.axes import Axis, loss_axis, percent_axis
from softmax_core.pictures.charts import Points, Series, chart, readings
from softmax_core.pictures.numbers import loss_text, percent
from softmax_core.pictures.png import GREY, PENALTY, TRAINING, VALIDATION
from softmax_core.solvers.snapshot import Snapshot


def points_of(snapshots: Sequence[Snapshot], figure: str, against: str = "iteration") -> Points:
    pairs = ((getattr(at, against), getattr(at, figure)) for at in snapshots)
    return [(x, y) for x, y in pairs if y is not None]


def _reading(snapshot: Snapshot) -> str:
    parts = [
        f"Iteration {snapshot.iteration:,}: J = {loss_text(snapshot.loss)}",
        f"Training: {loss_text(snapshot.data_loss)}, {percent(snapshot.accuracy)}",
        f"Penalty: {loss_text(snapshot.penalty)}",
    ]
    if (loss := snapshot.validation_loss) is not None:
        parts.append(f"Validation: {loss_text(loss)}, {percent(snapshot.validation_accuracy)}")
    return "\n".join(parts)


def curves(
    snapshots: Sequence[Snapshot],
    last_iteration: int,
    ghost: Sequence[Snapshot] = (),
    *,
    readable: bool = True,
) -> str:
    """`ghost` is an earlier run, to compare with. A `readable` chart answers the pointer."""
    x, alt = Axis("Iteration", 0, max(1, last_iteration)), f"to iteration {snapshots[-1].iteration}"
    J, data = points_of(snapshots, "loss"), points_of(snapshots, "data_loss")
    earlier = points_of([at for at in ghost if at.iteration <= last_iteration], "loss")
    losses = [
        Series("Training", data, TRAINING),
        Series("", [*J, *data[::-1]], PENALTY, "area"),
        Series("J, with the penalty", J, PENALTY),
        Series("Validation", points_of(snapshots, "validation_loss"), VALIDATION, "dashed"),
        Series("Last run's J", earlier, GREY, "ghost"),
    ]
    accuracies = [
        Series("", points_of(snapshots, "accuracy"), TRAINING),
        Series("", points_of(snapshots, "validation_accuracy"), VALIDATION, "dashed"),
    ]
    losses = [one for one in losses if one.points]
    y = loss_axis(loss for one in losses for _, loss in one.points)
    overlay = readings(x, {at.iteration: _reading(at) for at in snapshots}) if readable else ""
    return (
        '<div class="curves">'
        + chart(losses, replace(x, title=""), y, f"Loss up {alt}", 13.5, overlay=overlay)
        + chart(accuracies, x, percent_axis("Accuracy"), f"Accuracy up {alt}", 7)
        + "</div>"
    )


def run_figures(snapshot: Snapshot, test_accuracy: float | None) -> str:
    return markup.figures(
        {
            "Loss J": loss_text(snapshot.loss),
            "Training accuracy": percent(snapshot.accuracy),
            "Validation accuracy": percent(snapshot.validation_accuracy),
            "Test accuracy": percent(test_accuracy),
        }
    )
