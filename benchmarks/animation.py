"""Records the README's animation from the real app."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.browser.harness import (
    LAPTOP,
    ROOT,
    button,
    chromium,
    go_to,
    on_pad,
    server,
    status,
)
from tests.drawings import DRAWINGS

frames, durations = [], []


def capture(page, milliseconds):
    page.wait_for_timeout(250)
    shot = Image.open(
        io.BytesIO(page.screenshot(clip={"x": 0, "y": 0, "width": 1366, "height": 700}))
    )
    frames.append(shot.convert("RGB").resize((1024, 525), Image.Resampling.LANCZOS))
    durations.append(milliseconds)


with chromium() as browser, server() as app:
    page = browser.new_page(viewport=LAPTOP)
    page.goto(app.url)
    expect(status(page)).to_contain_text("Finished")
    capture(page, 1200)
    for stop in (*range(45, 4, -10), *range(15, 96, 10)):  # places on the slider
        page.get_by_role("slider", name="λ").fill(str(stop))
        capture(page, 260)
    page.get_by_role("slider", name="λ").fill("65")
    button(page, "Train").click()
    expect(status(page)).to_contain_text("Training")
    expect(status(page)).to_contain_text("Finished")
    for iteration in (0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 35, 45, 60, 80, 100):
        page.get_by_role("slider", name="Timeline").fill(str(iteration))
        page.get_by_role("slider", name="Timeline").blur()
        capture(page, 220)
    go_to(page, "Draw")
    expect(button(page, "Clear")).to_be_visible()
    for i, (x, y) in enumerate(on_pad(page, DRAWINGS[3][0])):
        page.mouse.move(x, y)
        if not i:
            page.mouse.down()
        elif i % 2:
            capture(page, 130)
    page.mouse.up()
    capture(page, 2500)
frames[0].save(
    ROOT / "docs/images/softmax-lab.webp",
    save_all=True,
    append_images=frames[1:],
    duration=durations,
    quality=80,
)
