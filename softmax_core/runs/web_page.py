"""A run as one HTML file."""

import numpy as np

from softmax_core.pictures.standalone import flip_book
from softmax_core.runs.run import Run

MOST_BYTES = 2_500_000


def web_page(run: Run, title: str, *, centre: bool = False) -> str:
    """As many of its snapshots as fit, closest together at the start, where most happens."""

    def frame(index: int) -> tuple[str, str]:
        so_far = run.until(run.snapshots[index].iteration)
        html = (so_far.centred() if centre else so_far).html(max(1, run.last.iteration))
        return f"Iteration {so_far.last.iteration:,}", html

    count = len(run.snapshots)
    largest = max(len(frame(index)[1].encode()) for index in (min(1, count - 1), count - 1))
    room = max(2, MOST_BYTES // largest - 1)
    chosen = np.arange(count) if count <= room else (count - 1) * np.linspace(0, 1, room) ** 2
    return flip_book(title, dict(map(frame, np.unique(chosen.astype(int)))))
