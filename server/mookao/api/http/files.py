"""Files that callers send and fetch. On its way a file lies on disk, so a slow caller holds no memory."""

import os
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from flask import Response, request

from mookao.api.http import context
from mookao.api.http.body import PIECE_BYTES, body_pieces
from mookao.api.http.responses import streamed
from mookao.pacing import paced
from mookao.service.problems import Problem
from mookao.store.redis.retries import GIVE_UP_SECONDS, one_at_a_time

MAX_UPLOADS_EACH = 8  # at once, from a player and those that it manages

# Only a file that has arrived whole waits here, so nobody can keep a place by stalling.
_places_in_memory = threading.Semaphore(8)


class FileBody(NamedTuple):
    """A route that takes a file gives this to `Blueprint.access`."""

    most_bytes: int
    # Given the backend, the caller and the path's ids, it refuses a caller who may not send the file.
    check_right: Callable[..., object]


class _FileOnDisk:
    """Holds a file with no name, which is gone once nothing refers to it."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        try:
            os.makedirs(tempfile.gettempdir(), 0o700, exist_ok=True)  # Cleaning /tmp may have deleted it.
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
            self._file.writelines(pieces)
            self._file.flush()
        except OSError as error:
            detail = f"The server can't hold the file in its temporary folder: {error.strerror}."
            raise Problem(503, "storage_full", detail, retry_after=30) from None
        self.size = self._file.tell()

    def read(self, start: int, size: int) -> bytes:
        return os.pread(self._file.fileno(), size, start)


_being_fetched: weakref.WeakValueDictionary[str, _FileOnDisk] = weakref.WeakValueDictionary()


@contextmanager
def receiving(upload: FileBody, path: dict[str, str]) -> Iterator[None]:
    """Checks the caller's right, and only then takes the file, which becomes the request's `body`."""
    state, caller = context.state(), context.caller()
    upload.check_right(state.backend, caller, **path)
    if request.mimetype.startswith("multipart/"):
        detail = "Send the file itself as the body, as `curl --data-binary` does."
        raise Problem(415, "unsupported_media_type", detail)
    uploading, who = state.backend.uploading, caller.answerable_id
    if state.backend.config.rate_limits and uploading.by_caller[who] >= MAX_UPLOADS_EACH:
        raise Problem(
            429, "too_many_uploads", f"You may send {MAX_UPLOADS_EACH} files at once.", retry_after=2
        )
    with uploading.counting(who):
        file = _FileOnDisk(body_pieces(upload.most_bytes))
        if not _places_in_memory.acquire(timeout=GIVE_UP_SECONDS):
            raise Problem(503, "overloaded", "Too many files are waiting to be read.", retry_after=5)
        try:
            state.body, state.takes_body = file.read(0, file.size), True
            yield
        finally:
            state.body = b""
            _places_in_memory.release()


def download(file_id: str, read: Callable[[], bytes], name_for: Callable[[bytes], str]) -> Response:
    """All who fetch one file at the same time share a copy. `name_for` is given the file's first bytes."""
    with one_at_a_time(file_id):
        if (file := _being_fetched.get(file_id)) is None:
            file = _being_fetched[file_id] = _FileOnDisk([read()])
    pieces = (file.read(start, PIECE_BYTES) for start in paced(range(0, file.size, PIECE_BYTES)))
    response = streamed(pieces, "application/octet-stream")
    response.content_length = file.size
    return attachment(response, name_for(file.read(0, 16)))


def attachment(response: Response, name: str) -> Response:
    response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return response
