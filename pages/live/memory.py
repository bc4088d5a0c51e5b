"""Gives back the memory of uploads, which Streamlit would keep until another visitor connects."""

import asyncio
import ctypes
import gc
import threading
import time
from contextlib import suppress
from functools import cache
from typing import Any

import pyarrow as pa  # type: ignore[import-untyped]
from starlette.datastructures import UploadFile
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.typing import UploadedFile

CHECK_SECONDS = 5
M_ARENA_MAX = -8  # from malloc.h

_uploaders: dict[str, Any] = {}  # the sessions that have uploaded something, by id


def release_memory() -> None:
    """Allocators keep what is freed, unless they are told otherwise."""
    pa.default_memory_pool().release_unused()
    _tell_glibc("malloc_trim", 0)


def share_one_heap() -> None:
    """glibc would give threads up to eight heaps a core, and can trim only the first one's end."""
    _tell_glibc("mallopt", M_ARENA_MAX, 1)


def _tell_glibc(function: str, *arguments: int) -> None:
    with suppress(OSError, AttributeError, TypeError):  # Other allocators have no such need.
        getattr(ctypes.CDLL(None), function)(*arguments)


def discard(files: list[UploadedFile]) -> None:
    """Drops Streamlit's copies, which would last as long as the session."""
    context = get_script_run_ctx()
    assert context
    if info := _server()._session_mgr.get_session_info(context.session_id):
        _uploaders[context.session_id] = info.session
    for file in files:
        _server().uploaded_file_mgr.remove_file(context.session_id, file.file_id)
        file.close()


def _server() -> Any:
    return runtime.get_instance()


@cache
def look_after_uploads() -> None:
    """Call this before showing an uploader. Only the first call does anything."""
    _keep_equal_files_once(_server().uploaded_file_mgr)
    threading.Thread(target=_clear_up, args=(_server()._session_mgr,), daemon=True).start()


def _keep_equal_files_once(manager: Any) -> None:
    """When a class uploads one file, the copies arrive faster than pages can discard them."""
    add_file, read, turn = manager.add_file, UploadFile.read, asyncio.Lock()

    async def read_in_turn(self: UploadFile, size: int = -1) -> bytes:
        async with turn:  # The others wait on disk.
            return await read(self, size)

    def add_once(session_id: str, file: Any) -> None:
        with manager._lock:
            held = [old.data for files in manager.file_storage.values() for old in files.values()]
        same = next((data for data in held if data == file.data), file.data)
        add_file(session_id, file._replace(data=same))

    manager.add_file = add_once
    UploadFile.read = read_in_turn  # type: ignore[method-assign]


def _empty(session: Any) -> None:
    """Streamlit's main loop holds on to the last session that it served."""
    session.shutdown()
    session._fragment_storage.clear()
    session._session_state = SessionState()


def _clear_up(sessions: Any) -> None:
    rounds = 0
    while True:
        time.sleep(CHECK_SECONDS)
        with sessions._storage_lock:
            sessions._session_storage._cache.expire()
            gone = {id_ for id_ in _uploaders.copy() if not sessions.get_session_info(id_)}
        for id_ in gone:
            _empty(_uploaders.pop(id_))
        rounds = 2 if gone else rounds  # The first frees a visitor, the second the jobs that end.
        if rounds:
            rounds -= 1
            gc.collect()
            release_memory()
