import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.test_teaching import downloaded
from tests.browser.test_your_data import TABLE, upload
from tests.drawings import DRAWINGS
from tests.waiting import wait_until


def test_two_replicas_behind_nginx_under_a_sub_path(visit, tmp_path):
    if not shutil.which("nginx"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs nginx on PATH")
    environment, port = os.environ | {"STREAMLIT_SERVER_BASE_URL_PATH": "lab"}, harness.free_port()
    with harness.server(env=environment) as first, harness.server(env=environment) as second:
        site = (
            (harness.ROOT / "docs" / "nginx.conf").read_text().replace("8080", f"127.0.0.1:{port}")
        )
        for documented, replica in (("127.0.0.1:8501", first), ("127.0.0.1:8502", second)):
            site = site.replace(documented, replica.url.removeprefix("http://"))
        scratch = "".join(
            f"{kind}_temp_path {kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {} http {"
            f"{scratch} log_format replica $upstream_addr; access_log used replica; {site} }}"
        )
        nginx = subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        try:
            wait_until(lambda: harness.is_listening("127.0.0.1", port))
            proxy, visitors = replace(first, url=f"http://127.0.0.1:{port}"), 0
            while visitors < 2 or len(set((tmp_path / "used").read_text().split())) < 2:
                visitors += 1
                assert visitors < 20
                # Uploads, downloads and ink fail on any replica but the one that holds the session.
                page = visit("lab/data", proxy)
                upload(page, TABLE)
                expect(page.get_by_text("Label column")).to_be_visible()
                harness.button(page, "Use this data").click()
                expect(harness.status(page)).to_contain_text("Finished")
                page.get_by_text("Download this run").click()
                assert downloaded(page, "History (CSV)").startswith(b"iteration")
                harness.go_to(page, "Draw")
                harness.draw(page, DRAWINGS[3], lift=False)
                expect(harness.prediction(page)).to_have_text(re.compile("^3"))
                page.close()
        finally:
            nginx.kill()
