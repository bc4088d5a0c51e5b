"""Names the mistakes in one output: J, dW or db.

Its value at λ = 0 is fitted by a family of mistaken versions. What λ adds to that is the penalty.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import isclose, log

import numpy as np

from softmax_core.homework.examples import (
    CLASSES,
    EXAMPLES,
    FEATURES,
    TINY,
    TYPICAL,
    Example,
    Outputs,
    close,
)
from softmax_core.homework.report import Finding
from softmax_core.homework.submission import Submission
from softmax_core.homework.versions import factor_between, fit
from softmax_core.maths.softmax import Floats

DIVISORS = {
    1: "sums over the examples and never divides",
    FEATURES: "divides by the number of features",
    CLASSES: "divides by the number of classes",
    EXAMPLES - 1: "divides by one less than the number of examples",
    EXAMPLES**2: "divides by the number of examples twice",
    EXAMPLES * CLASSES: "averages over the classes as well as the examples",
    EXAMPLES * FEATURES: "averages over the features as well as the examples",
}
PENALTIES = {
    0: "The penalty in {} is missing, or does not use lam: changing lam changes nothing.",
    2: "The penalty in {} is twice what it should be. Follow the ½ in J through the derivative.",
    1 / 2: "The penalty in {} is half what it should be. Follow the ½ in J through the derivative.",
    1
    / EXAMPLES: "The penalty in {} is divided by the number of examples. Only the loss is a mean.",
    -1: "The penalty in {} has the wrong sign: it rewards large weights.",
}
UNKNOWN = {
    "J": "{} is wrong even without a penalty. Work the example on paper: the scores, the "
    "probabilities, then the log of the true class's alone. Print yours at each step.",
    "dW": "The value of {} is wrong even without a penalty. Move one parameter by 0.001 and see "
    "how far J moves: that slope is what belongs in its place in the gradient.",
}


def known(number: float, table: dict[float, str] | dict[int, str]) -> str | None:
    return next((text for key, text in table.items() if near(number, key)), None)


def near(number: float, other: float) -> bool:
    return isclose(number, other, rel_tol=0.01, abs_tol=1e-4)


@dataclass(frozen=True)
class Diagnosis:
    yours: Submission
    name: str

    def findings(self) -> Iterator[Finding]:
        values = [self.yours(replace(one, lam=0.0))[self.name] for one in TYPICAL]
        if not np.isfinite(values).all():
            yield self.finding(
                "other",
                "There is NaN or infinity in {} on ordinary numbers. Look for a division by zero, "
                "or the log of something that is not a probability.",
                lambda one: not np.isfinite(self.yours(one)[self.name]).all(),
            )
            return
        version, factor = fit(self.name, values) or (None, 0.0)
        if version is None:
            yield self.finding("other", UNKNOWN.get(self.name, UNKNOWN["dW"]), unpenalised)
        else:
            for kind, advice in version.mistakes():
                yield self.finding(
                    kind, advice, lambda one: unpenalised(one) and self.differs(version, one)
                )
            yield from self.of_factor(factor, version)
        yield from self.of_penalty(factor)

    def of_factor(self, factor: float, version: Callable[[Example], Outputs]) -> Iterator[Finding]:
        def sizes_differ(one: Example) -> bool:
            return not close(abs(self.yours(one)[self.name]), abs(version(one)[self.name]))

        if near(factor, 0):
            kind = "intercept" if self.name == "db" else "other"
            yield self.finding(kind, "The examples have no effect on {} yet.", unpenalised)
            return
        if factor < 0:
            advice = (
                "The sign of {} is wrong. A loss is never negative, and a gradient points uphill."
            )
            yield self.finding("sign", advice, unpenalised)
        size = abs(factor)
        if self.name == "J" and (near(size, 1 / log(2)) or near(size, 1 / log(10))):
            yield self.finding("other", "{} needs the natural logarithm.", unpenalised)
        elif not near(size, 1):
            does = known(EXAMPLES / size, DIVISORS) or "divides by the wrong number"
            yield self.finding(
                "divisor",
                f"For {{}}, your code {does}. What is the loss a mean over?",
                lambda one: unpenalised(one) and sizes_differ(one),
            )

    def of_penalty(self, loss_factor: float) -> Iterator[Finding]:
        without_b = [replace(one, b=0 * one.b) for one in TYPICAL]
        added = [self.added(self.yours, one) for one in without_b]
        if not close(np.array([self.added(self.yours, one) for one in TYPICAL]), np.array(added)):
            yield self.finding(
                "intercept",
                "In {}, the intercept is penalised. Only the weights should be.",
                lambda one: not one.W.any() and self.penalty_differs(one),
            )
        if self.name == "db":
            return
        factor = factor_between(added, [self.added(Example.right, one) for one in without_b])
        advice = "The penalty in {} has the wrong size or form. Every weight counts, by its square."
        if factor is not None:
            # A sign or a divisor that is wrong for the whole output has been named already.
            factor = abs(factor) if loss_factor < 0 else factor
            if near(factor, 1) or (near(factor, abs(loss_factor)) and not near(factor, 0)):
                return
            advice = known(factor, PENALTIES) or advice
        yield self.finding(
            "penalty", advice, lambda one: not one.b.any() and self.penalty_differs(one)
        )

    def added(self, function: Callable[[Example], Outputs], example: Example) -> Floats:
        """What λ adds."""
        return function(example)[self.name] - function(replace(example, lam=0.0))[self.name]

    def penalty_differs(self, example: Example) -> bool:
        return not close(self.added(self.yours, example), self.added(Example.right, example))

    def differs(self, function: Callable[[Example], Outputs], example: Example) -> bool:
        return not close(function(example)[self.name], example.right()[self.name])

    def finding(self, kind: str, advice: str, shows: Callable[[Example], bool]) -> Finding:
        """With the simplest example on which this output is wrong, and which `shows` the cause."""
        examples = (
            one
            for one in [*TINY, *TYPICAL]
            if not self.yours.attempt(one).error and self.differs(self.yours, one) and shows(one)
        )
        example = next(examples, TYPICAL[0])
        return Finding(kind, advice, example, self.name, self.yours(example)[self.name])


def unpenalised(example: Example) -> bool:
    return example.lam == 0
