"""Large tables: decimal commas against points, predicting, and a class that uploads one file.

Memory is read from Linux's /proc.
"""

import asyncio
import io
import os
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
import requests
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.common import hardware, print_header, print_row
from softmax_core import Settings, load_mnist, load_model, read_dataset, read_table, train
from tests.browser.harness import server

CLASS, KAGGLE_ROWS, PREDICTED_ROWS = 30, 42_000, 500_000
SESSION_SECONDS = 5  # for which the server waits for a visitor to come back; 120 by default
MB = 1e6


def decimal_marks():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(0, 1000, (100_000, 50)).round(4)).add_prefix("x")
    points = table.assign(label=rng.integers(3, size=len(table))).to_csv(sep=";", index=False)
    seconds = []
    for text in (points[:9999].rpartition("\n")[0], points, points.replace(".", ",")):
        began = time.perf_counter()
        read_table(io.BytesIO(text.encode()))
        seconds.append(time.perf_counter() - began)
    _, point, comma = seconds  # The first only warms up.
    print_row(f"Read {len(points) / MB:.0f} MB with decimal points", f"{point:.1f} s")
    print_row("The same with decimal commas", f"{comma:.1f} s, {comma / point:.2f} times as long")


def megabytes_to_predict(folder):
    """In a process of its own, whose peak is then that of predicting."""
    model = load_model(folder / "model.npz")
    model.predict_file(folder / "train.csv")
    before = psutil.Process().memory_info().rss
    assert len(model.predict_file(folder / "new.csv")) == PREDICTED_ROWS
    return (peak_bytes(os.getpid()) - before) / MB


def peak_bytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(status.split("VmHWM:")[1].split()[0])


def predicting(folder):
    rng = np.random.default_rng(0)
    table = "v" + pd.DataFrame(rng.integers(100, size=(PREDICTED_ROWS, 10))).astype(str)
    table = table.add_prefix("c")
    table.to_csv(folder / "new.csv", index=False)
    table[:3000].assign(label=np.arange(3000) % 3).to_csv(folder / "train.csv", index=False)
    model = train(read_dataset([folder / "train.csv"]), Settings(iterations=5)).model
    model.save(folder / "model.npz")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        used = pool.submit(megabytes_to_predict, folder).result()
    print_row(f"Predict {PREDICTED_ROWS:,} rows of {model.W.shape[1]:,} features", f"{used:.0f} MB")


class Student:
    """Uploads a file and trains on it, through Streamlit's protocol."""

    def __init__(self, url, socket):
        self.url, self.socket, self.ids, self.html = url, socket, {}, ""

    async def rerun(self, **widget):
        request = BackMsg()
        request.rerun_script.page_name = "data"
        if widget:
            request.rerun_script.widget_states.widgets.add(**widget)
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            if message.HasField("new_session"):
                self.session = message.new_session.initialize.session_id
            self.ids[element.button.label] = element.button.id
            self.ids["uploader"] = element.file_uploader.id or self.ids.get("uploader")
            self.html += element.html.body
            if message.HasField("script_finished") and not message.script_finished:
                return

    def put(self, content):
        with requests.Session() as web:
            web.trust_env = False
            token = web.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            web.put(
                f"{self.url}/_stcore/upload_file/{self.session}/file",
                files={"file": ("train.csv", content)},
                headers={"X-Xsrftoken": token},
            ).raise_for_status()

    async def upload_and_train(self, content):
        await self.rerun()
        await asyncio.to_thread(self.put, content)
        files = {"uploaded_file_info": [{"file_id": "file", "name": "train.csv"}]}
        await self.rerun(id=self.ids["uploader"], file_uploader_state_value=files)
        assert f"{KAGGLE_ROWS:,}" in self.html
        await self.rerun(id=self.ids["Use this data"], trigger_value=True)


async def class_uploads(url, content, memory):
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    options = {
        "subprotocols": ["streamlit"],
        "max_size": None,
        "proxy": None,
        "ping_interval": None,
    }
    async with AsyncExitStack() as stack:
        students = [
            Student(url, await stack.enter_async_context(websockets.connect(address, **options)))
            for _ in range(CLASS)
        ]
        await students[0].rerun()
        await asyncio.sleep(5)  # The server warms up.
        print_row("Server before any upload", memory())
        await asyncio.gather(*(student.upload_and_train(content) for student in students))
        await asyncio.sleep(5)
        print_row(f"{CLASS} upload one {len(content) / MB:.0f} MB file and train", memory())


def uploads():
    digits = load_mnist()[0]
    table = pd.DataFrame(digits.images[:KAGGLE_ROWS].reshape(KAGGLE_ROWS, -1)).add_prefix("pixel")
    table.insert(0, "label", digits.labels[:KAGGLE_ROWS])
    content = table.to_csv(index=False).encode()
    env = os.environ | {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(SESSION_SECONDS)}
    with server(env=env) as app:
        process = psutil.Process(app.process.pid)

        def memory():
            return f"{process.memory_info().rss / MB:,.0f} MB"

        asyncio.run(class_uploads(app.url, content, memory))
        print_row("The peak meanwhile", f"{peak_bytes(process.pid) / MB:,.0f} MB")
        time.sleep(SESSION_SECONDS + 20)
        print_row("20 s after their sessions end, with no other visitor", memory())


if __name__ == "__main__":
    print(hardware())
    print_header("Case", "Result")
    decimal_marks()
    with TemporaryDirectory() as name:
        predicting(Path(name))
    uploads()
