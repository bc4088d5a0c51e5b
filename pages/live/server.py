"""Corrections to how Streamlit's server behaves."""

import socket
from asyncio import base_events
from contextlib import suppress
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route
from streamlit import net_util

_SERVER_IS_HERE = (
    '<script>window.__streamlit = {BACKEND_BASE_URL: new URL(".", location).href}</script>'
)


def never_look_up_addresses() -> None:
    """Streamlit would ask outside hosts for this machine's addresses when a foreign page calls."""
    net_util.get_internal_ip = net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def send_without_delay() -> None:
    """Streamlit leaves Nagle's algorithm on, which holds back the end of every reply by 40 ms.

    asyncio would turn it off, but does not recognise Streamlit's sockets as TCP.
    """

    def set_nodelay(connection: socket.socket) -> None:
        with suppress(OSError):  # not a TCP socket
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    base_events._set_nodelay = set_nodelay  # type: ignore[attr-defined]


def deep_link_routes(names: list[str]) -> list[Route]:
    """Opened at /draw, the front end would first seek its server under /draw/, and log errors."""

    async def index(request: Request) -> HTMLResponse:
        html = (Path(st.__file__).parent / "static" / "index.html").read_text("utf-8")
        page = html.replace("<head>", f"<head>{_SERVER_IS_HERE}", 1)
        return HTMLResponse(page, headers={"Cache-Control": "no-cache"})

    return [Route(under_base_path(name), index) for name in names]


def under_base_path(name: str) -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/{name}" if base else f"/{name}"
