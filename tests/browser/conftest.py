import os

import pytest

from tests.browser import harness


@pytest.fixture(scope="session")
def browser():
    if not harness.CHROMIUM:
        advice = "no Chromium on PATH: install it, for example with `apt-get install chromium`"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def app(browser):
    with harness.server() as server:
        yield server


@pytest.fixture
def visit(browser, app):
    """Opens a page as a new visitor. No test may cause an error, or a request to another host."""
    contexts, faults = [], []

    def open_page(path="", server=app, **options):
        contexts.append(context := browser.new_context(**{"viewport": harness.LAPTOP, **options}))
        page = context.new_page()
        own = (server.url, "data:", "blob:")
        page.on(
            "request", lambda request: request.url.startswith(own) or faults.append(request.url)
        )
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(f"{server.url}/{path}")
        return page

    logged = len(app.log.read_text())
    yield open_page
    for context in contexts:
        context.close()
    # Streamlit logs this itself while a dropped connection is being restored.
    assert [fault for fault in faults if "when disconnected" not in fault] == []
    log = app.log.read_text()[logged:]
    assert "Traceback" not in log and "deprecat" not in log.lower(), log
