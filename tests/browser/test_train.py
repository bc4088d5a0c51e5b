import random
import re
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from softmax_core.runs.shipped import opening_run
from tests.browser import harness
from tests.browser.harness import (
    LONG_RUN,
    PHONE,
    button,
    choose,
    downloaded,
    go_to,
    iteration,
    status,
)
from tests.waiting import wait_until


def weights(page):
    return page.locator(".st-key-weights img")


def lam(page):
    return page.get_by_role("slider", name="λ")


def expect_link(page, **settings):
    wait_until(lambda: dict(parse_qsl(page.evaluate("location.search")[1:])) == settings)


def test_opens_on_a_finished_run_that_fits_the_screen(visit):
    page = visit()
    expect(status(page)).to_contain_text("Finished")
    expect(weights(page)).to_have_count(10)
    start = page.get_by_role("link", name="Start here")
    for part in (
        weights(page).last,
        page.locator(".st-key-run-chart"),
        button(page, "Train"),
        start,
    ):
        expect(part).to_be_in_viewport(ratio=1)
    button(page, "Train").click()
    expect(status(page)).to_contain_text("Replaying")
    expect(status(page)).to_contain_text("Finished")
    start.click()
    expect(page).to_have_url(re.compile(r"lessons\?lesson=start"))


def test_the_weights_follow_lambda_while_it_is_held_and_train_shows_the_way(visit):
    page = visit()
    box, seen = lam(page).bounding_box(), set()
    page.mouse.move(box["x"] + 0.36 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in (0.5, 0.7, 0.3):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        wait_until(lambda: weights(page).first.get_attribute("src") not in seen)
        expect(page.get_by_text("Where training ends up")).to_be_visible()
        seen.add(weights(page).first.get_attribute("src"))
    expect_link(page, lam="0.0001")
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"lam=\d\S*e-05"))

    button(page, "Train").click()
    expect(status(page)).to_contain_text("Training")
    frames = set()
    while "Finished" not in status(page).inner_text():
        frames.add(page.get_by_label("Loss up to").get_attribute("aria-label"))
    assert len(frames) > 3
    expect(page.locator(".chart .key").first).to_contain_text("Last run")
    expect(page.locator(".figures")).to_contain_text(re.compile(r"Test accuracy 92\.\d\d%"))
    page.get_by_role("slider", name="Timeline").press("Home")
    expect(page.locator(".figures")).to_contain_text("2.3026")


def test_a_replay_keeps_its_parts_together_and_can_then_be_read(visit):
    page, run, seen = visit(), opening_run(), set()
    button(page, "Replay").click()
    expect(status(page)).to_contain_text("Replaying")
    while True:
        headline, chart, loss, position = page.evaluate(
            "[['.status b', 'innerText'], ['.chart', 'ariaLabel'], ['.figures b', 'innerText'],"
            "['.timeline', 'value']].map(([part, what]) => document.querySelector(part)[what])"
        )
        if "Finished" in headline:
            break
        at = int(chart.split()[-1])
        assert f"iteration {at} of" in headline
        assert (int(position), loss) == (at, f"{run.snapshots[at].loss:.4f}")
        seen.add(at)
    assert len(seen) > 3
    strip = page.locator("[data-reading]").nth(40)
    strip.hover()
    reading = strip.evaluate("strip => getComputedStyle(strip, '::after').content")
    assert f"Iteration 40: J = {run.snapshots[40].loss:.4f}" in reading


def test_the_channel_refuses_what_no_page_sent(visit, app):
    page = visit()
    with page.expect_request("**/live") as sent:
        button(page, "More").click()
    message = sent.value.post_data_json

    def post(data):
        return page.request.post(f"{app.url}/live", data=data)

    assert post(message | {"token": "another"}).json() == {"gone": True}
    assert [post(data).status for data in (message, "{", message | {"events": 1})] == [
        200,
        400,
        400,
    ]
    assert post(message | {"held": "x" * 2_000_000}).status == 413


def test_pause_step_resume_and_stop_survive_other_controls_and_pages(visit):
    page = visit(LONG_RUN)
    expect(status(page)).to_contain_text(re.compile("Training: iteration [1-9]"))
    button(page, "Pause").press("Enter")
    expect(button(page, "Resume")).to_be_focused()
    paused_at = iteration(page)
    choose(page, "Reference")
    go_to(page, "Inspect")
    expect(page.get_by_alt_text("Mean image").first).to_be_visible()
    go_to(page, "Train")
    expect(lam(page)).to_be_visible()
    button(page, "Step").click()
    expect(status(page)).to_contain_text(f"Paused at iteration {paused_at + 1:,} of")
    expect(page).to_have_url(re.compile("parameterization=reference"))
    button(page, "Resume").click()
    expect(status(page)).to_contain_text("Training")
    button(page, "Stop").click()
    expect(status(page)).to_contain_text("Finished: stopped")


def test_back_at_once_undoes_a_preset_or_a_setting(visit):
    page = visit("?lam=0.0001&data=iris")
    expect(status(page)).to_contain_text("Finished")
    for name, change in (
        ("Best fit", {"solver": "auto"}),
        ("Reference", {"parameterization": "reference"}),
    ):
        choose(page, name)
        expect_link(page, lam="0.0001", data="iris", **change)
        page.go_back()
        expect(button(page, "Default")).to_have_attribute("aria-pressed", "true")
        page.wait_for_timeout(500)
        expect_link(page, lam="0.0001", data="iris")
        expect(status(page)).to_contain_text("full, L-BFGS")


def test_no_page_depends_on_the_browsers_message_cache(visit):
    page, frames = visit(), []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda data: frames.append(data))
    )
    page.reload()
    expect(weights(page)).to_have_count(10)
    assert max(map(len, frames)) > 10_000
    assert not any(ForwardMsg.FromString(frame).metadata.cacheable for frame in frames)


def test_the_settings_under_more(visit):
    page = visit("?data=wine&seed=3&learning_rate=0.25")
    button(page, "More").click()
    rate = page.get_by_role("spinbutton", name="Learning rate")
    rate.fill("5000")
    rate.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("learning_rate must be a number from")
    expect(rate).to_have_value("0.25")
    page.get_by_role("spinbutton", name="Validation size").fill("7")
    button(page, "Train").click()
    expect(status(page)).to_contain_text("7 validation rows")
    expect_link(
        page, lam="0.0001", data="wine", seed="3", learning_rate="0.25", validation_size="7"
    )


def test_quick_clicks_on_a_slow_connection_keep_their_order(visit):
    page, held = visit("?data=wine&lam=0.0001"), []
    expect(status(page)).to_contain_text("Finished")
    page.route("**/live", lambda route: held.append(route))
    choose(page, "Best fit")
    choose(page, "Reference")
    lam(page).press("ArrowRight")
    button(page, "Train").click()
    assert len(held) == 1
    page.unroute("**/live")
    expect(status(page)).to_contain_text(re.compile("Finished.*1.1e-4, reference, Auto"))


def test_the_pinned_class_can_be_centred_and_downloaded_so(visit):
    page = visit("?lam=0&parameterization=reference&iterations=5&training_size=2000")
    expect(status(page)).to_contain_text("Finished")
    expect(page.locator(".tiles")).to_contain_text("9, pinned at 0")
    expect(page.get_by_text("no finite optimum")).to_be_visible()
    page.get_by_text("Centre the weights").click()
    expect(page.locator(".tiles")).not_to_contain_text("pinned")
    page.get_by_text("Download this run").click()
    assert (
        "λ = 0, reference, L-BFGS; iteration 5, centred"
        in downloaded(page, "Weight images (SVG)").decode()
    )
    rows = [line.split(",") for line in downloaded(page, "Weights (CSV)").decode().split()[1:]]
    middle = [float(row[400]) for row in rows]
    assert middle[-1] and sum(middle) == pytest.approx(0, abs=1e-5)
    assert downloaded(page, "Confusion matrix (PNG)").startswith(b"\x89PNG")

    page.set_content(downloaded(page, "Download as a web page").decode())
    page.get_by_role("slider", name="Timeline").press("Home")
    expect(page.locator("#frame .figures")).to_contain_text("2.3026")
    button(page, "Play").click()
    expect(page.locator("output")).to_have_text("Iteration 5")


def test_damaged_links_get_a_sentence(visit):
    for query, words in [
        ("?lam=<img src=http://127.0.0.2/b>", "lam must be a number"),
        ("draw?iterations=99999999", "iterations must be a whole number"),
        ("?training_size=70000", "more than the 60,000"),
        ("inspect?data=file-0123456789ab-4", "Upload that file"),
        ("lessons?lesson=nine", "There is no lesson"),
        ("?solver=gd&learning_rate=1000&training_size=1000", "Lower the learning rate"),
    ]:
        expect(visit(query).get_by_text(words).first).to_be_visible()


def test_random_controls_during_training(visit):
    page, rng = visit(LONG_RUN + "&training_size=5000"), random.Random(0)
    timeline = page.get_by_role("slider", name="Timeline")
    actions = [
        lambda: lam(page).press(rng.choice(["ArrowLeft", "End", "Home"])),
        lambda: timeline.press(rng.choice(["PageUp", "End", "Home"])),
        lambda: choose(page, rng.choice(["Reference", "Full", "Overfitting", "Best fit"])),
        lambda: button(page, "Train").click(),
        lambda: button(page, rng.choice(["Step", "Stop"])).click(force=True),
    ]
    for _ in range(30):
        rng.choice(actions)()
    choose(page, "Default")
    expect(status(page)).to_contain_text(re.compile("Finished: reached its 100.*λ = 1e-4, full"))


def test_on_a_phone_the_menu_closes_and_train_brings_its_results_into_view(visit):
    page = visit("draw", viewport=PHONE, has_touch=True, is_mobile=True)
    page.get_by_test_id("stExpandSidebarButton").tap()
    go_to(page, "Train")
    expect(page.get_by_test_id("stSidebarNav")).not_to_be_in_viewport()
    button(page, "Train").tap()
    for part in (weights(page).first, weights(page).last, page.get_by_label("Loss up to")):
        expect(part).to_be_in_viewport(ratio=1)


def test_a_deep_link_on_a_cold_shared_server(visit):
    with harness.server(host="127.0.0.2") as cold:
        page = visit("draw", cold)
        expect(harness.prediction(page)).to_be_visible()
        go_to(page, "Join")
        expect(page.get_by_alt_text(f"QR code for {cold.url}")).to_be_visible()
        assert f"join at {cold.url}" in cold.log.read_text()
