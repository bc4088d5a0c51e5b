"""Stopwatches that run inside the browser, so that Playwright's own delays are not counted."""

import numpy as np

from tests.browser.harness import button, on_pad
from tests.drawings import DRAWINGS

# Notes each pointer event, and the frame that first shows each answer.
_PEN_PROBE = """() => {
  if (window.probe) return Object.assign(probe, {moves: [], answers: []}), 0;
  window.probe = {moves: [], answers: []};
  for (const type of ["pointermove", "pointerup"])
    addEventListener(type, (event) => probe.moves.push([event.timeStamp, type]), true);
  new MutationObserver(() => {
    const points = Number(document.querySelector("[data-points]")?.dataset.points);
    requestAnimationFrame(() => probe.answers.push([performance.now(), points]));
  }).observe(document.querySelector(".st-key-prediction"), {attributes: true, subtree: true});
}"""

# Notes each pointer event; and for each request, when it left and when its answer was on screen.
_DRAG_PROBE = """() => {
  if (window.dragProbe) return Object.assign(dragProbe, {moves: [], frames: []}), 0;
  window.dragProbe = {moves: [], frames: []};
  addEventListener("pointermove", (event) => dragProbe.moves.push(event.timeStamp), true);
  const ask = fetch;
  window.fetch = async (...request) => {
    const sent = performance.now(), response = await ask(...request), frame = await response.json();
    requestAnimationFrame(() => dragProbe.frames.push([sent, performance.now()]));
    return {ok: true, json: async () => frame};
  };
}"""

_ANSWER_PROBE = """([selector, text]) => {
  const look = () => [...document.querySelectorAll(selector)].map((node) => node.innerHTML).join();
  const before = look();
  window.answered = new Promise((resolve) => {
    let touched;
    for (const type of ["pointerup", "keydown"])
      addEventListener(type, (event) => (touched = event.timeStamp), {capture: true, once: true});
    // Polling every frame would keep the browser busy, and slow what is being timed.
    const observer = new MutationObserver(() => {
      const now = look();
      if (!(touched && now && now !== before && new RegExp(text).test(now))) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - touched));
    });
    const all = {subtree: true, childList: true, characterData: true, attributes: true};
    observer.observe(document.body, all);
    setTimeout(() => resolve(Infinity), 30000);
  });
}"""


def answer_time(page, act, selector, text=""):
    """Milliseconds from the touch to the first frame where `selector` changes to show `text`."""
    page.evaluate(_ANSWER_PROBE, [selector, text])
    act()
    milliseconds = page.evaluate("answered")
    page.wait_for_timeout(300)
    return milliseconds


def trace(page, path, touch, once_down):
    """Presses at the first point, moves through the rest, and lets go."""
    device = page.context.new_cdp_session(page)
    for i, (x, y) in enumerate(path):
        if touch:
            kind = "touchMove" if i else "touchStart"
            device.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        else:
            page.mouse.move(x, y)
        if not i:
            touch or page.mouse.down()
            once_down()
    if touch:
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        page.mouse.up()


def drag_latencies(page, target, start, end, touch=False):
    """Milliseconds from each pointer position to the frame that shows it, or a later one.

    The drag goes there and back between two places on `target`, given as shares of its box.
    """
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    there = np.linspace(start, end, 60) * (box["width"], box["height"]) + (box["x"], box["y"])
    trace(page, [*there, *there[::-1]] * 2, touch, lambda: page.evaluate(_DRAG_PROBE))
    page.wait_for_timeout(500)
    moves, frames = page.evaluate("[dragProbe.moves, dragProbe.frames]")
    shown = ((at, next((done for sent, done in frames if sent >= at), None)) for at in moves)
    return [done - at for at, done in shown if done]


def pen_latencies(page, digits=(2, 3, 5, 6, 9), touch=False):
    """Milliseconds from each pointer position, and from each pen-up, to bars that include it."""
    during, final = [], []
    for digit in digits:
        corners = np.array(on_pad(page, DRAWINGS[digit][0]))
        along = np.append(0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum())
        path = np.column_stack(
            [np.interp(np.linspace(0, along[-1], 45), along, c) for c in corners.T]
        )
        trace(page, path, touch, lambda: page.evaluate(_PEN_PROBE))
        page.wait_for_timeout(1200)
        probe = page.evaluate("probe")
        for points, (at, kind) in enumerate(probe["moves"], 2):
            needed = points - (kind == "pointerup")
            shown = next((when for when, has in probe["answers"] if has >= needed), np.inf)
            (final if kind == "pointerup" else during).append(max(0, shown - at))
        button(page, "Clear").click()
    return during, final
