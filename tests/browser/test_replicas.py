"""The documented nginx configuration before two replicas: plain, and over TLS in a course page."""

import os
import re
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.harness import downloaded
from tests.browser.programs import require, running
from tests.browser.test_your_data import TABLE, upload
from tests.drawings import DRAWINGS
from tests.waiting import wait_until

DOCS = harness.ROOT / "docs"
CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=lab"
    " -keyout lab.key -out lab.crt"
)


@dataclass
class Proxy:
    plain: harness.Server
    secure: harness.Server
    course: str  # another site, with a page that frames whatever address follows "?"
    used: Path  # a line for each request to a replica


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    require("nginx", "openssl")
    folder = tmp_path_factory.mktemp("nginx")
    subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    environment = os.environ | {"STREAMLIT_SERVER_BASE_URL_PATH": "lab"}
    with harness.server(env=environment) as first, harness.server(env=environment) as second:
        plain, secure = (f"127.0.0.1:{harness.free_port()}" for _ in range(2))
        course = f"127.0.0.2:{harness.free_port()}"
        (tls,) = re.findall(r"```nginx\n(.*?)```", (DOCS / "deployment.md").read_text(), re.DOTALL)
        tls = tls.replace("/etc/ssl/", "")
        site = (DOCS / "nginx.conf").read_text()
        site = site.replace("listen 8080;", f"listen {plain}; {tls.replace('443', secure)}")
        for documented, replica in (("127.0.0.1:8501", first), ("127.0.0.1:8502", second)):
            site = site.replace(documented, replica.url.removeprefix("http://"))
        site += f"""server {{
            {tls.replace("443", course)} access_log off; default_type text/html;
            return 200 '<iframe src="$args" width="1300" height="740"></iframe>';
        }}"""
        scratch = "".join(
            f"{kind}_temp_path {kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {} http {"
            f"{scratch} log_format replica $upstream_addr; access_log used replica; {site} }}"
        )
        with running(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]):
            wait_until(lambda: harness.is_listening(*course.split(":")))
            yield Proxy(
                replace(first, url=f"http://{plain}"),
                replace(first, url=f"https://{secure}"),
                f"https://{course}",
                folder / "used",
            )


def upload_and_train(page):
    upload(page, TABLE)
    expect(page.get_by_text("Label column")).to_be_visible()
    harness.button(page, "Use this data").click()
    expect(harness.status(page)).to_contain_text("Finished")


def test_two_replicas_behind_nginx_under_a_sub_path(visit, proxy):
    # Uploads, downloads and ink fail on any replica but the one that holds the session.
    page = visit("lab/data", proxy.plain)
    upload_and_train(page)
    page.get_by_text("Download this run").click()
    assert downloaded(page, "History (CSV)").startswith(b"iteration")
    harness.go_to(page, "Draw")
    harness.draw(page, DRAWINGS[3], lift=False)
    expect(harness.prediction(page)).to_have_text(re.compile("^3"))
    page.close()


def test_new_visitors_from_one_address_reach_both_replicas(browser, proxy):
    before = len(proxy.used.read_text())
    with browser.new_context() as context:
        for _ in range(30):
            context.clear_cookies()
            assert context.request.get(f"{proxy.plain.url}/lab/").ok
    assert len(set(proxy.used.read_text()[before:].split())) == 2


def test_join_shows_the_address_that_the_visitor_used(visit, proxy):
    page = visit("lab/join", proxy.secure, ignore_https_errors=True)
    expect(page.get_by_role("heading", name=f"{proxy.secure.url}/lab/", exact=True)).to_be_visible()


def test_a_course_page_on_another_site_can_upload_train_and_draw(browser, proxy):
    with browser.new_context(viewport=harness.LAPTOP, ignore_https_errors=True) as context:
        page, refused = context.new_page(), []
        page.on("response", lambda response: response.status < 400 or refused.append(response.url))

        def embedded(path):
            page.goto(f"{proxy.course}/?{proxy.secure.url}/lab/{path}?embed=true")
            (frame,) = page.main_frame.child_frames
            frame.mouse = page.mouse  # for `draw`
            return frame

        frame = embedded("data")
        upload_and_train(frame)
        expect(frame.get_by_role("link", name="Inspect")).to_have_count(0)
        frame = embedded("draw")
        harness.draw(frame, DRAWINGS[3], lift=False)
        expect(harness.prediction(frame)).to_have_text(re.compile("^3"))
        assert refused == []
        # Only partitioned cookies survive in browsers that block third parties' cookies.
        cookies = {cookie["name"]: cookie.get("partitionKey") for cookie in context.cookies()}
        assert cookies == dict.fromkeys(["lab_replica", "_streamlit_xsrf"], "https://127.0.0.2")
