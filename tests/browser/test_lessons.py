import re
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from pages.state.links import LINK_FIELDS, from_query
from pages.views.lessons.course import HOMEWORK, LESSONS, TEXTS, current, lesson_scene
from softmax_core.assets import asset
from tests.browser.harness import PHONE, ROOT, button, choose
from tests.pages.tab import Tab

PLAN_LINKS = re.findall(
    r"\(http://localhost:8501/([^)]*)\)", (ROOT / "docs" / "class-plan.md").read_text("utf-8")
)


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return Path(download.value.path())


def test_next_leads_through_the_course_and_out_to_draw(visit):
    page = visit("lessons", viewport=PHONE)
    for name in LESSONS:
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_role("heading", name=TEXTS[name]["title"])).to_be_visible()
        expect(page).to_have_url(re.compile(rf"\?lesson={name}$"))
        expect(page.locator("pre")).to_be_hidden()
        assert page.get_by_test_id("stMain").evaluate("m => m.scrollWidth <= m.clientWidth")
        page.get_by_role("slider").first.press("ArrowLeft" if name != "derivation" else "End")
        expect(page).to_have_url(re.compile("&"))
    expect(page.locator("canvas")).to_have_count(0)
    page.get_by_label("Lesson", exact=True).select_option("start")
    expect(page.locator("canvas")).to_be_visible()
    notebook = downloaded(page, page.get_by_role("link", name="Homework"))
    assert notebook.read_bytes() == asset("homework", HOMEWORK).read_bytes()
    page.get_by_role("link", name="Try it on").click()
    expect(page).to_have_url(re.compile("/draw"))


def test_the_playground_by_mouse_its_link_and_its_slide(visit):
    page = visit("lessons?lesson=boundaries")
    figures, arrow = page.locator(".figures"), page.locator('[data-grip="arrow 0"] .reach')
    before, (x, y) = figures.text_content(), centre(page.locator(".plane"))
    page.mouse.move(*centre(arrow))
    page.mouse.down()
    page.mouse.move(x + 120, y - 60, steps=3)
    expect(figures).not_to_have_text(before)  # while it is held
    page.mouse.up()
    expect(page).to_have_url(re.compile("weights="))
    assert np.allclose(centre(arrow), (x + 120, y - 60), atol=4)
    after = figures.text_content()
    page.reload()
    expect(figures).to_have_text(after)

    slide = Image.open(downloaded(page, button(page, "Save picture"))).convert("RGB")
    assert slide.height >= 1000 and {"#3f7fc4", "#e8871e", "#3a9d5d"} <= {
        f"#{bytes(colour).hex()}" for count, colour in slide.getcolors(10**6) if count > 1000
    }
    page.get_by_label("Points", exact=True).select_option("Rings")
    page.get_by_role("switch", name="distance").click()
    button(page, "Play").click()
    expect(figures).to_contain_text("60 of 60")
    choose(page, "Gradient")
    page.get_by_label("The loss over two weights").click()
    expect(page).to_have_url(re.compile(r"\?lesson=gradient&from=[^&]+$"))


def test_the_playground_by_touch(visit):
    page = visit("lessons?lesson=boundaries", viewport=PHONE, has_touch=True, is_mobile=True)
    plane, figures = page.locator(".plane"), page.locator(".figures")
    plane.tap(position={"x": 60, "y": 300})
    expect(figures).to_contain_text("of 61")
    touch, place = page.context.new_cdp_session(page), centre(plane)
    (x, y), before = centre(page.locator('.dots [data-grip="point 60"]')), figures.text_content()
    for kind, up in (("touchStart", 0), ("touchMove", 100), ("touchMove", 250)):
        point = {"x": x + 8 + up / 2, "y": y - up}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(figures).not_to_have_text(before)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(figures).to_contain_text("of 61")
    assert centre(plane) == place  # The page did not scroll.


def test_every_link_of_the_class_plan_opens_its_view(visit, app):
    """Only a link that names a view of a run needs the browser."""
    page = visit("inspect")
    for link in PLAN_LINKS:
        path, _, query = link.partition("?")
        wanted = dict(parse_qsl(query))
        assert (ROOT / "pages" / f"{path or 'train'}_page.py").exists()
        if path == "lessons":
            html = Tab(lesson_scene, path, query).html()
            assert current(wanted) == wanted.pop("lesson")
            assert all(f'value="{value}" selected' in html for value in wanted.values())
            continue
        assert from_query(wanted)[1] == []
        for name in wanted.keys() - set(LINK_FIELDS):
            page.goto(f"{app.url}/{link}")
            chosen = page.locator(f'[name={name}][aria-pressed="true"]')
            expect(chosen).to_have_attribute("value", wanted[name])
            expect(page).to_have_url(f"{app.url}/{link}")
            expect(page.get_by_role("alert")).to_have_count(0)
