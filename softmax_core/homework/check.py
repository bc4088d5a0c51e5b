"""`check_homework`: answers a student's function for J and its gradient as an assistant would."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from softmax_core.homework.diagnosis import Diagnosis
from softmax_core.homework.examples import OUTPUTS, TINY, TYPICAL, UNUSUAL, close
from softmax_core.homework.overflow import overflows, remark
from softmax_core.homework.report import Finding, Report, listed
from softmax_core.homework.submission import Submission


def check_homework(function: Callable[..., Any]) -> Report:
    """Checks `function(W, b, X, y, lam)`, which returns J, dW and db. Print the report.

    W is (classes, features), b is (classes,), X is (examples, features) and y is (examples,).
    """
    if not callable(function):
        raise ValueError("Pass the function itself, without calling it: check_homework(mine).")
    yours = Submission(function)
    with np.errstate(all="ignore"):
        findings = list(faults(yours))
        understood = as_meant(yours)
        for name in OUTPUTS:
            findings += mistakes_in(understood, name)
        findings = findings or list(failures_elsewhere(yours))
        if not findings:
            return Report([], remark(yours))
        return Report(findings, right_so_far(yours, findings))


def faults(yours: Submission) -> Iterator[Finding]:
    """An exception, or a return value of the wrong form, on the simplest example that has it."""
    if found := yours.attempt(TYPICAL[0]).faults:
        kinds = [kind for kind, _ in found]
        for example in [*TINY, TYPICAL[0]]:
            attempt = yours.attempt(example)
            same_error = type(attempt.error) is type(yours.attempt(TYPICAL[0]).error)
            if same_error and [kind for kind, _ in attempt.faults] == kinds:
                yield from (Finding(kind, advice, example) for kind, advice in attempt.faults)
                return


def as_meant(yours: Submission) -> Submission:
    """A function that expects W or X transposed gets them so, and shows its other mistakes."""
    layouts = [yours, *(Submission(yours.function, names) for names in ("W", "X", "WX"))]
    return next((one for one in layouts if np.isfinite(one(TYPICAL[0])["dW"]).all()), yours)


def mistakes_in(yours: Submission, name: str) -> list[Finding]:
    first = yours.attempt(TYPICAL[0])
    if first.faults and np.isnan(first.outputs[name]).all():
        return []  # There is nothing to read, and `faults` says why.
    findings = list(Diagnosis(yours, name).findings())
    kinds = {finding.kind for finding in findings}
    return findings if "other" in kinds else [*findings, *overflows(yours, name, kinds)]


def failures_elsewhere(yours: Submission) -> Iterator[Finding]:
    """The last word: the first of all the examples on which anything is wrong."""
    hint = "It must work for any sizes, even where a class has no example."
    for example in [*TINY, *TYPICAL, *UNUSUAL]:
        attempt, right = yours.attempt(example), example.right()
        if attempt.faults:
            yield from (Finding(kind, f"{text}\n{hint}", example) for kind, text in attempt.faults)
            return
        for name, value in attempt.outputs.items():
            if not close(value, right[name]):
                advice = f"{{}} is only nearly, or only sometimes, right. {hint}"
                yield Finding("other", advice, example, name, value)
                return


def right_so_far(yours: Submission, findings: list[Finding]) -> str:
    names = [
        name
        for name in OUTPUTS
        if all(finding.output != name for finding in findings)
        and all(close(yours(one)[name], one.right()[name]) for one in TYPICAL + UNUSUAL)
    ]
    return f"Right so far: the numbers in {listed(names)}." if names else ""
