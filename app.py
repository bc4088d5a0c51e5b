"""Softmax Lab's navigation and start-up. Run it with `streamlit run app.py`."""

import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module

import streamlit as st
from starlette.routing import Route

from pages.live.address import address_to_share, announce
from pages.live.channel import answer
from pages.live.memory import share_one_heap
from pages.live.server import (
    deep_link_routes,
    never_look_up_addresses,
    send_without_delay,
    under_base_path,
)
from pages.widgets.frame import show_page
from softmax_core.assets import asset
from softmax_core.data.mnist import mnist
from softmax_core.models.model import load_model
from softmax_core.runs.settings import Settings
from softmax_core.runs.shipped import opening_run, shipped_paths

PAGES = {
    "train": ("Train", "monitoring"),
    "draw": ("Draw", "draw"),
    "teach": ("Teach", "interests"),
    "inspect": ("Inspect", "search"),
    "compare": ("Compare", "compare_arrows"),
    "lessons": ("Lessons", "school"),
    "beyond": ("Beyond softmax", "stairs"),
    "data": ("Your data", "table"),
}
SLOW_IMPORTS = ("softmax_core.pictures.figures", "scipy.optimize", "pandas", "sklearn.impute")


@cache
def styles() -> str:
    return "".join(file.read_text("utf-8") for file in sorted(asset("web").glob("*.css")))


def main() -> None:
    st.set_page_config("Softmax Lab", str(asset("web", "icon.svg")), "wide")
    st.logo(str(asset("web", "logo.svg")), size="large")
    st.html(f"<style>{styles()}</style>")
    shared = address_to_share() is not None
    pages = {
        name: st.Page(
            f"pages/{name}_page.py",
            title=title,
            icon=f":material/{icon}:",
            url_path=name,
            default=name == "train",
        )
        for name, (title, icon) in (
            PAGES | {"join": ("Join", "qr_code")} if shared else PAGES
        ).items()
    }
    page = st.navigation([*pages.values()], position="hidden" if st.context.is_embedded else "top")
    show_page(page, pages)


def warm_up() -> None:
    for path in shipped_paths().values():
        path.at(Settings().lam)
    _ = mnist().class_means, mnist().features("pixels"), mnist().features("pixels", test=True)
    for module in SLOW_IMPORTS:
        import_module(module)
    load_model("handwriting").corrected([[(0, 0), (0, 1)]], "1")  # The first takes a while.


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    opening_run()  # before any visitor, so that all share one copy of MNIST
    threading.Thread(target=warm_up, daemon=True).start()
    announce()
    yield
    os._exit(0)  # Nothing needs saving, and an orderly exit takes seconds and upsets running fits.


share_one_heap()
never_look_up_addresses()
send_without_delay()
routes = [
    Route(under_base_path("live"), answer, methods=["POST"]),
    *deep_link_routes([*PAGES, "join"]),
]
# With `st.App`, a deep link on a cold server goes through `main`, and not straight to `pages/`.
app = st.App(main, lifespan=lifespan, routes=routes)
