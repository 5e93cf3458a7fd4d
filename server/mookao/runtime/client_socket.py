"""Wraps a client's connection for gunicorn, so that no client can keep the server waiting for ever."""

import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from mookao.pacing import comings_and_goings

_MOST_KEPT_BYTES = 65_536
_DRAIN_SECONDS = 0.2
_JSON_HEAD = b"\r\nContent-Type: application/json\r\n"


class Wait(NamedTuple):
    since: float
    is_idle: bool  # for the next request's head
    to_cut: int  # the direction to shut down


class ClientSocket:
    """Notes in `waits` when it is waiting for its client, and keeps a head until it has been parsed."""

    __slots__ = ("_is_in_request", "_since", "_socket", "_unsent", "_waits", "head", "is_cut", "take_over")

    def __init__(self, client: socket.socket, waits: dict["ClientSocket", Wait]) -> None:
        self._socket = client
        self._waits = waits
        self._unsent = b""
        self.is_cut = False
        # A view that switches protocols sets this. It is given what the client has sent after the request.
        self.take_over: Callable[[bytes], None] | None = None
        self.set_in_request(False)

    def set_in_request(self, is_in_request: bool) -> None:
        self._is_in_request, self._since = is_in_request, time.monotonic()
        self.head = b""

    def recv(self, size: int) -> bytes:
        """A body's time counts from its request's start, so sending a byte now and then gains nothing."""
        self._waits[self] = Wait(self._since, not self._is_in_request, socket.SHUT_RD)
        try:
            data = b"" if self.is_cut else self._socket.recv(size)
        finally:
            del self._waits[self]
        if self.is_cut and self._is_in_request:
            raise TimeoutError
        if not self._is_in_request and len(self.head) < _MOST_KEPT_BYTES:
            self.head += data
            if data.startswith(b"GET /v1/live "):
                comings_and_goings.wait()  # before it is parsed, which is much of its cost
        return data

    def sendall(self, data: bytes) -> None:
        """gunicorn writes an answer's head and body apart. For JSON they go together, in one packet."""
        if self._is_in_request and not self._unsent and data.startswith(b"HTTP/") and _JSON_HEAD in data:
            self._unsent = data
            return
        data, self._unsent = self._unsent + data, b""
        try:
            written = os.write(self._socket.fileno(), data)  # which nearly always takes it all
        except BlockingIOError:
            written = 0
        if written < len(data):
            self._waits[self] = Wait(time.monotonic(), False, socket.SHUT_RDWR)
            try:
                self._socket.sendall(memoryview(data)[written:])
            finally:
                del self._waits[self]

    def end_request(self) -> None:
        self.set_in_request(False)
        if self._unsent:  # it had no body
            self.sendall(b"")

    def read_rest_of_head(self) -> bytes:
        """Reads a request's head before it is refused, as closing on an unread one resets the connection."""
        self._socket.settimeout(_DRAIN_SECONDS)
        give_up_at = time.monotonic() + _DRAIN_SECONDS
        with suppress(OSError):
            while b"\r\n\r\n" not in self.head and time.monotonic() < give_up_at and self.recv(65_536):
                pass
        return self.head

    def cut(self, direction: int) -> None:
        """Ends a wait. After SHUT_RD an answer can still go out."""
        self.is_cut = True
        # A copy is shut down, since gevent would take shutting down the socket for closing it.
        with suppress(OSError), self._socket.dup() as copy:
            copy.shutdown(direction)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._socket, name)
