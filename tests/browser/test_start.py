"""The documented commands, in a process that can neither leave loopback nor open a real browser."""

import os
import re
import socket
import subprocess
import sys
from urllib.request import urlopen

import pytest

from softmax_core.command import streamlit_command
from tests.browser import harness
from tests.browser.programs import running

# Python imports this at start-up, and again when `softmax-lab` hands over to Streamlit.
SITECUSTOMIZE = """
import socket, webbrowser
from types import SimpleNamespace

import psutil
from streamlit import net_util

net_util.get_internal_ip = net_util.get_external_ip = lambda: print("LOOKED UP", flush=True)
webbrowser.open = lambda url: print("OPENED", url, flush=True)
bind = socket.socket.bind
socket.socket.bind = lambda self, address: bind(self, ("127.0.0.1", address[1]))
psutil.net_if_stats = lambda: {"wifi": SimpleNamespace(isup=True)}
psutil.net_if_addrs = lambda: {
    "wifi": [SimpleNamespace(family=socket.AF_INET, address="192.0.2.7")]
}
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SITECUSTOMIZE)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(harness.ROOT)])}
    return lambda command: running(
        command, cwd=harness.ROOT, env=environment, stdout=subprocess.PIPE, text=True
    )


def printed_until(process, word):
    printed = ""
    for line in process.stdout:
        printed += line
        if word in line:
            return printed
    pytest.fail(f"no {word!r} in {printed!r}")


def test_the_command_opens_a_browser_on_a_server_that_answers(start):
    port = harness.free_port()
    with start([*harness.COMMAND, "--host", "0.0.0.0", "--port", str(port)]) as process:
        printed = printed_until(process, "OPENED")
        assert printed.split()[-1] == f"http://127.0.0.1:{port}/"
        with urlopen(printed.split()[-1]) as answer:
            assert answer.status == 200
    assert f"join at http://192.0.2.7:{port}/" in printed and "LOOKED UP" not in printed


def test_the_hosting_command_asks_nobody_for_its_address(start, visit):
    manual = (harness.ROOT / "docs" / "deployment.md").read_text()
    (documented,) = re.findall(r"`(streamlit run [^`]*0\.0\.0\.0[^`]*)`", manual)
    port = harness.free_port()
    with start([sys.executable, "-m", *documented.split(), f"--server.port={port}"]) as process:
        printed = printed_until(process, "join at")
        page = visit("join", harness.Server(f"http://127.0.0.1:{port}", process, None))
        page.get_by_alt_text(f"QR code for http://192.0.2.7:{port}/").wait_for()
        page.close()
        process.terminate()
        printed += process.stdout.read()
    assert "LOOKED UP" not in printed and "OPENED" not in printed


def test_no_browser_is_asked_for_when_none_is_wanted():
    assert "browser" not in " ".join(streamlit_command("127.0.0.1", 8501, browser=False)[6:])


def test_a_port_in_use_gets_advice():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*harness.COMMAND, "--no-browser", "--port", str(taken.getsockname()[1])]
        ended = subprocess.run(command, cwd=harness.ROOT, capture_output=True, text=True)
    assert ended.returncode == 2 and "Try another --port" in ended.stderr
