"""Everything that decides a run."""

import re
from dataclasses import dataclass, fields
from typing import get_args

from softmax_core.checks import check_choice, check_number
from softmax_core.data.built_in import BUILT_IN
from softmax_core.digits.features import ImageFeatures
from softmax_core.maths.network import Activation
from softmax_core.maths.objective import Parameterization
from softmax_core.solvers.driver import SOFTMAX_SOLVERS, Solver

MOST_ITERATIONS, MOST_LAM, MOST_SEED, MOST_SIZE = 10_000, 100.0, 999_999, 1_000_000
LEARNING_RATES = 1e-6, 1000.0


@dataclass(frozen=True)
class Settings:
    lam: float = 1e-4
    parameterization: Parameterization = "full"
    iterations: int = 100
    solver: Solver = "lbfgs"
    features: ImageFeatures = "pixels"
    learning_rate: float = 0.5
    training_size: int | None = None  # None: every row that is not for validation
    validation_size: int | None = None  # None: a sixth of the rows, or what training leaves
    intercept: bool = True
    seed: int = 0  # 0 keeps the rows in order; any other shuffles them before the split
    data: str = "mnist"
    width: int = 0  # of the hidden layer; 0 for softmax regression
    activation: Activation = "relu"

    def __post_init__(self) -> None:
        check_number("lam", self.lam, 0, MOST_LAM)
        check_choice("parameterization", self.parameterization, get_args(Parameterization))
        check_number("iterations", self.iterations, 1, MOST_ITERATIONS, whole=True)
        check_choice("solver", self.solver, ("adam", "lbfgs") if self.width else SOFTMAX_SOLVERS)
        check_choice("features", self.features, get_args(ImageFeatures))
        check_number("learning_rate", self.learning_rate, *LEARNING_RATES)
        if self.training_size is not None:
            check_number("training_size", self.training_size, 2, MOST_SIZE, whole=True)
        if self.validation_size is not None:
            check_number("validation_size", self.validation_size, 0, MOST_SIZE, whole=True)
        check_choice("intercept", self.intercept, (True, False))
        check_number("seed", self.seed, 0, MOST_SEED, whole=True)
        if not re.fullmatch(r"file-[0-9a-f]{12}(-[a-z]?[0-9]{1,7}){0,5005}", self.data):
            check_choice("data", self.data, BUILT_IN)
        check_number("width", self.width, 0, 1024, whole=True)
        check_choice("activation", self.activation, get_args(Activation))


def differences(several: list[Settings]) -> list[str]:
    """The names of the settings on which they do not all agree."""
    names = [field.name for field in fields(Settings)]
    return [name for name in names if len({getattr(one, name) for one in several}) > 1]
