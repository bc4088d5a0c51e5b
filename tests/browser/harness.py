"""A real server and a real Chromium, for the browser tests and the benchmarks."""

import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from playwright.sync_api import expect, sync_playwright

from tests.waiting import wait_until

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-c", "from softmax_core.command import main; main()"]
CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 760}

LONG_RUN = "?lam=0.001&solver=gd&iterations=10000"

expect.set_options(timeout=60_000)


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(host, port):
    with suppress(OSError), socket.create_connection((host, port), 1):
        return True
    return False


@contextmanager
def server(command=COMMAND, host=None, cwd=ROOT, env=None, port=None):
    port = port or free_port()
    flags = ["--port", str(port), "--no-browser", *(["--host", host] if host else [])]
    with NamedTemporaryFile() as log:
        process = subprocess.Popen([*command, *flags], cwd=cwd, env=env, stdout=log, stderr=log)
        try:
            wait_until(
                lambda: process.poll() is not None or is_listening(host or "127.0.0.1", port)
            )
            assert process.poll() is None, Path(log.name).read_text()
            yield Server(f"http://{host or '127.0.0.1'}:{port}", process, Path(log.name))
        finally:
            process.kill()
            process.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def status(page):
    return page.locator(".st-key-run-status")


def iteration(page):
    expect(status(page)).to_contain_text(re.compile(r"iteration [\d,]+ of"))
    return int(re.search(r"iteration ([\d,]+)", status(page).inner_text())[1].replace(",", ""))


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return Path(download.value.path()).read_bytes()


def prediction(page):
    return page.locator(".st-key-prediction")


def button(page, name):
    return page.get_by_role("button", name=name).filter(visible=True).first


def choose(page, name):
    """A chip, or a segment of a segmented control: ours or Streamlit's."""
    groups = ".chip, .segments button, [data-testid=stButtonGroup] button"
    page.locator(groups).filter(has_text=name).first.click()


def go_to(page, title):
    page.get_by_role("link", name=title).first.click()


def on_pad(page, stroke):
    """Where a stroke's points lie on the screen."""
    pad = page.locator(".st-key-canvas canvas")
    pad.scroll_into_view_if_needed()
    box = pad.bounding_box()
    zoom = box["height"] / float(pad.get_attribute("data-height"))
    return [(box["x"] + zoom * x, box["y"] + zoom * y) for x, y in stroke]


def draw(page, strokes, lift=True, steps=3):
    for stroke in strokes:
        page.mouse.up()
        first, *rest = on_pad(page, stroke)
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point, steps=steps)
    if lift:
        page.mouse.up()
