"""What a visitor has uploaded."""

from dataclasses import dataclass, field
from typing import Any

from softmax_core.data.dataset import Dataset
from softmax_core.models.model import Model


@dataclass
class OwnData:
    upload: Dataset | None = None  # the latest that was put to use
    readings: dict[str, dict[str, Any]] = field(default_factory=dict)  # how each upload was read
    opened_model: Model | None = None
