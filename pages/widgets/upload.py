"""Choosing data: a built-in table or the visitor's files, with a choice of columns."""

from dataclasses import dataclass

import streamlit as st

from pages.state.visitor import Visitor
from pages.widgets.text import refuse
from softmax_core.data.dataset import Dataset
from softmax_core.data.idx import is_idx
from softmax_core.data.sheets import MOST_MEGABYTES, Sheet, parse_sheet
from softmax_core.data.tables import guess_label, id_like_columns, labelled
from softmax_core.data.uploads import fingerprint, idx_dataset, table_dataset
from softmax_core.files import read_bytes


@dataclass
class Files:
    """What was last uploaded and could be read. Only `dataset` is ever trained on."""

    names: list[str]
    key: str
    sheet: Sheet | None  # None for IDX files
    label: str | None = None
    leave_out: list[str] | None = None
    dataset: Dataset | None = None
    problem: str | None = None

    def choose_columns(self, label: str, leave_out: list[str]) -> None:
        """The key ends with the columns' positions, so that a link can repeat the choice."""
        assert self.sheet
        self.label, self.leave_out = label, leave_out
        columns = list(self.sheet.cells.columns)
        positions = [columns.index(label), *sorted(columns.index(name) for name in leave_out)]
        try:
            table = labelled(self.sheet, label, leave_out)
            key = "-".join([self.key, *map(str, positions)])
            self.dataset, self.problem = table_dataset(table, key, self.names[0]), None
        except ValueError as problem:
            self.dataset, self.problem = None, str(problem)


def _read(wanted_key: str) -> Files:
    uploads = st.session_state.uploads
    if len(uploads) > 4:
        raise ValueError("Choose one table, or two or four IDX files. Remove the others.")
    names, contents = (
        [file.name for file in uploads],
        [read_bytes(file, MOST_MEGABYTES) for file in uploads],
    )
    if is_idx(contents[-1]):
        idx = {
            name: content for name, content in zip(names, contents, strict=True) if is_idx(content)
        }
        key = fingerprint(list(idx.values()))
        return Files(
            list(idx), key, None, dataset=idx_dataset(list(idx.values()), key, "Your IDX images")
        )

    sheet = parse_sheet(contents[-1])  # Of several tables, the newest counts.
    files, columns = Files(names[-1:], fingerprint(contents[-1:]), sheet), list(sheet.cells.columns)
    linked = [int(position) for position in wanted_key.split("-")[2:]]
    if wanted_key.startswith(files.key) and linked and max(linked) < len(columns):
        files.choose_columns(columns[linked[0]], [columns[position] for position in linked[1:]])
        return files
    try:
        label = guess_label(sheet.cells)
    except ValueError:
        label = columns[-1]  # Refused with its reason, and the visitor can choose another.
    files.choose_columns(label, [name for name in id_like_columns(sheet.cells) if name != label])
    return files


def uploaded_files(visitor: Visitor) -> Files | None:
    def changed() -> None:
        try:
            if st.session_state.uploads:
                new, old = _read(visitor.settings.data), st.session_state.get("files")
                # The same file, as after a refused one is removed, keeps its choice of columns.
                st.session_state.files = old if old and old.key == new.key else new
                st.session_state.source = "upload"
        except ValueError as problem:
            st.session_state.refusal = str(problem)

    st.file_uploader(
        "A table (CSV, TSV or xlsx), Kaggle's digit CSV, or IDX files",
        accept_multiple_files=True,
        key="uploads",
        on_change=changed,
    )
    if refusal := st.session_state.pop("refusal", None):
        refuse(refusal)
    return st.session_state.get("files")


def column_choice(files: Files) -> None:
    if files.sheet is None:
        return
    columns = list(files.sheet.cells.columns)
    st.session_state.update(label=files.label, leave_out=files.leave_out)

    def changed() -> None:
        label = st.session_state.label
        files.choose_columns(label, [name for name in st.session_state.leave_out if name != label])

    st.selectbox("Label column", columns, key="label", on_change=changed)
    st.multiselect("Columns to leave out", columns, key="leave_out", on_change=changed)
    if files.problem:
        refuse(files.problem)
