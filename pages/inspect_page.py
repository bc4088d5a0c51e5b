"""Inspect: one run, at any point of its timeline: its weights, its mistakes and its confidence."""

from pages.live.session import current_visitor, live
from pages.views.inspect.scene import inspect_scene

live("inspect", *inspect_scene(current_visitor()))
