import json
import re

import numpy as np
from playwright.sync_api import expect

from benchmarks.photo_like import photograph
from tests.browser.harness import PHONE, button, draw, go_to, on_pad, prediction
from tests.drawings import DRAWINGS, SCRIBBLE

SIDEWAYS = {"width": PHONE["height"], "height": PHONE["width"]}
# The first and last columns of the pad that have ink, as shares of its width.
INKED = """pad => {
  const { data } = pad.getContext("2d").getImageData(0, 0, pad.width, pad.height), xs = new Set();
  for (let i = 3; i < data.length; i += 4) if (data[i]) xs.add((i >> 2) % pad.width);
  return xs.size ? [Math.min(...xs) / pad.width, Math.max(...xs) / pad.width] : null;
}"""


def reads(page, verdict):
    expect(prediction(page)).to_have_text(re.compile(rf"^{verdict}\b"))


def pad(page):
    return page.locator(".st-key-canvas canvas")


def strokes(page):
    return json.loads(pad(page).get_attribute("data-strokes"))


def moved(digit, right):
    return [np.add(stroke, (right, 0)) for stroke in DRAWINGS[digit]]


def test_bars_follow_the_pen_and_clear_and_undo_work(visit):
    page = visit("draw")
    reads(page, "Draw a digit")
    draw(page, DRAWINGS[1], lift=False)
    reads(page, 1)
    draw(page, [[(90, 50), (50, 160), (200, 160)]])
    reads(page, 4)
    expect(page.get_by_text("= score")).to_be_visible()
    go_to(page, "Train")
    expect(button(page, "Replay")).to_be_visible()
    go_to(page, "Draw")
    draw(page, moved(2, 220))
    reads(page, 42)
    button(page, "Undo").dblclick()
    reads(page, 1)
    assert len(strokes(page)) == 1 and pad(page).evaluate(INKED)[1] < 0.3

    draw(page, SCRIBBLE)
    reads(page, "Not sure")
    button(page, "Clear").click()
    reads(page, "Draw a digit")
    assert pad(page).evaluate(INKED) is None


def test_a_late_answer_never_replaces_a_newer_one_or_a_cleared_pad(visit):
    page, held = visit("draw"), []
    reads(page, "Draw a digit")
    page.route("**/live", lambda route: held.append(route))
    for then, verdict in ((page.mouse.up, 7), (button(page, "Clear").click, "Draw a digit")):
        draw(page, DRAWINGS[7])
        then()
        for _ in range(2):  # The first is about a single dot, and the second about all the rest.
            while not held:
                page.wait_for_timeout(20)
            with page.expect_response("**/live"):
                held.pop().continue_()
        reads(page, verdict)
        assert not held


def test_a_pen_move_paints_only_the_pads_scene_and_the_route_refuses_the_rest(visit, app):
    page = visit("draw")
    reads(page, "Draw a digit")
    with page.expect_request("**/live") as sent:
        draw(page, DRAWINGS[1], lift=False)
    message = sent.value.post_data_json
    assert list(message["seen"]) == ["draw"]
    for data, code in [("{", 400), ({"token": message["token"]}, 400), ("0" * 2_000_000, 413)]:
        assert page.request.post(f"{app.url}/live", data=data).status == code


def test_a_tap_on_a_bar_corrects_the_model_until_it_is_taken_back(visit):
    page = visit("draw")
    draw(page, DRAWINGS[1])
    reads(page, 1)
    button(page, "No, it’s a 7").click()
    reads(page, 7)
    expect(page.get_by_text("change in weights")).to_be_in_viewport()
    page.reload()
    reads(page, 7)
    button(page, "Take it back").click()
    reads(page, 1)


def test_ink_dragged_off_the_pad_stays_in_view_and_so_does_all_ink_on_a_narrower_screen(visit):
    page = visit("draw")
    draw(page, [[(300, 140), (1000, 140)]])
    expect(pad(page)).not_to_have_attribute("data-strokes", "[]")
    box, (stroke,) = pad(page).bounding_box(), strokes(page)
    assert 0.99 < (stroke[-1][0] - 140) / (140 * box["width"] / box["height"]) <= 1
    page.set_viewport_size(PHONE)
    page.wait_for_timeout(300)
    start, end = pad(page).evaluate(INKED)
    assert abs(start - (0.5 + (stroke[0][0] - 140) / (stroke[-1][0] - 140) / 2)) < 0.03 < end


def test_on_a_phone_with_a_resting_thumb(visit):
    page = visit("draw", viewport=PHONE, has_touch=True, is_mobile=True)
    reads(page, "Draw a digit")
    box, screen = pad(page).bounding_box(), page.context.new_cdp_session(page)

    def touch(kind, **fingers):
        points = [{"x": x, "y": y, "id": len(name)} for name, (x, y) in fingers.items()]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    thumb, rolled = on_pad(page, [(350, 250), (340, 242)])
    touch("Start", thumb=thumb)
    touch("Move", thumb=rolled)
    for i, point in enumerate(on_pad(page, DRAWINGS[6][0])):
        touch("Move" if i else "Start", thumb=rolled, finger=point)
    reads(page, 6)
    touch("End", finger=point)
    expect(pad(page)).not_to_have_attribute("data-strokes", "[]")
    touch("End")
    button(page, "No, it’s a 6").tap()
    assert len(strokes(page)) == 1 and pad(page).bounding_box() == box
    for size in (PHONE, SIDEWAYS):
        page.set_viewport_size(size)
        for part in (prediction(page), pad(page), button(page, "Read a photo")):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert pad(page).bounding_box()["height"] > 200


def test_test_digits_and_photos(visit):
    page = visit("draw")
    button(page, "Show me a test digit").click()
    expect(page.get_by_text(re.compile(r"Test digit [\d,]+, labelled \d"))).to_be_visible()
    photo = photograph(DRAWINGS[5], np.random.default_rng(0), "ruled").getvalue()
    for content, says, verdict in (
        (photo, "Your picture", 5),
        (photo[:900], "not a whole PNG", "Draw a digit"),
    ):
        with page.expect_file_chooser() as chooser:
            button(page, "Read a photo").click()
        chooser.value.set_files({"name": "five.jpg", "mimeType": "image/jpeg", "buffer": content})
        expect(page.get_by_text(says)).to_be_visible()
        reads(page, verdict)


def test_a_stand_is_all_pad_and_answer(visit):
    page = visit("draw")
    go_to(page, "Stand mode")
    expect(page.get_by_role("link", name="Train")).to_be_hidden()
    expect(page).to_have_url(re.compile("stand=true"))
    draw(page, DRAWINGS[3])
    reads(page, 3)
    box = pad(page).bounding_box()
    assert box["width"] > 1300 and box["height"] > 480
    page.go_back()
    expect(page.get_by_role("link", name="Train")).to_be_visible(timeout=10_000)
