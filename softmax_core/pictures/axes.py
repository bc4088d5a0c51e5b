"""A chart's axes: where a value lies on one, and where its ticks go."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from matplotlib.ticker import MaxNLocator

from softmax_core.pictures.numbers import lam_text

_ROUND = MaxNLocator(5, steps=[1, 2, 5, 10])
SMALLEST = 1e-16  # stands in for zero on a log scale


def _plain(value: float) -> str:
    return f"{value:,.6g}".replace("-", "−")


def _percent(share: float) -> str:
    return f"{100 * share:.4g}%"


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    text: Callable[[float], str] = _plain

    def place(self, value: float) -> float:
        """From 0 at the low end to 100 at the high end."""
        if self.log:
            return 100 * math.log(max(value, self.low) / self.low) / math.log(self.high / self.low)
        return 100 * (value - self.low) / (self.high - self.low)

    def ticks(self) -> list[float]:
        if self.log:
            first, last = math.floor(math.log10(self.low)), math.ceil(math.log10(self.high))
            factors = (1, 2, 5) if last - first <= 2 else (1, 3) if last - first <= 3 else (1,)
            powers = range(first, last + 1, 1 + (last - first) // 7)
            ticks = [float(f"{factor}e{power}") for power in powers for factor in factors]
        else:
            ticks = [round(tick, 12) + 0 for tick in _ROUND.tick_values(self.low, self.high)]
            if isinstance(self.high, int) and self.text is _plain:  # a count
                ticks = [tick for tick in ticks if tick % 1 == 0]
        return [tick for tick in ticks if self.low <= tick <= self.high]


def fitted_axis(title: str, values: Iterable[float]) -> Axis:
    """From one round number to another, round all the values."""
    known = list(values) or [0, 1]
    low, high = min(known), max(known)
    ticks = _ROUND.tick_values(low, max(high, low + 1e-3))
    return Axis(title, round(float(ticks[0]), 12), round(float(ticks[-1]), 12))


def percent_axis(title: str, shares: Iterable[float] = (0, 1)) -> Axis:
    fitted = fitted_axis(title, shares)
    high = min(1, fitted.high)
    return Axis(title, max(0, min(fitted.low, high - 0.01)), high, text=_percent)


def loss_axis(losses: Iterable[float], title: str = "Loss (log scale)") -> Axis:
    """Its ends move only when a curve reaches them, so that it holds still during training."""
    logs = [math.log10(max(loss, SMALLEST)) for loss in losses] or [0]
    top = 10 ** math.floor(max(logs))
    highest = next(top * factor for factor in (3, 10) if top * factor >= 10 ** max(logs))
    return Axis(title, 10.0 ** math.floor(min(*logs, -0.1)), float(f"{highest:g}"), True, lam_text)
