"""How far to go along a direction."""

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.maths.objective import Objective, Point
from softmax_core.maths.parallel import parallel_map
from softmax_core.maths.terms import cross_entropy, weight_decay

AIMED_TRIALS, MOST_TRIALS = 4, 60
FAINT = 1e-5  # of J: so small a gain is lost in the rounding of a difference of scores
SUMMABLE = 1e3  # Adding up larger changes in score would lose digits.


def line_search(
    objective: Objective, point: Point, direction: Floats, flat: float
) -> tuple[float, Point]:
    """The step length at which J's slope has shrunk to `flat` of its first, and the point there."""
    first_slope = float((point.gradient * direction).sum())
    if not first_slope < 0:
        return 0.0, point

    def is_flat(loss: float, slope: float) -> bool:
        return loss <= point.loss and abs(slope) <= flat * -first_slope

    whole = objective.at(point.params + direction)  # Newton's whole step usually does.
    loss, slope = whole.loss, float((whole.gradient * direction).sum())
    if is_flat(loss, slope):
        return 1.0, whole

    # Scores are linear in the step, so no further trial touches X.
    m, faint = len(objective.y), -first_slope < FAINT * point.loss
    change = objective.scores(direction) if faint else whole.scores - point.scores

    def loss_and_slope(step: float) -> tuple[float, float]:
        def chunk_sums(rows: slice) -> tuple[float, float]:
            scores = point.scores[rows] + step * change[rows]
            loss, residual = cross_entropy(scores, objective.y[rows], objective.weights_of(rows))
            return loss, float((residual * change[rows]).sum())

        loss, slope = np.sum(parallel_map(chunk_sums, objective.score_chunks), axis=0) / m
        penalty, decay = weight_decay((point.params + step * direction)[:, :-1], objective.lam)
        return loss + penalty, slope + (decay * direction[:, :-1]).sum()

    short, short_slope, long, long_slope, step = 0.0, first_slope, np.inf, np.inf, 1.0
    for trial in range(MOST_TRIALS):
        if slope < 0:
            short, short_slope = step, slope
        else:
            long, long_slope = step, np.nan_to_num(slope, nan=np.inf)
        # Aim where a straight line through two slopes crosses zero, but always make headway.
        if long == np.inf:
            step *= np.clip(first_slope / min(first_slope - slope, first_slope / 4), 1.3, 4)
        elif trial >= AIMED_TRIALS:  # A wild cell puts a kink in J, which only bisection finds.
            step = max(long / 100, (short * long) ** 0.5)
        else:
            crossing = short_slope / (short_slope - long_slope)
            step = short + (long - short) * np.clip(crossing, 0.2, 0.8)
        loss, slope = loss_and_slope(step)
        if is_flat(loss, slope):
            break
    else:
        step = short
    if np.abs(change).max() * max(step, 1) > SUMMABLE:
        return step, objective.at(point.params + step * direction)
    return step, objective.at(point.params + step * direction, point.scores + step * change)
