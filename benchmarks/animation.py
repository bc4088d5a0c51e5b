"""Records the README's animation from the real app."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.browser.harness import (
    LAPTOP,
    ROOT,
    button,
    canvas_corner,
    chromium,
    go_to,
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
    page.goto(f"{app.url}/?lam=0.001")
    expect(status(page)).to_contain_text("Finished")
    capture(page, 1500)
    for iteration in (0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 35, 45, 60, 80, 100):
        page.get_by_role("slider", name="Timeline").fill(str(iteration))
        page.get_by_role("slider", name="Timeline").blur()
        capture(page, 220)
    go_to(page, "Draw")
    expect(button(page, "Clear")).to_be_visible()
    left, top = canvas_corner(page)
    for i, (x, y) in enumerate(DRAWINGS[3][0]):
        page.mouse.move(left + x, top + y)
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
