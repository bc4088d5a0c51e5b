"""Parts a row of marks, be they pen strokes or pieces of a photo's ink, into digits.

A group of marks has a cost, for how they lie and for how little they look like one digit to a
model. The cheapest grouping wins. The costs are in log odds: they were fitted to numbers composed
from pen digits and generated forms, and rounded.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import logit

from softmax_core.arrays import Floats

Group = tuple[int, ...]  # indices of marks, ascending

MOST_MARKS = 6  # in one digit of several
SLANTS = np.array([0, 0.2, 0.4])  # at which neighbours may lean over each other
# For two marks in one digit: in any case, for being one above the other, and for being level.
PAIR_COSTS = np.array([-0.2, -5.3, 6.4])
# For a digit: in any case, for being short, and for being wide.
GROUP_COSTS = np.array([1.3, 5, 4])
DOUBTS = -5.6, 2  # the least and the most that the model's doubt can cost


def group_marks(
    marks: list[Floats], sureness: Callable[[list[Group]], Floats], trust: float
) -> list[Group]:
    """The digits, left to right. A mark is an array of (x, y) points.

    `sureness` gives the probability of each group's likeliest digit, and `trust` weighs its odds.
    """
    everything = tuple(range(len(marks)))
    if len(marks) < 2:
        return [everything] * len(marks)
    low = np.array([mark.min(axis=0) for mark in marks])
    high = np.array([mark.max(axis=0) for mark in marks])
    height = max((high - low)[:, 1].max(), (high - low).max() / 2) or 1
    apart = np.triu(_pair_measures([mark / height for mark in marks]) @ PAIR_COSTS, 1)

    # A digit's marks follow each other in time or, if a crossbar came late, in space.
    place = 0.7 * low[:, 0] + 0.3 * high[:, 0]
    orders = {everything, tuple(np.argsort(place).tolist())}
    groups = sorted({everything} | {g for order in orders for _, _, g in _runs(order)})
    member = np.array([[i in group for i in everything] for group in groups])
    wide, tall = (
        np.where(member[..., None], high, -np.inf).max(axis=1)
        - np.where(member[..., None], low, np.inf).min(axis=1)
    ).T / height
    shape = np.column_stack([np.ones(len(groups)), (0.7 - tall).clip(0), (wide - 1).clip(0, 1)])
    lying = ((member @ apart) * member).sum(axis=1) + shape @ GROUP_COSTS
    cost = dict(zip(groups, lying.tolist(), strict=True))

    # Doubt only adds cost, so the model need see no more than the groups that take the lead.
    judged = set[Group]()
    while True:
        _, best = min((cost[everything], [everything]), *(_cheapest(o, cost) for o in orders))
        if not (fresh := [group for group in best if group not in judged]):
            return sorted(best, key=lambda group: place[list(group)].mean())
        doubts = np.clip(-trust * logit(sureness(fresh)), *DOUBTS) - DOUBTS[0]
        for group, doubt in zip(fresh, doubts, strict=True):
            cost[group] += doubt
        judged.update(fresh)


def _pair_measures(marks: list[Floats]) -> Floats:
    """(marks, marks, measures), for marks in a row of height 1."""
    points, starts = np.vstack(marks), np.cumsum([0, *map(len, marks[:-1])])

    def spans(values: Floats) -> tuple[Floats, Floats, Floats]:
        """For each pair: what their ranges share (a gap is negative), the lesser, and the union."""
        low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
        shared = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)
        size = high - low
        return shared, np.minimum(size[:, None], size), size[:, None] + size - shared

    shared_x, narrower, _ = spans(points[:, :1] + points[:, 1:] * SLANTS)
    shared_y, _, both_y = spans(points[:, 1])
    stacked = ((shared_x + 0.1) / (narrower + 0.1)).clip(0, 1).min(axis=2)
    level = shared_y.clip(0) / (both_y + 0.01)
    return np.stack([np.ones_like(level), stacked, level], axis=2)


def _runs(order: Group) -> list[tuple[int, int, Group]]:
    return [
        (start, end, tuple(sorted(order[start:end])))
        for end in range(1, len(order) + 1)
        for start in range(max(0, end - MOST_MARKS), end)
    ]


def _cheapest(order: Group, cost: dict[Group, float]) -> tuple[float, list[Group]]:
    """The best way to cut `order` into runs, built from the best ways to cut its beginnings."""
    best = {0: (0.0, list[Group]())}
    for start, end, group in _runs(order):
        way = best[start][0] + cost[group], [*best[start][1], group]
        best[end] = min(best.get(end, way), way)
    return best[len(order)]
