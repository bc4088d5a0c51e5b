"""Controls for live scenes, as HTML. `assets/web/gestures.js` reports what is done with them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from html import escape
from typing import TypeVar

from pages.live.channel import Values

Option = TypeVar("Option")
Number = TypeVar("Number", int, float)


def row(*controls: str, kind: str = "") -> str:
    return f'<div class="row {kind}">{"".join(controls)}</div>'


def named(name: str, value: object) -> str:
    return f'name="{name}" value="{escape(str(value))}"'


def button(
    name: str,
    label: str,
    value: object = "",
    *,
    icon: str = "",
    kind: str = "",
    disabled: bool = False,
    more: str = "",  # further attributes
) -> str:
    """A disabled one can keep the keyboard's focus."""
    picture = f'<span aria-hidden="true" data-icon="{icon}"></span>' * bool(icon)
    return (
        f'<button class="button {kind}" {named(name, value)} {more} '
        f'aria-disabled="{str(disabled).lower()}">{picture}{escape(label)}</button>'
    )


def pressed(is_pressed: bool) -> str:
    return f'aria-pressed="{str(is_pressed).lower()}"'


def link(label: str, page: str, kind: str = "") -> str:
    """`page` is an address within the app, such as "lessons?lesson=check" or "train?lam=1"."""
    href = escape("./" + page.removeprefix("train"))
    return f'<a class="{kind}" href="{href}" data-page="{escape(page)}">{escape(label)}</a>'


def field(label: str, control: str, kind: str = "") -> str:
    return f'<div class="field {kind}"><span>{label}</span>{control}</div>'


def slider(
    name: str, label: str, stops: Sequence[Number], value: Number, text: Callable[[Number], str]
) -> str:
    """A value between the stops is shown as it is, with the thumb at the nearest."""
    nearest = min(range(len(stops)), key=lambda i: abs(stops[i] - value))
    control = (
        f'<input type="range" {named(name, nearest)} max="{len(stops) - 1}" '
        f'data-stops="{" ".join(f"{stop:.10g}" for stop in stops)}" '
        f'aria-label="{escape(label)}" aria-valuetext="{escape(text(value))}">'
    )
    return field(f"{escape(label)} <b>{escape(text(value))}</b>", control, "wide")


def segments(name: str, label: str, titles: Mapping[Option, str], chosen: Option) -> str:
    buttons = (
        button(name, title, option, more=pressed(option == chosen))
        for option, title in titles.items()
    )
    return f'<div class="segments" role="group" aria-label="{label}">{"".join(buttons)}</div>'


def select(name: str, label: str, titles: Mapping[Option, str], chosen: Option) -> str:
    options = "".join(
        f'<option value="{escape(str(option))}" {"selected" * (option == chosen)}>'
        f"{escape(title)}</option>"
        for option, title in titles.items()
    )
    return f'<select name="{name}" aria-label="{escape(label)}">{options}</select>'


def text_field(name: str, label: str, text: str, longest: int) -> str:
    return (
        f'<input type="text" {named(name, text)} aria-label="{escape(label)}" '
        f'maxlength="{longest}" autocomplete="off" autocapitalize="off" spellcheck="false">'
    )


def switch(name: str, label: str, is_on: bool) -> str:
    state = f'role="switch" aria-checked="{str(is_on).lower()}"'
    return button(name, label, str(not is_on).lower(), kind="switch", more=state)


class Form:
    """Controls for a page's choices. Each call adds one, and returns its value, held or chosen."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self._controls: list[str] = []

    def row(self, *more: str) -> str:
        """The controls added since the last row."""
        controls, self._controls = self._controls, []
        return row(*controls, *more)

    def slider(
        self,
        name: str,
        label: str,
        stops: Sequence[Number],
        default: Number,
        text: Callable[[Number], str] = "{:,g}".format,
    ) -> Number:
        value = default
        with suppress(KeyError, ValueError):
            wanted = float(self.values[name])
            value = min(stops, key=lambda stop: abs(stop - wanted))
        self._controls.append(slider(name, label, stops, value, text))
        return value

    def segments(
        self, name: str, label: str, titles: Mapping[Option, str], default: Option | None = None
    ) -> Option:
        chosen = self.option(name, list(titles), default)
        self._controls.append(segments(name, label, titles, chosen))
        return chosen

    def select(
        self, name: str, label: str, titles: Mapping[Option, str], default: Option | None = None
    ) -> Option:
        chosen = self.option(name, list(titles), default)
        self._controls.append(field(escape(label), select(name, label, titles, chosen)))
        return chosen

    def switch(self, name: str, label: str, default: bool = False) -> bool:
        is_on = self.option(name, [False, True], default)
        self._controls.append(switch(name, label, is_on))
        return is_on

    def option(self, name: str, options: Sequence[Option], default: Option | None = None) -> Option:
        """Reads a value without adding a control. The default's default is the first option."""
        wanted = str(self.values.get(name)).lower()
        matches = (option for option in options if str(option).lower() == wanted)
        return next(matches, options[0] if default is None else default)
