"""Times start-up, every page, the controls and the pen, in Chromium."""

import asyncio
import io
import re
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import expect
from softmax_core.runs.sweep import sweep

from benchmarks.client import visitor
from benchmarks.common import hardware, print_header, print_row
from benchmarks.probes import answer_time, pen_latencies
from softmax_core import SoftmaxRegression, load_mnist
from softmax_core.data.mnist import mnist
from softmax_core.data.uploads import read_dataset
from softmax_core.runs.settings import Settings
from softmax_core.runs.training import train
from tests.browser.harness import LAPTOP, PHONE, button, choose, chromium, go_to, server, status

STATUS, MAIN = ".status", "[data-testid=stMain]"
LESSONS = {
    "Overflow": "Safe probability",
    "Boundaries": "region of each class",
    "Gradient": "one-hot</th>",
    "Checking": "Relative error",
    "Redundancy": "Largest gap",
    "Overfitting": "training digits",
    "Leakage": "already seen",
    "Probabilities": "three probabilities",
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
    page.get_by_role("slider", name="λ").press("ArrowLeft")
    page.wait_for_timeout(500)
    row("Train to the first live frame", button(page, "Train").click, r"Training: iteration [1-9]")
    row("Pause", button(page, "Pause").click, "Paused")
    row("Step", button(page, "Step").click, "Paused")
    row("Stop", button(page, "Stop").click, "Finished")


def watching(page, url):
    """From Train to Finished, against the library's fit of the same rows just before."""

    async def watch_from_afar(query):
        async with visitor(url) as client:
            client.query, began = query, time.perf_counter()
            await client.press("Train")
            await client.watch()
            return time.perf_counter() - began

    print_header("Run", "Library (s)", "Protocol client", "Chromium on the same cores")
    X, y = mnist().features("pixels")[:50_000], mnist().labels[:50_000]
    for solver in ("lbfgs", "auto"):
        times = []
        # One split in three spellings, so that no run is a replay.
        for split in ("", "&training_size=50000", "&validation_size=10000"):
            query = f"solver={solver}{split}"
            page.goto(f"{url}/?lam=0.0001&{query}")
            expect(status(page)).to_contain_text("Finished")
            for lam in (3e-5, 1e-5, 3e-6, 1e-6):
                page.get_by_role("slider", name="λ").press("ArrowLeft")
                page.wait_for_timeout(1000)
                alone, _ = seconds(partial(SoftmaxRegression(lam, solver=solver).fit, X, y))
                page.wait_for_timeout(300)
                whole = answer_time(page, button(page, "Train").click, STATUS, "Finished") / 1000
                with ThreadPoolExecutor(1) as pool:  # Playwright owns this thread's event loop.
                    run = watch_from_afar(f"lam={lam * (1 + 1e-6)}&{query}")
                    times.append((alone, pool.submit(asyncio.run, run).result(), whole))
        library, *watched = np.mean(times, axis=0)
        print_row(solver, f"{library:.2f}", *(f"{s:.2f} ({s / library - 1:+.0%})" for s in watched))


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
    row("Open Compare", lambda: go_to(page, "Compare"), "Sweep λ")
    row("Open Beyond softmax", lambda: go_to(page, "Beyond softmax"), "Recorded")
    row("Open Your data", lambda: go_to(page, "Your data"), "sepal")
    row("Open Lessons", lambda: go_to(page, "Lessons"), "three probabilities")
    for lesson, text in LESSONS.items():
        opens = answer_time(page, lambda lesson=lesson: choose(page, lesson), MAIN, text)
        page.wait_for_timeout(6000 if lesson in ("Boundaries", "Overfitting", "Leakage") else 300)
        answers = nudge(page, re.compile("."), "[data-testid=stHtml]")
        print_row(f"Lesson: {lesson}, opening and control", f"{opens:.0f} and {answers:.0f}")
    row("Open Draw", lambda: go_to(page, "Draw"), "Draw a digit")
    row("Show me a test digit", button(page, "Show me").click, "Test digit ")
    row("Clear", button(page, "Clear").click, "Draw a digit")


def library():
    print_header("Work", "Seconds")
    warm, runs = seconds(lambda: sweep(mnist(), Settings()))
    cold, fits = seconds(lambda: [train(mnist(), run.settings) for run in runs])
    gap = max(abs(a.last.loss / b.last.loss - 1) for a, b in zip(runs, fits, strict=True))
    print_row(
        f"Sweep, and its ten cold fits (J differs by at most {gap:.0e})",
        f"{warm:.1f} and {cold:.1f}",
    )
    digits = load_mnist()[0]
    table = pd.DataFrame(digits.images[:42_000].reshape(-1, 784)).add_prefix("pixel")
    table.insert(0, "label", digits.labels[:42_000])
    content = table.to_csv(index=False).encode()
    took, _ = seconds(lambda: read_dataset([io.BytesIO(content)]))
    print_row(f"Reading 42,000 rows in Kaggle's layout ({len(content) // 10**6} MB)", f"{took:.1f}")


if __name__ == "__main__":
    print(hardware())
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
                during, final = pen_latencies(where, touch=where is phone)
                print_row(
                    name,
                    *(
                        f"{ms:.0f}"
                        for ms in (*np.percentile(during, [50, 95]), np.median(final), max(final))
                    ),
                )
            watching(page, app.url)
            print(f"\nServer memory after training: {memory // 10**6} MB")
    library()
