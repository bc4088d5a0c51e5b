"""Inspect, Compare and Beyond softmax."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import button, choose, downloaded, draw, go_to, status
from tests.drawings import DRAWINGS

SCREENS = [(390, 760), (760, 390), (820, 1180), (1180, 820), (1366, 768), (1920, 1080)]


def test_inspect(visit):
    page = visit("inspect")
    expect(page.get_by_alt_text("Mean image of class")).to_have_count(10)
    choose(page, "Confusion matrix")
    page.get_by_label("of class 4 read as 9").click()
    expect(page.locator(".examples button").first).to_contain_text("4 → 9")
    expect(page.get_by_text(re.compile("Only the 16 surest of"))).to_be_visible()
    expect(page.get_by_text("= score 9 − score 4")).to_be_in_viewport()
    choose(page, "Confident mistakes")
    expect(page.get_by_text("are misread")).to_be_visible()
    mistake = page.locator(".examples button").nth(5)
    mistake.click()
    true, predicted = re.search(r"(\d) → (\d)", mistake.inner_text()).groups()
    expect(page.get_by_text(f"= score {predicted} − score {true}")).to_be_in_viewport()
    choose(page, "Reliability")
    page.get_by_role("slider", name="Timeline").press("Home")
    expect(page.locator(".figures")).to_contain_text("Test accuracy 9.80%")


def test_sweep_and_race(visit):
    page = visit("compare?lam=0.01&training_size=2000&iterations=20")
    expect(page.get_by_text("best λ").first).to_be_visible()
    page.locator("[data-hover][value='0.1']").first.hover()
    expect(button(page, "Train with λ = 0.1")).to_be_visible()
    choose(page, "Your runs")
    button(page, "Race the solvers").click()
    expect(page.locator("mark")).to_have_text(
        ["L-BFGS", "Conjugate gradient", "Gradient descent", "Auto (Newton)"]
    )
    expect(page.get_by_role("row").last).to_contain_text("converged")
    choose(page, "λ sweep")
    page.locator("[data-hover][value='0.1']").first.click()
    button(page, "Train with λ = 0.1").click()
    expect(status(page)).to_contain_text(re.compile("Finished.*λ = 0.1, full, Auto"))
    page.get_by_text("Download this run").click()
    assert downloaded(page, "λ sweep (PNG)").startswith(b"\x89PNG")


def test_beyond_softmax(visit):
    page = visit("beyond?width=16")
    expect(page.get_by_role("row")).to_have_count(9)
    choose(page, "A hidden layer")
    draw(page, DRAWINGS[0])
    expect(page.get_by_alt_text("Weights of hidden unit").nth(9)).to_be_visible()
    expect(status(page)).to_contain_text("Finished")
    expect(page.locator(".st-key-network-answer")).to_have_text(re.compile("^0"))

    choose(page, "Run it here")
    button(page, "Run them").click()
    expect(page.locator(".st-key-rung-answers")).to_contain_text("Nearest neighbours")
    button(page, "Stop").click()
    expect(page.get_by_role("cell", name="Stopped").first).to_be_visible()
    expect(page.locator(".reads").nth(4)).to_have_text("0")
    expect(page.get_by_alt_text("that softmax reads as").first).to_be_visible()
    button(page, "Clear").click()
    expect(page.locator(".reads")).to_have_count(0)
    go_to(page, "Train")
    expect(status(page)).to_contain_text("Finished")
    page.go_back()
    expect(button(page, "Run them")).to_be_visible()


def test_back_and_a_race_keep_the_runs_and_their_settings(visit):
    page = visit("inspect?lam=0.0001&data=iris&solver=auto")
    expect(status(page)).to_contain_text(re.compile("Finished.*Iris"))
    page.get_by_role("combobox", name="Run").select_option("0")
    expect(page).not_to_have_url(re.compile("iris"))
    page.go_back()
    expect(status(page)).to_contain_text(re.compile("Iris.*Auto"))
    go_to(page, "Compare")
    choose(page, "Your runs")
    expect(page.locator(".st-key-runs tbody th")).to_have_text(["Example run", "Run 1"])
    button(page, "Race the solvers").click()
    expect(page.locator(".st-key-runs tbody th")).to_have_count(5)
    go_to(page, "Train")
    expect(status(page)).to_contain_text(re.compile("Iris.*Auto"))


@pytest.mark.parametrize(
    "path", ["", "draw", "teach", "inspect", "compare", "lessons?lesson=gradient", "beyond", "data"]
)
def test_every_page_fits_every_screen(visit, path):
    page = visit(path, color_scheme="dark")
    expect(page.locator(".st-key-outside .scene").first).to_be_attached()
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_timeout(200)
        assert page.get_by_test_id("stMain").evaluate(
            "main => main.scrollWidth <= main.clientWidth"
        )
    assert page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") > 20
