"""Beyond softmax: the ladder from softmax regression to LeNet-5."""

from pages.live.session import current_visitor, live
from pages.views.beyond.scene import beyond_scene

live("beyond", *beyond_scene(current_visitor()))
