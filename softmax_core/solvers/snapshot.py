"""What is kept of one iteration."""

from dataclasses import dataclass

from softmax_core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Snapshot:
    iteration: int
    seconds: float  # of fitting, without pauses, queues or validation
    data_loss: float
    penalty: float
    accuracy: float
    validation_loss: float | None  # cross-entropy alone, like data_loss
    validation_accuracy: float | None
    params: Floats

    @property
    def loss(self) -> float:
        return self.data_loss + self.penalty


FIGURES = (
    "iteration",
    "seconds",
    "data_loss",
    "penalty",
    "accuracy",
    "validation_loss",
    "validation_accuracy",
)
