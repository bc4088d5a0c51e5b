"""Reloads, breaks and restarts."""

import os
import re

from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.harness import (
    LONG_RUN,
    button,
    choose,
    draw,
    go_to,
    iteration,
    prediction,
    status,
)
from tests.drawings import DRAWINGS
from tests.waiting import wait_until


def test_a_reload_keeps_the_runs_and_the_drawing(visit):
    page = visit("?data=iris&lam=0.01")
    expect(status(page)).to_contain_text("Finished")
    choose(page, "Best fit")
    expect(status(page)).to_contain_text("Auto")
    go_to(page, "Draw")
    draw(page, DRAWINGS[7])
    wait_until(lambda: page.locator(".st-key-canvas canvas").get_attribute("data-strokes") != "[]")
    page.reload()
    expect(prediction(page)).to_have_text(re.compile("^7"))
    go_to(page, "Compare")
    choose(page, "Your runs")
    expect(page.locator(".st-key-runs tbody th")).to_have_text(["Example run", "Run 1", "Run 2"])


KEEP_LINE = (
    "const send = WebSocket.prototype.send;"
    "WebSocket.prototype.send = function (data) { window.line = this; send.call(this, data) }"
)


def test_a_dropped_connection_loses_no_run(visit):
    page = visit()
    page.add_init_script(KEEP_LINE)
    page.goto(page.url.split("?")[0] + LONG_RUN + "&seed=1")
    expect(status(page)).to_contain_text(re.compile(r"iteration [1-9]\d"))
    with page.expect_websocket():
        page.evaluate("line.close()")
    reached = iteration(page)
    wait_until(lambda: iteration(page) > reached + 20)


def test_runs_come_back_after_a_restart_and_after_a_long_break(browser):
    with browser.new_context(viewport=harness.LAPTOP) as context:  # A dead server logs errors.
        context.add_init_script(KEEP_LINE)
        running, resting = context.new_page(), context.new_page()
        with harness.server() as first:
            resting.goto(f"{first.url}/?data=wine&iterations=9")
            expect(status(resting)).to_contain_text("Finished")
            resting.get_by_role("slider", name="Timeline").press("Home")
            expect(status(resting)).to_contain_text("Paused at iteration 0")
            running.goto(f"{first.url}/{LONG_RUN}&training_size=10000")
            expect(status(running)).to_contain_text(re.compile(r"Training: iteration [1-9]\d"))
        frozen_at = iteration(running)
        forgetful = os.environ | {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
        with harness.server(env=forgetful, port=int(first.url.rsplit(":", 1)[1])) as second:
            wait_until(lambda: iteration(running) > frozen_at)
            context.set_offline(True)
            running.evaluate("line.close()")
            running.wait_for_timeout(3000)
            frozen_at = iteration(running)
            context.set_offline(False)
            wait_until(lambda: iteration(running) > frozen_at)
            button(running, "Pause").click()
            expect(status(running)).to_contain_text("Paused")
            button(running, "Stop").click()
            expect(status(running)).to_contain_text("Finished: stopped")
            button(resting, "Step").click()
            expect(status(resting)).to_contain_text(re.compile("Paused at iteration 1 of.*Wine"))
            assert "Traceback" not in second.log.read_text()
