"""Carries a WebSocket's messages over a client's connection. The library does the framing, and no I/O."""

import os
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import gevent
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side, State

from mookao.api.http.body import MAX_BODY_BYTES
from mookao.pacing import comings_and_goings, paced, paced_chunks

_READ_BYTES = 65_536
_PARSED_AT_ONCE = 4096  # bytes, which may be hundreds of frames
_UNREAD_BYTES = 262_144  # Linux doubles it, and would otherwise keep megabytes for a client that never reads
_CLOSING_SECONDS = 2


@lru_cache(maxsize=4)  # A game's followers are sent the same message, one after another.
def _frame(text: bytes) -> bytes:
    return Frame(Opcode.TEXT, text).serialize(mask=False)


class WebSocket:
    """Only one greenlet may use it. It calls `on_arrival` when the client has sent something, or gone."""

    def __init__(self, client: Any, already_read: bytes) -> None:
        self.on_arrival: Callable[[], None] = lambda: None
        self.is_open = True
        self.has_heard = True  # anything from the client, since the last ping
        self._client, self._fd = client, client.fileno()
        self._protocol = Protocol(Side.SERVER, max_size=MAX_BODY_BYTES)
        self.arrived = bytearray(already_read)
        self._fragments: list[bytes] = []
        self._has_ended = False
        client.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _UNREAD_BYTES)
        self._loop = gevent.get_hub().loop
        self._timer, self._wakes_at = self._loop.timer(0), 0.0
        self._watcher = self._loop.io(self._fd, 1)
        self._watcher.start(self._read)

    def wake_at(self, moment: float) -> None:
        """Has `on_arrival` called at that time too, in place of any earlier such wish."""
        if moment != self._wakes_at:
            self._timer.close()
            self._timer, self._wakes_at = self._loop.timer(max(0.0, moment - time.monotonic())), moment
            self._timer.start(self._ring, update=True)

    def receive(self) -> Iterator[bytes | None]:
        """Yields the text messages that have arrived, and None for any other frame. It never waits."""
        arrived, self.arrived = self.arrived, bytearray()
        if len(arrived) >= _READ_BYTES and not self._has_ended:
            self._watcher.start(self._read)
        for piece in paced_chunks(arrived, _PARSED_AT_ONCE) if len(arrived) > _PARSED_AT_ONCE else [arrived]:
            self._protocol.receive_data(bytes(piece))
            for frame in self._protocol.events_received():
                assert isinstance(frame, Frame)
                if frame.opcode is Opcode.BINARY:
                    self._protocol.fail(CloseCode.UNSUPPORTED_DATA, "Send JSON as text.")
                    break
                yield self._message_ending_with(frame)
            if self._protocol.state is not State.OPEN:
                self.is_open = False
                return
        if self._has_ended and not self.arrived:
            self.is_open = False

    def ping(self) -> None:
        self.has_heard = False
        self._protocol.send_ping(b"")

    def send(self, texts: Iterable[bytes] = ()) -> None:
        """Writes these messages, and the protocol's own. The worker cuts a client who takes too long."""
        frames = map(_frame, texts) if self._protocol.state is State.OPEN else ()
        if data := b"".join([*frames, *self._protocol.data_to_send()]):
            self._client.sendall(data)

    def close(self, code: CloseCode, reason: str = "") -> None:
        """Says why, and reads to the end, since unread data would reset the connection and lose that."""
        self._watcher.close()
        self._timer.close()
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
        with suppress(OSError), gevent.Timeout(_CLOSING_SECONDS, False):
            self.send()
            self._client.shutdown(socket.SHUT_WR)
            for _ in paced(iter(lambda: self._client.recv(_READ_BYTES), b"")):
                pass

    def _ring(self) -> None:
        self._wakes_at = 0.0
        self.on_arrival()

    def _read(self) -> None:
        try:
            data = os.read(self._fd, _READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self.arrived += data
        self._has_ended, self.has_heard = not data, True
        self.is_open &= bool(self.arrived)
        if self._has_ended or len(self.arrived) >= _READ_BYTES:  # the rest waits in the network's buffers
            self._watcher.stop()
        if self._has_ended:
            comings_and_goings.wake([self.on_arrival])
        else:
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
