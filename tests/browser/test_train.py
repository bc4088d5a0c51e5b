import random
import re
from urllib.parse import parse_qsl

from playwright.sync_api import expect
from softmax_core.runs.opening import opening_run
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser import harness
from tests.browser.harness import button, choose, go_to, status
from tests.waiting import wait_until

LONG_RUN = "?lam=0.001&solver=gd&iterations=10000"


def iteration(page):
    expect(status(page)).to_contain_text(re.compile(r"iteration [\d,]+ of"))
    return int(re.search(r"iteration ([\d,]+)", status(page).inner_text())[1].replace(",", ""))


def test_opens_on_a_finished_run_that_fits_the_screen(visit):
    page = visit()
    expect(status(page)).to_contain_text("Finished")
    images = page.locator(".tiles img")
    expect(images).to_have_count(10)
    for part in (images.last, page.locator(".st-key-run-chart"), button(page, "Train")):
        expect(part).to_be_in_viewport(ratio=1)
    button(page, "Train").click()
    expect(status(page)).to_contain_text("Replaying")
    expect(status(page)).to_contain_text("Finished")


def test_the_curve_grows_before_the_run_ends(visit):
    page = visit()
    page.get_by_role("slider", name="λ").press("ArrowRight")
    expect(page).to_have_url(re.compile("lam=0.0003"))
    button(page, "Train").click()
    expect(status(page)).to_contain_text("Training")
    frames = set()
    while "Finished" not in status(page).inner_text():
        frames.add(page.get_by_label("Loss and accuracy up to").first.get_attribute("aria-label"))
    assert len(frames) > 3
    expect(page.locator(".figures")).to_contain_text(re.compile(r"Test accuracy 92\.\d\d%"))

    page.get_by_role("slider", name="Timeline").press("Home")
    expect(page.locator(".figures")).to_contain_text("2.3026")
    page.reload()
    expect(status(page)).to_contain_text(re.compile("Finished.*λ = 3e-4"))


def test_a_replay_keeps_its_parts_together_and_can_then_be_read(visit):
    page, run, seen = visit(), opening_run(), set()
    button(page, "Replay").click()
    expect(status(page)).to_contain_text("Replaying")
    while True:
        headline, chart, loss, position = page.evaluate(
            "[['.status b', 'innerText'], ['.curves', 'ariaLabel'], ['.figures b', 'innerText'],"
            "['.timeline', 'value']].map(([part, what]) => document.querySelector(part)[what])"
        )
        if "Finished" in headline:
            break
        # Around the ends are reruns, which arrive in parts.
        if 10 < (at := int(chart.split()[-1])) < 100:
            assert f"iteration {at} of" in headline
            assert (int(position), loss) == (at, f"{run.snapshots[at].loss:.4f}")
            seen.add(at)
    assert len(seen) > 3
    strip = page.locator(".readings i").nth(40)
    strip.hover()
    reading = strip.evaluate("strip => getComputedStyle(strip, '::after').content")
    assert f"Iteration 40: J = {run.snapshots[40].loss:.4f}" in reading


def test_frames_are_refused_without_an_open_page(visit, app):
    response = visit().request.get(f"{app.url}/frame?delay=0", headers={"screen": "guess"})
    assert response.status == 400


def test_pause_step_resume_and_stop_survive_other_controls_and_pages(visit):
    page = visit(LONG_RUN)
    expect(status(page)).to_contain_text(re.compile("Training: iteration [1-9]"))
    button(page, "Pause").click()
    expect(status(page)).to_contain_text("Paused")
    paused_at = iteration(page)
    choose(page, "Reference")
    go_to(page, "Draw")
    expect(page.locator(".st-key-second-prediction")).to_contain_text("Your model")
    go_to(page, "Train")
    button(page, "Step").click()
    expect(status(page)).to_contain_text(f"Paused at iteration {paused_at + 1:,} of")
    expect(page).to_have_url(re.compile("parameterization=reference"))
    button(page, "Resume").click()
    expect(status(page)).to_contain_text("Training")
    button(page, "Stop").click()
    expect(status(page)).to_contain_text("Finished: stopped")


def test_a_dropped_connection_loses_no_run(visit):
    page = visit()
    page.add_init_script(
        "const send = WebSocket.prototype.send;"
        "WebSocket.prototype.send = function (data) { window.line = this; send.call(this, data) }"
    )
    page.goto(page.url.split("?")[0] + LONG_RUN + "&seed=1")
    expect(status(page)).to_contain_text(re.compile(r"iteration [1-9]\d"))
    with page.expect_websocket():
        page.evaluate("line.close()")
    reached = iteration(page)
    wait_until(lambda: iteration(page) > reached + 20)
    go_to(page, "Inspect")
    expect(page.locator(".st-key-run")).to_be_visible()
    expect(status(page)).to_contain_text("Training")


def test_no_frame_depends_on_the_browsers_message_cache(visit):
    page, frames = visit(), []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda data: frames.append(data))
    )
    page.reload()
    expect(page.locator(".tiles img")).to_have_count(10)
    assert max(map(len, frames)) > 10_000
    assert not any(ForwardMsg.FromString(frame).metadata.cacheable for frame in frames)


def test_changing_one_setting_under_more_leaves_the_others_alone(visit):
    page = visit("?data=wine&seed=3&learning_rate=0.25")

    def change(label, value):
        button(page, "More").click()
        page.get_by_role("spinbutton", name=label).fill(value)
        page.get_by_role("spinbutton", name=label).press("Enter")
        page.keyboard.press("Escape")
        expect(page.get_by_role("spinbutton")).to_have_count(0)

    def expect_link(**settings):
        wait_until(lambda: dict(parse_qsl(page.evaluate("location.search")[1:])) == settings)

    expect(status(page)).to_contain_text("Finished")
    page.get_by_role("slider", name="λ").press("ArrowRight")
    expect_link(lam="0.0003", data="wine", seed="3", learning_rate="0.25")
    change("Validation size", "7")
    expect_link(lam="0.0003", data="wine", seed="3", learning_rate="0.25", validation_size="7")
    choose(page, "Best fit")
    expect_link(lam="0.0001", data="wine", solver="auto")
    button(page, "Train").click()
    change("Seed", "5")
    expect_link(lam="0.0001", data="wine", solver="auto", seed="5")


def test_quick_clicks_on_a_slow_connection_keep_their_settings(visit):
    page = visit()
    page.add_init_script(
        "const send = WebSocket.prototype.send;"
        "WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 700)}"
    )
    page.goto(page.url.split("?")[0] + "?data=wine&lam=0.0001")
    expect(status(page)).to_contain_text("Finished")
    choose(page, "Reference")
    page.wait_for_timeout(400)
    button(page, "Train").click()
    expect(status(page)).to_contain_text(re.compile("Finished.*reference"))
    choose(page, "Best fit")
    page.wait_for_timeout(400)
    button(page, "Train").click()
    page.wait_for_timeout(1500)
    expect(status(page)).to_contain_text(re.compile("Finished.*full, Auto"))
    expect(page).to_have_url(re.compile("solver=auto"))


def test_the_pinned_class_is_shown_and_can_be_centred(visit):
    page = visit("?lam=0&parameterization=reference&iterations=5")
    expect(page.locator(".tiles")).to_contain_text("9, pinned at 0")
    expect(page.get_by_text("no finite optimum")).to_be_visible()
    page.get_by_text("Centre the weights").click()
    expect(page.locator(".tiles")).not_to_contain_text("pinned")


def test_damaged_links_get_a_sentence(visit):
    for query, words in [
        ("?lam=![a](http://127.0.0.2/b)", "lam must be a number"),
        ("draw?iterations=99999999", "iterations must be a whole number"),
        ("?training_size=70000", "more than the 60,000"),
        ("inspect?data=file-0123456789ab-4", "Upload that file"),
        ("lessons?lesson=nine", "There is no lesson"),
    ]:
        expect(visit(query).get_by_text(words)).to_be_visible()
    expect(status(visit("?lam=100&solver=gd&learning_rate=1000"))).to_contain_text("diverged")


def test_random_controls_during_training(visit):
    page, rng = visit(LONG_RUN + "&training_size=5000"), random.Random(0)
    actions = [
        lambda: page.get_by_role("slider", name="λ").press(
            rng.choice(["ArrowLeft", "End", "Home"])
        ),
        lambda: page.get_by_role("slider", name="Timeline").press(
            rng.choice(["PageUp", "End", "Home"])
        ),
        lambda: choose(page, rng.choice(["Reference", "Full", "Overfitting", "Best fit"])),
        lambda: button(page, "Train").click(),
        lambda: button(page, rng.choice(["Step", "Stop"])).click(force=True),
    ]
    for _ in range(30):
        rng.choice(actions)()
    choose(page, "Default")
    expect(status(page)).to_contain_text("Finished: reached its 100")


def test_a_deep_link_on_a_cold_shared_server(visit):
    with harness.server(host="127.0.0.2") as cold:
        page = visit("draw", cold)
        expect(harness.prediction(page)).to_contain_text("Draw a digit")
        go_to(page, "Join")
        expect(page.get_by_alt_text(f"QR code for {cold.url}")).to_be_visible()
        assert f"join at {cold.url}" in cold.log.read_text()
