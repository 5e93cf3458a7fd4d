"""gunicorn writes a response's head and its body apart, which wakes the client twice."""

import socket
from typing import Any


class OnePacket:
    """Stands in for a client's socket during one request, and holds the head back until the next write."""

    __slots__ = ("_client", "_held")

    def __init__(self, client: socket.socket) -> None:
        self._client = client
        self._held: bytes | None = None

    def sendall(self, data: bytes) -> None:
        if self._held is None:
            self._held = data
        else:
            data, self._held = self._held + data, b""
            self._client.sendall(data)

    def flush(self) -> None:
        if self._held:
            self.sendall(b"")

    def __getattr__(self, name: str) -> Any:
        self.flush()  # as before `sendfile`
        return getattr(self._client, name)
