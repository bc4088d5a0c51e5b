"""Pictures away from the app: in a notebook, or as a web page that needs no server."""

from collections.abc import Mapping
from html import escape

from softmax_core.assets import asset


def with_styles(html: str) -> str:
    """Nested, so that they touch nothing else on the page."""
    styles = asset("web", "pictures.css").read_text("utf-8")
    return f'<style>.softmax-lab {{ {styles} }}</style><div class="softmax-lab">{html}</div>'


def flip_book(title: str, frames: Mapping[str, str]) -> str:
    """A page with a timeline that scrubs and plays. `frames` holds HTML, by its caption."""
    templates = "".join(
        f'<template title="{escape(caption)}">{html}</template>' for caption, html in frames.items()
    )
    last = with_styles(f'<div id="frame">{[*frames.values()][-1]}</div>')
    return (
        asset("web", "flip_book.html")
        .read_text("utf-8")
        .replace(
            "{body}", f"<title>{escape(title)}</title><h1>{escape(title)}</h1>{templates}{last}"
        )
    )
