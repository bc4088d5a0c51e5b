import re

import numpy as np
from playwright.sync_api import expect

from benchmarks.photo_like import photograph
from tests.browser.harness import PHONE, button, canvas_corner, draw, go_to, prediction
from tests.drawings import DRAWINGS, SCRIBBLE

INKED_PIXELS = (
    """canvas => canvas.getContext("2d").getImageData(0, 0, 280, 280).data.filter(Boolean).length"""
)


def reads(page, verdict):
    expect(prediction(page)).to_have_text(re.compile(f"^{verdict}"))


def test_bars_follow_the_pen_and_clear_and_undo_work(visit):
    page = visit("draw")
    reads(page, "Draw a digit")
    draw(page, DRAWINGS[1], lift=False)
    reads(page, 1)
    page.mouse.up()
    draw(page, [[(90, 50), (50, 160), (200, 160)]])
    reads(page, 4)
    expect(page.get_by_text("= score 4 − score")).to_be_visible()
    go_to(page, "Train")
    expect(button(page, "Replay")).to_be_visible()
    go_to(page, "Draw")
    reads(page, 4)
    button(page, "Undo").click()
    reads(page, 1)
    canvas = page.locator(".st-key-canvas canvas.dc-canvas.lower-canvas")
    assert canvas.evaluate(INKED_PIXELS) > 1000

    draw(page, SCRIBBLE)
    reads(page, "Not sure")
    draw(page, DRAWINGS[0])
    button(page, "Clear").click()
    reads(page, "Draw a digit")
    page.wait_for_timeout(500)
    assert prediction(page).inner_text().startswith("Draw") and not canvas.evaluate(INKED_PIXELS)


def test_a_late_answer_never_replaces_a_newer_one_or_a_cleared_canvas(visit):
    page, held = visit("draw"), []
    page.route("**/ink", lambda route: held.append(route))
    for then, verdict in ((page.mouse.up, 7), (button(page, "Clear").click, "Draw a digit")):
        draw(page, DRAWINGS[7], lift=False)
        page.mouse.up()
        then()
        reads(page, verdict)
        assert held
        while held:  # The first of these is about a single dot.
            with page.expect_response("**/ink"):
                held.pop().continue_()
        page.wait_for_timeout(200)
        assert prediction(page).inner_text().startswith(str(verdict))


def test_the_ink_route_refuses_what_no_canvas_sent(visit, app):
    page = visit("draw")
    with page.expect_request("**/ink") as sent:
        draw(page, DRAWINGS[1])
    token = sent.value.post_data_json["token"]
    for message, code in [
        ({"token": token, "strokes": DRAWINGS[1]}, 200),
        ({"token": "another", "strokes": DRAWINGS[1]}, 400),
        ({"token": token, "strokes": [["x"]]}, 400),
        ("{", 400),
        ({"token": token, "strokes": [[(100, 100)] * 100_000]}, 413),
    ]:
        assert page.request.post(f"{app.url}/ink", data=message).status == code


def test_a_tiny_digit_reads_until_the_switches_break_it(visit):
    page = visit("draw")
    draw(page, [np.array(stroke) / 4 + 8 for stroke in DRAWINGS[3]])
    reads(page, 3)
    page.get_by_text("Crop and scale").click()
    page.get_by_text("Centre", exact=True).click()
    reads(page, "[^3]")


def test_touch_on_a_phone(visit):
    page = visit("draw", viewport=PHONE, has_touch=True, is_mobile=True)
    left, top = canvas_corner(page)
    touch = page.context.new_cdp_session(page)
    for i, (x, y) in enumerate(DRAWINGS[6][0]):
        point = {"x": left + x, "y": top + y}
        touch.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if i else "touchStart", "touchPoints": [point]},
        )
    reads(page, 6)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert canvas_corner(page) == (left, top)
    for part in (prediction(page), page.locator(".st-key-canvas"), button(page, "Clear")):
        expect(part).to_be_in_viewport(ratio=1)


def test_test_digits_and_photos(visit):
    page = visit("draw")
    button(page, "Show me a test digit").click()
    expect(page.get_by_text(re.compile(r"Test digit [\d,]+, labelled \d"))).to_be_visible()
    button(page, "Read a photo").click()
    photo = photograph(DRAWINGS[5], np.random.default_rng(0), "ruled").getvalue()
    upload = page.locator("input[type=file]")
    upload.set_input_files({"name": "five.jpg", "mimeType": "image/jpeg", "buffer": photo})
    expect(page.get_by_text("Your picture")).to_be_visible()
    upload.set_input_files({"name": "cut.jpg", "mimeType": "image/jpeg", "buffer": photo[:900]})
    expect(page.get_by_text("not a whole PNG")).to_be_visible()
    reads(page, 5)
