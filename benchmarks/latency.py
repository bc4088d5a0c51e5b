"""Times start-up, every page, the controls and the pen, in Chromium."""

import asyncio
import io
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import expect

from benchmarks.client import visitor
from benchmarks.common import hardware, print_header, print_row
from benchmarks.probes import answer_time, drag_latencies, pen_latencies
from softmax_core import SoftmaxRegression, load_mnist
from softmax_core.data.mnist import mnist
from softmax_core.data.uploads import read_dataset
from softmax_core.runs.path import fit_path
from softmax_core.runs.settings import Settings
from tests.browser.harness import (
    LAPTOP,
    PHONE,
    button,
    choose,
    chromium,
    draw,
    go_to,
    server,
    status,
)
from tests.drawings import DRAWINGS

STATUS, MAIN = ".status", "[data-testid=stMain]"
DRAGS = {
    "λ, by mouse": ("", "[name=lam]", (0.36, 0.5), (0.9, 0.5), False),
    "λ, by touch": ("", "[name=lam]", (0.36, 0.5), (0.9, 0.5), True),
    "The timeline": ("", ".timeline", (0.98, 0.5), (0.1, 0.5), False),
    "Compare's sweep": ("compare", "[name=at][type=range]", (0.35, 0.5), (0.9, 0.5), False),
    "A weight arrow": (
        "lessons?lesson=boundaries",
        "[name=_plane]",
        (0.519, 0.351),
        (0.8, 0.35),
        False,
    ),
    "A new point, by touch": (
        "lessons?lesson=boundaries",
        "[name=_plane]",
        (0.15, 0.85),
        (0.8, 0.15),
        True,
    ),
    "The solvers' start": (
        "lessons?lesson=gradient",
        "[name=_surface]",
        (0.15, 0.7),
        (0.85, 0.15),
        False,
    ),
    "Teach's pen": ("teach", "canvas", (0.2, 0.2), (0.8, 0.8), False),
    "Start here's pen": (
        "lessons?lesson=start&stage=loss",
        "canvas",
        (0.2, 0.2),
        (0.8, 0.8),
        False,
    ),
}
LESSONS = {
    "Probabilities": "likeliest class",
    "Boundaries": "hollow point",
    "Gradient": "At the bottom",
    "Derivation": "In the UFLDL tutorial",
    "Checking": "Relative error",
    "Overflow": "As written",
    "Redundancy": "Largest gap",
    "Overfitting": "Right on validation",
    "Leakage": "already seen",
}


def seconds(work):
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def nudge(page, name, selector, text=""):
    """The median of three presses of an arrow key on a slider."""
    slider = page.get_by_role("slider", name=name).first
    return np.median(
        [
            answer_time(page, lambda key=key: slider.press(key), selector, text)
            for key in ("ArrowLeft", "ArrowRight", "ArrowLeft")
        ]
    )


def training(page):
    def row(name, act, text):
        print_row(name, f"{answer_time(page, act, STATUS, text):.0f}")

    print_row("Timeline", f"{nudge(page, 'Timeline', '.figures'):.0f}")
    row("Train to the first frame, replayed", button(page, "Train").click, "Replaying")
    expect(status(page)).to_contain_text("Finished")
    print_row("λ, by an arrow key", f"{nudge(page, 'λ', '.st-key-weights'):.0f}")
    for kind in ("Reference", "Full"):
        took = answer_time(page, lambda kind=kind: choose(page, kind), ".st-key-weights")
        print_row(f"Parameterization: {kind}", f"{took:.0f}")
    row("Train to the first live frame", button(page, "Train").click, r"Training: iteration [1-9]")
    row("Pause", button(page, "Pause").click, "Paused")
    row("Step", button(page, "Step").click, "Paused")
    row("Stop", button(page, "Stop").click, "Finished")


def watching(page, url):
    """From Train to Finished, against the library's fit of the same rows just before."""

    async def watch_from_afar(solver, lam):
        async with visitor(url) as client:
            await client.do("solver", solver)
            await client.do("lam", str(lam))
            began = time.perf_counter()
            await client.do("train")
            await client.watch()
            return time.perf_counter() - began

    print_header("Run", "Library (s)", "Protocol client", "Chromium on the same cores")
    X, y = mnist().features("pixels")[:50_000], mnist().labels[:50_000]
    for solver in ("lbfgs", "auto"):
        times = []
        page.goto(f"{url}/?lam=0.00001&solver={solver}")
        expect(status(page)).to_contain_text("Finished")
        for lam in (9e-6, 8e-6, 7e-6, 6e-6, 5.5e-6, 5e-6):
            page.get_by_role("slider", name="λ").press("ArrowLeft")
            page.wait_for_timeout(500)
            alone, _ = seconds(partial(SoftmaxRegression(lam, solver=solver).fit, X, y))
            whole = answer_time(page, button(page, "Train").click, STATUS, "Finished") / 1000
            with ThreadPoolExecutor(1) as pool:  # Playwright owns this thread's event loop.
                run = watch_from_afar(solver, lam * (1 + 1e-6))  # so that it is no replay
                times.append((alone, pool.submit(asyncio.run, run).result(), whole))
        library, *watched = np.mean(times, axis=0)
        print_row(solver, f"{library:.2f}", *(f"{s:.2f} ({s / library - 1:+.0%})" for s in watched))


def drags(browser, url):
    print_header("Held", "Median (ms)", "95th percentile")
    for name, (address, selector, start, end, touch) in DRAGS.items():
        page = browser.new_page(
            viewport=PHONE if touch else LAPTOP, has_touch=touch, is_mobile=touch
        )
        page.goto(f"{url}/{address}")
        page.locator(selector).first.wait_for()
        page.wait_for_timeout(1000)
        waits = drag_latencies(page, page.locator(selector).first, start, end, touch)
        print_row(name, *(f"{ms:.0f}" for ms in np.percentile(waits, [50, 95])))
        page.close()


def pages(page):
    def row(name, act, text):
        print_row(name, f"{answer_time(page, act, MAIN, text):.0f}")

    row("Open Inspect", lambda: go_to(page, "Inspect"), "Mean image")
    for view, text in {
        "Confusion matrix": "Recall",
        "Confident mistakes": "are misread",
        "Reliability": "calibration",
    }.items():
        row(f"Inspect: {view}", lambda view=view: choose(page, view), text)
    row("Open Compare", lambda: go_to(page, "Compare"), "best λ")
    row("Open Beyond softmax", lambda: go_to(page, "Beyond softmax"), "Recorded")
    row("Open Your data", lambda: go_to(page, "Your data"), "sepal")
    row("Open Lessons", lambda: go_to(page, "Lessons"), "784 numbers")
    for lesson, text in LESSONS.items():
        opens = answer_time(page, lambda lesson=lesson: choose(page, lesson), MAIN, text)
        print_row(f"Lesson: {lesson}", f"{opens:.0f}")
        page.wait_for_timeout(3000 if lesson in ("Overfitting", "Leakage") else 0)
    row("Open Teach", lambda: go_to(page, "Teach"), "Weights of heart")
    adding = []
    for k, digit in enumerate((2, 3, 5, 6, 9)):
        draw(page, DRAWINGS[digit])
        bar = page.locator(f".symbol-bar[name=add-{k % 3}]")
        adding.append(answer_time(page, bar.click, ".symbol-cards"))
    print_row(
        "Teach: adding an example, median and worst",
        f"{np.median(adding):.0f} and {max(adding):.0f}",
    )
    row("Open Draw", lambda: go_to(page, "Draw"), "Draw a digit")
    row("Show me a test digit", button(page, "Show me").click, "Test digit ")
    row("Clear", button(page, "Clear").click, "Draw a digit")
    draw(page, DRAWINGS[1])
    row("A correction", page.locator(".st-key-prediction button").nth(7).click, "Learned")


def library():
    print_header("Work", "Seconds")
    took, _ = seconds(lambda: fit_path(mnist(), Settings()))
    print_row("The path of optima on 50,000 digits, with its figures at every stop", f"{took:.1f}")
    digits = load_mnist()[0]
    table = pd.DataFrame(digits.images[:42_000].reshape(-1, 784)).add_prefix("pixel")
    table.insert(0, "label", digits.labels[:42_000])
    content = table.to_csv(index=False).encode()
    took, _ = seconds(lambda: read_dataset([io.BytesIO(content)]))
    print_row(f"Reading 42,000 rows in Kaggle's layout ({len(content) // 10**6} MB)", f"{took:.1f}")


if __name__ == "__main__":
    print(hardware())
    warnings.simplefilter("ignore")  # `lbfgs` runs out of iterations, as it does on the page.
    with chromium() as browser:
        page, began = browser.new_page(viewport=LAPTOP), time.perf_counter()
        with server() as app:
            page.goto(app.url)
            page.locator(".curves").first.wait_for()
            print_header("Touch", "Milliseconds")
            print_row("Command to usable page", f"{1000 * (time.perf_counter() - began):.0f}")
            page.wait_for_timeout(2000)
            training(page)
            memory = psutil.Process(app.process.pid).memory_info().rss
            pages(page)
            phone = browser.new_page(viewport=PHONE, has_touch=True, is_mobile=True)
            print_header("Pen", "Median (ms)", "95th percentile", "After pen-up, median", "Worst")
            for name, where in (("Mouse", page), ("Touch", phone)):
                where.goto(f"{app.url}/draw")
                button(where, "Clear").click()
                during, final = pen_latencies(where, touch=where is phone)
                print_row(
                    name,
                    *(
                        f"{ms:.0f}"
                        for ms in (*np.percentile(during, [50, 95]), np.median(final), max(final))
                    ),
                )
            for k, digit in enumerate((2, 3, 5, 6, 9)):
                draw(
                    page, [np.array(stroke) * 0.4 + (80 * k - 10, 80) for stroke in DRAWINGS[digit]]
                )
            waits = drag_latencies(page, page.locator("canvas"), (0.9, 0.35), (0.88, 0.6))
            print_row(
                "Mouse, on a sixth digit", *(f"{ms:.0f}" for ms in np.percentile(waits, [50, 95]))
            )
            drags(browser, app.url)
            watching(page, app.url)
            print(f"\nServer memory after training: {memory // 10**6} MB")
    library()
