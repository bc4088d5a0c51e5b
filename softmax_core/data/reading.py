"""How a table is read, as one value, and how a link spells it."""

import io
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from softmax_core.checks import check_choice, check_number
from softmax_core.data.limits import MOST_ROWS

# Links name these by position, so a new one goes at the end.
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1251", "gb18030", "cp932", "cp1250", "cp950", "cp949")
SEPARATORS = ("\t", ";", "|", ",", " ")
DECIMALS = (".", ",")
_IN_LINKS: dict[str, Sequence[Any]] = {
    "encoding": ENCODINGS,
    "separator": SEPARATORS,
    "decimal": DECIMALS,
    "header": range(MOST_ROWS + 1),
}


@dataclass(frozen=True)
class Reading:
    """A part that is None is still to be guessed, or does not apply, as to a workbook."""

    label: str | None = None
    leave_out: Collection[str] | None = None
    categories: Collection[str] | None = None  # the columns of names; the others hold numbers
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None  # the line that names the columns, from 1; 0 for none

    def __post_init__(self) -> None:
        for part in ("leave_out", "categories"):
            if (names := getattr(self, part)) is not None:
                object.__setattr__(self, part, (names,) if isinstance(names, str) else tuple(names))
        if self.separator is not None and not re.fullmatch(r'[^"\r\n]', str(self.separator)):
            raise ValueError("separator must be one character, such as ',' or ';'.")
        if self.decimal is not None:
            check_choice("decimal", self.decimal, DECIMALS)
        if self.header is not None:
            check_number("header", self.header, 0, MOST_ROWS, whole=True)
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, TypeError):
            raise ValueError(f"There is no encoding “{self.encoding}”. Try 'utf-8'.") from None


def link_ending(chosen: Reading, used: Reading, is_text: dict[str, bool]) -> str:
    """Such as -4-0-t2-h3: the positions of the label and of the columns left out; t for a column
    whose role is not the guessed one, `is_text`; and the initial of each other choice made."""
    place = {name: i for i, name in enumerate(is_text)}
    left_out = sorted(place[name] for name in used.leave_out or () if name != used.label)
    categories = set(used.categories or ())
    turned = [f"t{place[name]}" for name in place if is_text[name] != (name in categories)]
    layout = [
        f"{part[0]}{options.index(value)}"
        for part, options in _IN_LINKS.items()
        if (value := getattr(chosen, part)) is not None and value in options
    ]
    return "".join(f"-{word}" for word in [place[str(used.label)], *left_out, *turned, *layout])


def linked_layout(key: str) -> Reading:
    """The choices in a link that are needed before the columns are known."""
    chosen = {
        part: options[place]
        for part, options in _IN_LINKS.items()
        for place in _places(key, part[0], len(options))
    }
    return Reading(**chosen)


def linked_roles(key: str, layout: Reading, is_text: dict[str, bool]) -> Reading:
    names = list(is_text)
    named = [names[place] for place in _places(key, "", len(names))]
    turned = {names[place] for place in _places(key, "t", len(names))}
    if not named:
        return layout
    categories = [name for name in names if is_text[name] != (name in turned)]
    return replace(layout, label=named[0], leave_out=named[1:], categories=categories)


def _places(key: str, letter: str, count: int) -> list[int]:
    words = [word.removeprefix(letter) for word in key.split("-")[2:] if word.startswith(letter)]
    return [int(word) for word in words if word.isdecimal() and int(word) < count]
