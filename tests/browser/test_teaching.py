import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PHONE, ROOT, button, choose, draw, go_to, status
from tests.browser.test_draw import INKED_PIXELS
from tests.drawings import DRAWINGS
from tests.waiting import wait_until

PLAN_LINKS = re.findall(
    r"\(http://localhost:8501/([^)]*)\)", (ROOT / "docs" / "class-plan.md").read_text("utf-8")
)


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return Path(download.value.path()).read_bytes()


def test_inspect(visit):
    page = visit("inspect")
    expect(page.get_by_alt_text("Mean image of class")).to_have_count(10)
    choose(page, "Confusion matrix")
    page.get_by_label("of class 4 read as 9").click()
    expect(page.locator(".st-key-cell-examples button").first).to_contain_text("4 → 9")
    expect(page.get_by_text("= score 9 − score")).to_be_visible()
    assert b"<svg" in downloaded(page, "Confusion matrix (SVG)")
    choose(page, "Confident mistakes")
    mistake = page.locator(".st-key-mistakes button").nth(5)
    mistake.click()
    predicted = re.search(r"→ (\d)", mistake.inner_text())[1]
    expect(page.get_by_text(f"= score {predicted} − score")).to_be_visible()
    choose(page, "Reliability")
    page.get_by_role("slider", name="Timeline").press("Home")
    expect(page.locator(".figures")).to_contain_text("Test accuracy 9.80%")


def test_sweep_and_race(visit):
    page = visit("compare?lam=0.01&training_size=2000&iterations=20")
    button(page, "Sweep λ").click()
    expect(page.locator(".st-key-sweep-strip button")).to_have_count(10)
    assert downloaded(page, "Sweep (PNG)").startswith(b"\x89PNG")
    choose(page, "Your runs")
    button(page, "Race the solvers").click()
    expect(page.locator("mark")).to_have_text(
        ["L-BFGS", "Conjugate gradient", "Gradient descent", "Auto (Newton)"]
    )
    expect(page.get_by_role("row").last).to_contain_text("converged")
    choose(page, "λ sweep")
    page.get_by_alt_text("Weights at λ = 0.1").click()
    expect(status(page)).to_contain_text(re.compile("Finished.*λ = 0.1, full, Auto"))


@pytest.mark.parametrize("link", PLAN_LINKS)
def test_every_link_of_the_class_plan(visit, link):
    page = visit(link)
    expect(page.locator(".note").first).to_be_visible()
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
    if link.startswith("lessons"):
        expect(page.get_by_test_id("stCode")).to_contain_text("def ")
        page.get_by_text("Reveal").click()
        expect(page.get_by_test_id("stExpanderDetails")).to_contain_text(re.compile(r"\d"))
        page.get_by_role("slider").first.press("ArrowLeft")
        page.wait_for_timeout(300)


def test_beyond_softmax(visit):
    page = visit("beyond")
    expect(page.get_by_role("row")).to_have_count(9)
    choose(page, "A hidden layer")
    page.get_by_role("slider", name="Hidden units").press("Home")
    button(page, "Train the network").click()
    expect(page.get_by_alt_text("Weights of hidden unit").nth(9)).to_be_visible()
    expect(status(page)).to_contain_text("Finished")
    draw(page, DRAWINGS[0])
    expect(page.locator(".st-key-network-answer")).to_have_text(re.compile("^0"))

    choose(page, "Run it here")
    button(page, "Run them").click()
    expect(page.locator(".st-key-rung-answers")).to_contain_text("Nearest neighbours")
    button(page, "Stop").click()
    expect(page.get_by_role("cell", name="Stopped").first).to_be_visible()
    expect(page.locator(".reads").nth(4)).to_have_text("0")
    assert page.locator("canvas.dc-canvas.lower-canvas").evaluate(INKED_PIXELS) > 1000
    expect(page.get_by_alt_text("that softmax reads as").first).to_be_visible()
    button(page, "Clear").click()
    expect(page.locator(".reads")).to_have_count(0)
    draw(page, DRAWINGS[1])
    choose(page, "A hidden layer")
    expect(page.locator(".st-key-network-answer")).to_have_text(re.compile("^1"))
    wait_until(lambda: page.locator("canvas.dc-canvas.lower-canvas").evaluate(INKED_PIXELS) > 1000)


def test_back_and_a_race_keep_the_runs_and_their_settings(visit):
    page = visit("inspect?lam=0.0001&data=iris&solver=auto")
    expect(status(page)).to_contain_text(re.compile("Finished.*Iris"))
    page.locator(".st-key-run").get_by_role("combobox").click()
    page.get_by_role("option", name="Shipped run").click()
    expect(page).not_to_have_url(re.compile("iris"))
    page.wait_for_timeout(2000)  # Sooner, the old address would pass for an echo.
    page.go_back()
    expect(status(page)).to_contain_text(re.compile("Iris.*Auto"))
    go_to(page, "Compare")
    choose(page, "Your runs")
    expect(page.get_by_role("rowheader")).to_have_text(["Shipped run", "Run 1"])
    button(page, "Race the solvers").click()
    expect(page.get_by_role("rowheader")).to_have_count(5)
    go_to(page, "Train")
    expect(status(page)).to_contain_text(re.compile("Iris.*Auto"))


@pytest.mark.parametrize(
    "path", ["", "draw", "inspect", "compare", "lessons?lesson=gradient", "beyond", "data"]
)
def test_no_page_is_wider_than_a_phone(visit, path):
    page = visit(path, viewport=PHONE, color_scheme="dark")
    expect(page.locator(".note, .notes").first).to_be_attached()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
