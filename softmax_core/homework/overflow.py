"""Tries a student's function on scores that are too large for exp."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from softmax_core.homework.examples import TYPICAL, Example, by_hand, close, raised, with_lead
from softmax_core.homework.report import Finding
from softmax_core.homework.submission import Submission

ONE, TWO = (by_hand(m, m, 2, weights=False, intercepts=True, lam=0.0) for m in (1, 2))
ALL_LARGE = [raised(one, by) for one in (ONE, TYPICAL[0]) for by in (1000, -1000)]
SOME_LARGE = [raised(one, [1000, -1000]) for one in (TWO, TYPICAL[0])]
CERTAIN = [with_lead(2000, one) for one in (TWO, TYPICAL[0])]
CONFIDENTLY_WRONG, CERTAINLY_WRONG = with_lead(-10, TWO), with_lead(-1000, TWO)

OVERFLOW = (
    "Large scores break {}: exp(1000) is too large for a computer, and exp(−1000) rounds to 0. "
    "What can you do to all of one example's scores that changes none of its probabilities?"
)
EPSILON = (
    "{} is too small when the true class is very unlikely. Do you clip the probability, or add "
    "something to it before the log? The log can be had from the scores without that."
)
REMARK = (
    "To go further: your J fails when one class leads by 1000, where a probability rounds to 0. "
    "Ordinary training seldom gets there. Can you find its log without computing it first?"
)


def overflows(yours: Submission, name: str, other_kinds: set[str]) -> Iterator[Finding]:
    def fails(example: Example, tolerance: float) -> bool:
        value = yours(example)[name]
        if other_kinds:  # It is wrong anyway, so only NaN and infinity count.
            return not np.isfinite(value).all()
        return not close(value, example.right()[name], tolerance)

    examples = list(ALL_LARGE)
    if "axis" not in other_kinds:  # Along the wrong axis, these would fail however it is guarded.
        # The log of a probability that has rounded to 0 only earns a remark.
        examples += SOME_LARGE
        examples += [one for one in CERTAIN if name != "J" and not took_log_of_zero(yours, one)]
    examples.sort(key=lambda one: one.X.size)
    trials = [(one, 1e-3, OVERFLOW) for one in examples]  # float32 holds 1000 to four places
    if name == "J":
        trials.append((CONFIDENTLY_WRONG, 1e-4, EPSILON))
    for example, tolerance, advice in trials:
        tame = replace(example, W=example.W / 1000)
        if fails(example, tolerance) and not fails(tame, tolerance):
            yield Finding("overflow", advice, example, name, yours(example)[name])
            return


def took_log_of_zero(yours: Submission, example: Example) -> bool:
    return isinstance(yours.attempt(example).error, ValueError)  # as math.log does


def remark(yours: Submission) -> str:
    return "" if close(yours(CERTAINLY_WRONG)["J"], CERTAINLY_WRONG.right()["J"]) else REMARK
