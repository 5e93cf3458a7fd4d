"""The socket that the API listens on."""

import errno
import socket
import time

from mookao.runtime.errors import CannotStart

BACKLOG = 4096
# The web processes of a `serve` that was just killed take a moment to let go.
_RETRY_SECONDS = 1.5


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_both = family == socket.AF_INET6 and socket.has_dualstack_ipv6()  # so that `::` takes IPv4 too
    give_up_at = time.monotonic() + _RETRY_SECONDS
    while True:
        try:
            return socket.create_server(
                (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=takes_both
            )
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise CannotStart(f"Can't listen on {host}, port {port}: {error.strerror}.") from None
            if time.monotonic() > give_up_at:
                raise CannotStart(f"Port {port} is already in use. Choose another with --port.") from None
            time.sleep(0.1)


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
