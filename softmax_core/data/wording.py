"""Counts and lists, as notes and refusals put them."""

from collections.abc import Sequence

MOST_LISTED = 12


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(f"“{name[:60]}”" for name in names[:MOST_LISTED])
    return shown + " and more" * (len(names) > MOST_LISTED)


def lines_named(numbers: Sequence[int]) -> str:
    shown = ", ".join(map(str, numbers[:MOST_LISTED]))
    return f"line{'s' * (len(numbers) > 1)} {shown}" + " and more" * (len(numbers) > MOST_LISTED)
