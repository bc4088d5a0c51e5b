"""The `softmax-lab` command."""

import argparse
import os
import socket
import subprocess
import sys

import psutil

from softmax_core.assets import asset

LOOPBACK = "127.0.0.1"
OPEN_BROWSER = "--open-browser"  # for the app, which knows when it is ready


def address_to_join(host: str) -> str:
    """The address at which others reach `host`, found without sending anything."""
    if host not in ("0.0.0.0", "::"):
        return host
    links = psutil.net_if_stats()
    addresses = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in links and links[name].isup
        if not entry.address.startswith(("127.", "169.254."))
    ]
    # Containers' bridges usually sit in 172.16/12, and a classroom's network usually does not.
    return min(addresses, key=lambda address: address.startswith("172."), default=LOOPBACK)


def try_port(host: str, port: int) -> None:
    """Binds without listening, so that nobody who waits for the server takes this for it."""
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        if os.name == "posix":  # A port that has only just been closed will do.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))


def streamlit_command(host: str, port: int, browser: bool) -> list[str]:
    flags = [f"--server.address={host}", f"--server.port={port}"]
    if browser:
        flags += ["--", OPEN_BROWSER]
    # -P: a `pages` or `softmax_core` in the current folder must not stand in for ours.
    return [sys.executable, "-P", "-m", "streamlit", "run", str(asset().parent / "app.py"), *flags]


def main() -> None:
    parser = argparse.ArgumentParser("softmax-lab", description="Opens Softmax Lab.")
    parser.add_argument("--host", default=LOOPBACK, help="0.0.0.0 shares the app with your network")
    parser.add_argument("--port", type=int, default=8501)
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    arguments = parser.parse_args()
    host, port = arguments.host, arguments.port
    if not 0 < port < 65536:
        parser.error("--port must be from 1 to 65535.")
    try:
        try_port(host, port)
    except OSError as error:
        parser.error(
            f"Cannot listen on {host}, port {port}. Try another --port or --host. ({error})"
        )
    command = streamlit_command(host, port, not arguments.no_browser)
    if os.name == "posix":
        os.execv(sys.executable, command)  # Signals then reach the server itself.
    sys.exit(subprocess.call(command))
