"""A class of 30 on one server: protocol clients on loopback, and one real browser that draws."""

import asyncio
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress

import numpy as np
import psutil

from benchmarks.client import visitor
from benchmarks.common import hardware, print_header, print_row
from benchmarks.probes import pen_latencies
from softmax_core.data.mnist import mnist
from softmax_core.runs import path
from softmax_core.runs.settings import Settings
from softmax_core.runs.training import train
from tests.browser.harness import LAPTOP, chromium, server
from tests.drawings import DRAWINGS

CLASS = 30
LAMS = np.geomspace(2e-6, 2e-3, CLASS).tolist()
ENDLESS = "lam=0&solver=gd&iterations=10000"


async def class_trains(url, lams):
    """Seconds until the last one sees progress or a place in the queue, and until all finish."""

    async def student(client, lam):
        await client.do("lam", str(lam))
        await client.do("train")
        assert client.status.startswith(("Training", "Waiting", "Replaying")), client.status
        answered = time.perf_counter() - began
        await client.watch()
        assert client.status.startswith("Finished"), client.status
        return answered, time.perf_counter() - began

    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(len(lams)))
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(visitor(url)) for _ in lams]
        began = time.perf_counter()
        return np.max(await asyncio.gather(*map(student, clients, lams)), axis=0)


async def class_trains_beside_long_work(url, lams):
    async with (
        visitor(url, query=ENDLESS),
        visitor(url, "compare", "seed=1&iterations=1"),
        visitor(url, "beyond", "beyond=Run+it+here") as climber,
    ):
        await climber.do("climb")
        return await class_trains(url, lams)


async def class_holds(url, people, page, name, value_at):
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(people))
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(visitor(url, page)) for _ in range(people)]
        moves = (
            client.hold(name, lambda seconds, i=i: value_at(seconds + i / people), 10)
            for i, client in enumerate(clients)
        )
        return np.concatenate(await asyncio.gather(*moves))


def growing_stroke(seconds):
    stroke = np.array(DRAWINGS[3][0], int).tolist()
    return stroke[: 1 + int(seconds % 1 * len(stroke))]


def moving_lam(seconds):
    return str(path.LAMS[int(seconds % 1 * len(path.LAMS))])


def spread(milliseconds):
    return "{:.0f} and {:.0f} ms".format(*np.percentile(milliseconds, [50, 95]))


async def come_and_go(url, first, count):
    async def one(number):
        async with visitor(
            url, query=f"lam={1e-5 + number * 1e-8}&training_size=1000&validation_size=500"
        ) as client:
            await client.watch()

    for start in range(first, first + count, 10):
        await asyncio.gather(*map(one, range(start, start + 10)))


async def close_a_training_tab(url):
    async with visitor(url, query=f"{ENDLESS}&seed=1"):
        await asyncio.sleep(2)


def main(app, page, pool):
    process, peak = psutil.Process(app.process.pid), [0]

    def megabytes():
        return sum(p.memory_info().rss for p in (process, *process.children())) // 10**6

    def run(coroutine, draw=False):
        """Runs the clients on another thread, so that the browser can draw meanwhile."""
        future, during = pool.submit(asyncio.run, coroutine), []
        page.wait_for_timeout(3000 * draw)
        while not future.done():
            with suppress(psutil.NoSuchProcess):
                peak[0] = max(peak[0], megabytes())
            if draw:
                during += pen_latencies(page, [3])[0]
            page.wait_for_timeout(4000 if draw else 200)
        return future.result(), draw and spread(during)

    mnist().features("pixels")
    began = time.perf_counter()
    for lam in LAMS:
        train(mnist(), Settings(lam))
    solo = time.perf_counter() - began
    page.goto(f"{app.url}/draw")
    print_header("Measure", "Result")
    (answered, finished), _ = run(class_trains(app.url, LAMS))
    print_row("30 different λ: the last sees progress or a place in the queue", f"{answered:.1f} s")
    print_row("All have finished", f"{finished:.0f} s, {finished / solo:.2f}× the solo times' sum")
    (_, finished), _ = run(class_trains(app.url, [5.5e-5] * CLASS))
    print_row("30 with the same λ have finished", f"{finished:.1f} s")
    (_, finished), pen = run(
        class_trains_beside_long_work(app.url, [1.1e-4, 1.2e-4, 1.3e-4]), draw=True
    )
    print_row("3 runs beside 10,000 iterations, a sweep and the ladder", f"{finished:.0f} s")
    print_row("Drawing meanwhile, median and 95th percentile", pen)
    time.sleep(16)  # Their abandoned work ends.
    waits, _ = run(class_holds(app.url, CLASS, "", "lam", moving_lam))
    print_row("30 dragging λ without rest, median and 95th percentile", spread(waits))
    waits, pen = run(class_holds(app.url, 10, "draw", "_stroke", growing_stroke), draw=True)
    print_row("10 drawing without rest", spread(waits))
    print_row("The browser among them", pen)

    run(close_a_training_tab(app.url))
    began = time.perf_counter()
    while process.cpu_percent(0.5) > 20 and time.perf_counter() - began < 60:
        pass
    print_row("A closed tab's work stops", f"{time.perf_counter() - began:.1f} s")
    after = []
    for first in (0, 100, 200, 300):
        run(come_and_go(app.url, first, 100))
        after.append(megabytes())
    print_row(
        "Memory after 100, 200, 300 and 400 more visitors", f"{', '.join(map(str, after))} MB"
    )
    print_row("Peak memory, with subprocesses", f"{peak[0]} MB")

    page.goto(f"{app.url}/?{ENDLESS}&seed=2")
    page.wait_for_timeout(3000)
    began = time.perf_counter()
    app.process.send_signal(signal.SIGINT)
    app.process.wait(60)
    print_row("Ctrl-C during training", f"{time.perf_counter() - began:.1f} s")
    assert "Traceback" not in app.log.read_text(), app.log.read_text()


if __name__ == "__main__":
    print(hardware())
    with chromium() as browser, server() as app, ThreadPoolExecutor(1) as pool:
        main(app, browser.new_page(viewport=LAPTOP), pool)
