"""What the check tells a student."""

import textwrap
from dataclasses import dataclass

import numpy as np

from softmax_core.homework.examples import Example
from softmax_core.maths.softmax import Floats

# One that can cause or hide another comes before it, and the guess comes last.
KINDS = ("shape", "axis", "overflow", "sign", "divisor", "penalty", "intercept", "other")


@dataclass(frozen=True)
class Finding:
    kind: str
    advice: str  # If there is an output, {} stands for its name.
    example: Example
    output: str | None = None
    yours: Floats | None = None


@dataclass(frozen=True, repr=False)
class Report:
    """Prints as advice."""

    findings: list[Finding]
    remark: str = ""

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def mistakes(self) -> list[str]:
        """Their kinds, likeliest first."""
        return sorted({finding.kind for finding in self.findings}, key=KINDS.index)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        verdict = "Passed: J, dW and db are right." if self.passed else "Not yet."
        parts = [
            f"{number}. {'To work on' if kind == 'other' else kind.capitalize()}\n"
            + textwrap.indent(explain([one for one in self.findings if one.kind == kind]), "   ")
            for number, kind in enumerate(self.mistakes, 1)
        ]
        return "\n\n".join(filter(None, [verdict, *parts, wrap(self.remark)]))


def explain(findings: list[Finding]) -> str:
    """Each piece of advice once, and one example."""
    outputs: dict[str, list[str]] = {}
    for finding in findings:
        outputs.setdefault(finding.advice, []).extend(filter(None, [finding.output]))
    lines = [
        wrap(advice.format(listed(names)) if names else advice) for advice, names in outputs.items()
    ]
    first = min(findings, key=lambda finding: finding.example.X.size)
    lines += ["The smallest example that shows it:", textwrap.indent(str(first.example), "    ")]
    if first.output and first.yours is not None:
        right = first.example.right()[first.output]
        lines.append(f"Your {first.output} is {shown(first.yours)}. It should be {shown(right)}.")
    return "\n".join(lines)


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def shown(values: Floats) -> str:
    return str((np.round(values, 4) + 0).tolist())


def wrap(text: str) -> str:
    """Indented lines are quoted code, and stay whole."""
    lines = text.splitlines()
    return "\n".join(line if line.startswith(" ") else textwrap.fill(line, 88) for line in lines)
