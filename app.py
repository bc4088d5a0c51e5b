"""Softmax Lab's navigation and start-up. Run it with `streamlit run app.py`."""

import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st
from starlette.routing import Route

from pages.live.address import address_to_share, announce
from pages.live.server import (
    deep_link_routes,
    never_look_up_addresses,
    send_without_delay,
    under_base_path,
)
from pages.widgets.frames import next_frame
from pages.widgets.ink import answer_ink
from softmax_core.assets import asset
from softmax_core.data.mnist import mnist
from softmax_core.runs.opening import opening_run

PAGES = {
    "train": ("Train", "monitoring"),
    "draw": ("Draw", "draw"),
    "inspect": ("Inspect", "search"),
    "compare": ("Compare", "compare_arrows"),
    "lessons": ("Lessons", "school"),
    "beyond": ("Beyond softmax", "stairs"),
    "data": ("Your data", "table"),
}
SLOW_IMPORTS = ("softmax_core.pictures.figures", "scipy.optimize", "pandas", "sklearn.impute")


def main() -> None:
    st.set_page_config("Softmax Lab", str(asset("web", "icon.svg")), "wide")
    st.logo(str(asset("web", "logo.svg")), size="large")
    st.html(asset("web", "style.css"))
    shared = address_to_share() is not None
    pages = [
        st.Page(
            f"pages/{name}_page.py",
            title=title,
            icon=f":material/{icon}:",
            url_path=name,
            default=name == "train",
        )
        for name, (title, icon) in (
            PAGES | {"join": ("Join", "qr_code")} if shared else PAGES
        ).items()
    ]
    st.navigation(pages, position="hidden" if st.context.is_embedded else "top").run()


def warm_up() -> None:
    _ = mnist().class_means, mnist().features("pixels"), mnist().features("pixels", test=True)
    for module in SLOW_IMPORTS:
        import_module(module)


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    opening_run()  # before any visitor, so that all share one copy of MNIST
    threading.Thread(target=warm_up, daemon=True).start()
    announce()
    yield
    os._exit(0)  # Nothing needs saving, and an orderly exit takes seconds and upsets running fits.


never_look_up_addresses()
send_without_delay()
routes = [
    Route(under_base_path("ink"), answer_ink, methods=["POST"]),
    Route(under_base_path("frame"), next_frame),
    *deep_link_routes([*PAGES, "join"]),
]
# With `st.App`, a deep link on a cold server goes through `main`, and not straight to `pages/`.
app = st.App(main, lifespan=lifespan, routes=routes)
