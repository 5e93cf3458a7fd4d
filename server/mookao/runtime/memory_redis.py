"""A stand-in for a machine with no Redis: fakeredis, in the memory of `mookao serve`."""

import itertools
import select
import socket
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fakeredis import TcpFakeServer


class _BlockingSendSocket(socket.socket):
    """fakeredis makes its sockets non-blocking, and would then drop a reply too large for the buffer."""

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        unsent = memoryview(data)
        while unsent:
            select.select([], [self], [])
            unsent = unsent[self.send(unsent, flags) :]


class _UnixServer(TcpFakeServer):
    """On a private socket: a TCP port would let the machine's other users read every hand."""

    address_family = socket.AF_UNIX
    request_queue_size = 128
    _numbers = itertools.count()

    def get_request(self) -> tuple[socket.socket, Any]:
        accepted, _ = self.socket.accept()
        return _BlockingSendSocket(fileno=accepted.detach()), ("client", next(self._numbers))


@contextmanager
def memory_redis() -> Iterator[Path]:
    """Yields the path of its socket."""
    with tempfile.TemporaryDirectory(prefix="mookao-", dir="/tmp") as folder:
        path = Path(folder) / "redis.sock"
        server = _UnixServer(str(path))  # type: ignore[arg-type]
        server.daemon_threads, server.block_on_close = True, False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield path
        finally:
            server.shutdown()
            server.server_close()
