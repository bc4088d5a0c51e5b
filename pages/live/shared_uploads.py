"""Every visitor's uploads, within one budget. Equal files are kept, and read, once.

Only a file's whole content leads to what is kept for it, and nothing here knows a file's name, so
a visitor finds only what they already have. An entry goes when the last visitor lets go of it.
"""

import gc
import threading
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from pages.live.memory import release_memory
from softmax_core.data.dataset import Dataset
from softmax_core.data.formats import Upload
from softmax_core.data.grid import read_grid
from softmax_core.data.lines import open_lines
from softmax_core.data.reading import Reading, linked_roles
from softmax_core.data.tables import labelled, with_roles
from softmax_core.data.uploads import image_dataset, table_dataset, table_key
from softmax_core.digits.features import FEATURE_COUNTS
from softmax_core.files import MEGABYTE

BUDGET_MEGABYTES = 2200  # enough for the largest file that the other limits allow
IMAGE_BYTES = 4 * sum(FEATURE_COUNTS.values()) + FEATURE_COUNTS["pixels"]  # with all its features


@dataclass
class Attempt:
    """How far reading a file got."""

    reading: Reading
    columns: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()  # columns that would do as well as the guessed label
    dataset: Dataset | None = None
    problem: str | None = None


one_at_a_time = threading.Lock()  # Reading a file takes several times its size for a moment.
_books = threading.Lock()
_uploads: WeakValueDictionary[str, Upload] = WeakValueDictionary()
_datasets: WeakValueDictionary[tuple[str, str], Dataset] = WeakValueDictionary()
_attempts: WeakValueDictionary[tuple[str, Reading, str], Attempt] = WeakValueDictionary()


def _megabytes(kept: Upload | Dataset) -> float:
    """The most that it will come to hold."""
    if isinstance(kept, Upload):
        return sum(map(len, kept.contents)) / MEGABYTE
    rows = len(kept.labels) + len(kept.test_labels)
    # A table's value is held as a double, and again as a feature while it is trained on.
    return rows * (IMAGE_BYTES if kept.has_images else 16 * kept.inputs.shape[1]) / MEGABYTE


def _check_room(new: Upload | Dataset) -> None:
    def free() -> float:
        used = sum(map(_megabytes, _uploads.values())) + sum(map(_megabytes, _datasets.values()))
        return BUDGET_MEGABYTES - used

    if _megabytes(new) > free():
        gc.collect()  # Runs that nobody has any more may be all that holds some.
    if _megabytes(new) > free():
        raise ValueError(
            f"There is no room for this file, which needs {_megabytes(new):,.1f} MB: all visitors' "
            f"uploads share {BUDGET_MEGABYTES:,} MB. Try a smaller file, or when others have left."
        )


def share(upload: Upload) -> Upload:
    """The one copy of these contents. It has no notes, since those hold names."""
    digest = upload.digest
    with _books:
        if (shared := _uploads.get(digest)) is None:
            _check_room(upload)
            shared = _uploads[digest] = replace(upload, notes=())
    return shared


def attempt(upload: Upload, chosen: Reading, link: str = "") -> Attempt:
    """`link` is the key of a data set made from this file, whose columns' roles are wanted."""
    with one_at_a_time:
        if (result := _attempts.get(key := (upload.digest, chosen, link))) is None:
            result = Attempt(chosen)
            try:
                result.dataset = _shared_dataset(upload, _read(upload, link, result))
                _attempts[key] = result
            except ValueError as problem:
                result.problem = str(problem)
            release_memory()
    return result


def _read(upload: Upload, link: str, progress: Attempt) -> Dataset:
    """Records each step in `progress`, so that the page can offer choices where a step fails."""
    if upload.kind != "table":
        return image_dataset(upload)
    chosen = progress.reading
    lines = open_lines(upload.contents[0], chosen)
    progress.reading = lines.reading
    grid = read_grid(lines)
    grid = replace(grid, reading=linked_roles(link, grid.reading, grid.is_text))
    progress.reading, progress.columns = with_roles(grid), tuple(grid.is_text)
    table = labelled(grid)
    progress.reading, progress.rivals = table.reading, table.rivals
    return table_dataset(table, table_key(upload, chosen, grid, table))


def _shared_dataset(upload: Upload, dataset: Dataset) -> Dataset:
    """The data set, holding on to the first that was equal to it. Only their notes may differ."""
    with _books:
        if (first := _datasets.get(key := (upload.digest, dataset.key))) is None:
            _check_room(dataset)
            first = _datasets[key] = dataset
    return replace(first, notes=dataset.notes, original=first)
