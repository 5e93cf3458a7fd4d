"""One signed POST, by the Standard Webhooks spec.

It uses asyncio's bare streams. So one deadline covers a whole attempt, a slow receiver costs a socket and no
thread, and there is nothing that could follow a redirect, use a proxy or look a name up a second time.
"""

import asyncio
import base64
import hmac
import re
import socket
import ssl
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import NamedTuple

from mookao import __version__
from mookao.service.backend import now_ms
from mookao.service.webhooks.addresses import Refused, Resolver, Target, checked_addresses, read_url
from mookao.store.outbox import Attempt

TIMEOUT_SECONDS = 15.0
OUTCOMES = (
    "delivered",
    "bad_status",
    "bad_response",
    "timed_out",
    "connection_failed",
    "tls_failed",
    "dns_failed",
    "address_refused",
)

_CONNECT_SECONDS = 3.0  # for an address that has others after it
_LINGER_SECONDS = 0.25
_MOST_READ_BYTES = 65_536
_STATUS_LINE = re.compile(rb"HTTP/1\.[01] ([1-5][0-9][0-9])(\s.*)?", re.DOTALL)


class Reply(NamedTuple):
    attempt: Attempt
    retry_after: float | None = None


def show_secret(key: bytes) -> str:
    return f"whsec_{base64.b64encode(key).decode()}"


def sign(key: bytes, message_id: str, timestamp: int, body: bytes) -> str:
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


class Lookups:
    """The system's resolver can't be interrupted, so each name gets a thread that nobody has to wait for."""

    def __init__(self) -> None:
        self._under_way: dict[str, Future[list[str]]] = {}

    async def __call__(self, host: str) -> list[str]:
        answer = self._under_way.get(host)
        if answer is None:
            answer = self._under_way[host] = Future()
            answer.set_running_or_notify_cancel()  # so that one attempt's time-out doesn't cancel it for all
            try:
                threading.Thread(target=self._look_up, args=(host, answer), daemon=True).start()
            except RuntimeError:  # the system is out of threads
                del self._under_way[host]
                return []
        return await asyncio.wrap_future(answer)

    def _look_up(self, host: str, answer: Future[list[str]]) -> None:
        found = []
        with suppress(OSError, UnicodeError):
            found = [str(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
        del self._under_way[host]
        answer.set_result(found)


class Sender:
    def __init__(
        self, allow_private: bool, resolve: Resolver | None = None, seconds: float = TIMEOUT_SECONDS
    ) -> None:
        self._allow_private = allow_private
        self._resolve = resolve or Lookups()
        self._seconds = seconds

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return ssl.create_default_context()

    async def send(self, url: str, key: bytes, message_id: str, body: bytes) -> Reply:
        started_at, status, retry_after = now_ms(), None, None
        try:
            async with asyncio.timeout(self._seconds):
                target = read_url(url, self._allow_private)
                addresses = await checked_addresses(target, self._resolve, self._allow_private)
                outcome = "dns_failed"
                if addresses:
                    request = _request(target, key, message_id, body)
                    status, retry_after = await self._exchange(target, addresses, request)
                    outcome = "delivered" if status < 300 else "bad_status"
        except Refused:
            outcome = "address_refused"
        except TimeoutError:
            outcome = "timed_out"
        except ssl.SSLError:
            outcome = "tls_failed"
        except OSError:
            outcome = "connection_failed"
        except ValueError:
            outcome = "bad_response"
        return Reply(Attempt(started_at, now_ms() - started_at, outcome, status), retry_after)

    async def _exchange(
        self, target: Target, addresses: list[str], request: bytes
    ) -> tuple[int, float | None]:
        reader, writer = await _connect(addresses, target.port)
        try:
            if target.is_tls:
                await writer.start_tls(self._tls, server_hostname=target.host.rstrip("."))
            writer.write(request)
            status, headers = await _read_head(reader)
            # The body is of no interest, but hanging up on it would fill the receiver's log with errors.
            with suppress(OSError, EOFError, ValueError):
                length = 0 if status == 204 else int(headers.get("content-length", _MOST_READ_BYTES))
                async with asyncio.timeout(_LINGER_SECONDS):
                    await reader.readexactly(min(length, _MOST_READ_BYTES))
            return status, _read_retry_after(headers.get("retry-after", ""))
        finally:
            writer.transport.abort()


def _request(target: Target, key: bytes, message_id: str, body: bytes) -> bytes:
    timestamp = int(time.time())
    head = [
        f"POST {target.path} HTTP/1.1",
        f"Host: {target.host_header}",
        f"User-Agent: mookao/{__version__}",
        "Content-Type: application/json",
        f"Content-Length: {len(body)}",
        "Connection: close",
        f"webhook-id: {message_id}",
        f"webhook-timestamp: {timestamp}",
        f"webhook-signature: {sign(key, message_id, timestamp, body)}",
    ]
    return "\r\n".join([*head, "", ""]).encode("ascii") + body


async def _connect(addresses: Sequence[str], port: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    for address in addresses[:-1]:
        with suppress(OSError):
            async with asyncio.timeout(_CONNECT_SECONDS):
                return await asyncio.open_connection(address, port)
    return await asyncio.open_connection(addresses[-1], port)


async def _read_head(reader: asyncio.StreamReader) -> tuple[int, dict[str, str]]:
    """The final status and its headers, or ValueError."""
    status, headers, bytes_read = None, {}, 0
    while (line := await reader.readline()) and (bytes_read := bytes_read + len(line)) <= _MOST_READ_BYTES:
        if status is None:
            if not (match := _STATUS_LINE.fullmatch(line)):
                break
            status = int(match[1])
        elif line.strip():
            name, _, value = line.decode("latin-1").partition(":")
            headers[name.lower()] = value.strip()
        elif status >= 200:
            return status, headers
        else:
            status, headers = None, {}
    if not bytes_read:
        raise ConnectionResetError
    raise ValueError("This is not an HTTP response.")


def _read_retry_after(text: str) -> float | None:
    if re.fullmatch(r"[0-9]{1,10}", text):
        return int(text)
    try:
        return max(0.0, parsedate_to_datetime(text).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
