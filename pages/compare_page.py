"""Compare: a sweep over λ, and the visitor's runs side by side."""

from pages.live.session import current_visitor, live
from pages.views.compare.scene import compare_scene

live("compare", *compare_scene(current_visitor()))
