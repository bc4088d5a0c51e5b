import os
import signal
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import harness

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")


def test_the_installed_command_runs_the_same_app_safely(visit, tmp_path):
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=harness.ROOT,
        check=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-index",
            "--no-deps",
            "--target",
            site,
            wheel,
        ],
        check=True,
    )
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {
        "bin",
        "softmax_core",
    }
    assert "CC BY-SA" in (site / "softmax_core/app/assets/mnist/README.md").read_text()

    environment = os.environ | {"PYTHONPATH": str(site)}
    with harness.server([site / "bin" / "softmax-lab"], cwd=tmp_path, env=environment) as installed:
        page = visit("?lam=0.001&solver=gd&iterations=10000", installed)
        expect(harness.status(page)).to_contain_text("Training")
        expect(harness.button(page, "Train")).to_have_css("background-color", "rgb(37, 96, 168)")
        connections = psutil.Process(installed.process.pid).net_connections()
        assert {
            address.ip for one in connections for address in (one.laddr, one.raddr) if address
        } == {"127.0.0.1"}
        page.close()
        installed.process.send_signal(signal.SIGINT)
        installed.process.wait(20)
        assert "Traceback" not in installed.log.read_text()
