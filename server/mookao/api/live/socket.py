"""Carries a WebSocket's messages over a client's connection. The library does the framing, and no I/O."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import gevent
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side, State

from mookao.api.http.body import MAX_BODY_BYTES
from mookao.pacing import paced

_READ_BYTES = 65_536
_PARSED_AT_ONCE = 4096  # bytes, which may be hundreds of frames
_UNREAD_BYTES = 262_144  # Linux doubles it, and would otherwise keep megabytes for a client that never reads
_CLOSING_SECONDS = 2


class WebSocket:
    """Only one greenlet may use it. It calls `on_arrival` when the client has sent something, or gone."""

    def __init__(self, client: Any, already_read: bytes) -> None:
        self.on_arrival: Callable[[], None] = lambda: None
        self.has_heard = True  # anything from the client, since the last ping
        self._client, self._fd = client, client.fileno()
        self._protocol = Protocol(Side.SERVER, max_size=MAX_BODY_BYTES)
        self._arrived = bytearray(already_read)
        self._fragments: list[bytes] = []
        self._has_ended = False
        client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _UNREAD_BYTES)
        self._watcher = gevent.get_hub().loop.io(self._fd, 1)
        self._watcher.start(self._read)

    @property
    def is_idle(self) -> bool:
        return self.is_open and not self._arrived

    @property
    def is_open(self) -> bool:
        return self._protocol.state is State.OPEN and not (self._has_ended and not self._arrived)

    def receive(self) -> Iterator[bytes | None]:
        """Yields the text messages that have arrived, and None for any other frame. It never waits."""
        arrived, self._arrived = self._arrived, bytearray()
        if not (self._watcher.active or self._has_ended):
            self._watcher.start(self._read)
        for start in paced(range(0, len(arrived), _PARSED_AT_ONCE)):
            self._protocol.receive_data(arrived[start : start + _PARSED_AT_ONCE])
            for frame in self._protocol.events_received():
                assert isinstance(frame, Frame)
                if frame.opcode is Opcode.BINARY:
                    self._protocol.fail(CloseCode.UNSUPPORTED_DATA, "Send JSON as text.")
                    return
                yield self._message_ending_with(frame)

    def send(self, text: bytes) -> None:
        """Adds a message to what `flush` will write."""
        if self._protocol.state is State.OPEN:
            self._protocol.send_text(text)

    def ping(self) -> None:
        self.has_heard = False
        self._protocol.send_ping(b"")

    def flush(self) -> None:
        """Waits until all is written. The worker cuts a client who keeps it waiting too long."""
        if data := b"".join(self._protocol.data_to_send()):
            written = 0
            with suppress(BlockingIOError):
                written = os.write(self._fd, data)
            if written < len(data):
                self._client.sendall(data[written:])

    def close(self, code: CloseCode, reason: str = "") -> None:
        """Says why, and reads to the end, since unread data would reset the connection and lose that."""
        self._watcher.close()
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
        with suppress(OSError), gevent.Timeout(_CLOSING_SECONDS, False):
            self.flush()
            self._client.shutdown(socket.SHUT_WR)
            for _ in paced(iter(lambda: self._client.recv(_READ_BYTES), b"")):
                pass

    def _read(self) -> None:
        try:
            data = os.read(self._fd, _READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self._arrived += data
        self._has_ended, self.has_heard = not data, True
        if self._has_ended or len(self._arrived) >= _READ_BYTES:  # the rest waits in the network's buffers
            self._watcher.stop()
        self.on_arrival()

    def _message_ending_with(self, frame: Frame) -> bytes | None:
        if frame.opcode not in (Opcode.TEXT, Opcode.CONT):
            return None
        if frame.data:
            self._fragments.append(bytes(frame.data))
        if not frame.fin:
            return None
        whole, self._fragments = b"".join(self._fragments), []
        return whole
