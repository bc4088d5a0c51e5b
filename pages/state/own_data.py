"""What a visitor has uploaded. A step that fails leaves all of it as it was."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from pages.live.shared_uploads import Attempt, attempt, share
from softmax_core.data.dataset import Dataset
from softmax_core.data.formats import Upload, open_upload
from softmax_core.data.reading import Reading, linked_layout
from softmax_core.files import Source
from softmax_core.models.model import Model

ROLES = ("label", "leave_out", "categories")


@dataclass
class OwnFile:
    """A table, a zip, or IDX files that belong together."""

    names: list[str]
    upload: Upload
    notes: tuple[str, ...]
    chosen: Reading = field(default_factory=Reading)  # the parts that are not to be guessed
    link: str = ""  # the key in a link that names this file
    result: Attempt | None = None  # None until it has been read as chosen
    dataset: Dataset | None = None

    def choose(self, part: str, value: Any) -> None:
        if part in ROLES and self.result:
            kept = {role: getattr(self.result.reading, role) for role in ROLES}
        else:  # The columns may not be the same ones any more.
            kept = dict.fromkeys(ROLES)
        self.chosen = replace(self.chosen, **kept | {part: value})
        self.link, self.result = "", None

    def read(self) -> Attempt:
        if self.result is None:
            result = attempt(self.upload, self.chosen, self.link)
            title = self.names[0] if len(self.names) == 1 else "Your files"
            shared = result.dataset
            self.dataset = shared and replace(shared, title=title, notes=self.notes + shared.notes)
            self.result = result
        return self.result

    def arguments(self) -> dict[str, Any]:
        """For `read_dataset`, with nothing left to guess."""
        reading = self.read().reading
        parts = {part.name: getattr(reading, part.name) for part in fields(reading)}
        if self.upload.kind == "table":
            parts["leave_out"] = [name for name in parts["leave_out"] if name != reading.label]
            parts["categories"] = list(parts["categories"])
        return {"sources": self.names} | {k: v for k, v in parts.items() if v is not None}


@dataclass
class Unlabelled:
    """A file to predict, and the start of one model's answers."""

    name: str
    upload: Upload
    model: Model | None = None
    preview: str = ""
    notes: tuple[str, ...] = ()
    problem: str | None = None


@dataclass
class OwnData:
    source: str | None = None  # what the page shows: a built-in table's key, or "upload"
    file: OwnFile | None = None
    unread: OwnFile | None = None  # a newer one that failed, which other choices may mend
    upload: Dataset | None = None  # the latest that was put to use
    readings: dict[str, dict[str, Any]] = field(default_factory=dict)  # how each upload was read
    opened_model: Model | None = None
    unlabelled: Unlabelled | None = None
    turn: int = 0  # counts uploads, to give each an empty uploader
    refusals: dict[str, str] = field(default_factory=dict)  # by uploader, until the next step

    def take(self, sources: Sequence[Source], names: list[str]) -> OwnFile:
        """The files, not yet read."""
        self.unread = None
        upload = open_upload(sources)
        return OwnFile(names, share(upload), upload.notes)

    def add(self, file: OwnFile, wanted_key: str) -> None:
        """Reads a new file as the key of the wanted run says, if that names it."""
        if wanted_key.startswith(file.upload.fingerprint):
            file.chosen, file.link = linked_layout(wanted_key), wanted_key
        problem = file.read().problem
        if problem and (file.upload.kind != "table" or (self.file and self.file.dataset)):
            self.unread = file if file.upload.kind == "table" else None
            raise ValueError(problem)
        self.show(file)

    def show(self, file: OwnFile) -> None:
        self.file, self.unread, self.source = file, None, "upload"

    def use(self, file: OwnFile) -> None:
        assert file.dataset
        self.upload = file.dataset
        self.readings[file.dataset.key] = file.arguments()

    def remove_file(self) -> None:
        self.file = self.unread = self.upload = self.source = None
        self.refusals.clear()
