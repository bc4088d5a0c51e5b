"""Where the app can be reached: by whoever started it, and by others."""

import sys
import threading
import webbrowser
from urllib.parse import urlsplit

import streamlit as st

from pages.live.server import under_base_path
from softmax_core.command import LOOPBACK, OPEN_BROWSER, address_to_join

THIS_COMPUTER = ("localhost", LOOPBACK, "::1", "0.0.0.0", "::")


def url_at(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{st.get_option('server.port')}{under_base_path('')}"


def network_address() -> str | None:
    """None if the app listens on this computer alone."""
    host = st.get_option("browser.serverAddress")
    if host == "localhost":  # not set
        host = address_to_join(st.get_option("server.address"))
    return None if host in THIS_COMPUTER else url_at(host)


def address_to_share() -> str | None:
    """The address that this visitor used, unless it works only on the serving computer."""
    used = urlsplit(st.context.url or url_at(LOOPBACK))
    if used.hostname in THIS_COMPUTER and used.port == st.get_option("server.port"):
        return network_address()
    return used.geturl()


def announce() -> None:
    """Call when start-up is done. The port is open by then, so a browser gets its answer."""
    host = st.get_option("server.address")
    url = url_at(LOOPBACK if host in ("0.0.0.0", "::") else host)
    print(f"Softmax Lab is at {url} (Ctrl+C stops it).", flush=True)
    if shared := network_address():
        print(f"Others can join at {shared} (no log-in).", flush=True)
    if OPEN_BROWSER in sys.argv:
        # Some browsers' commands return only when their window closes.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
