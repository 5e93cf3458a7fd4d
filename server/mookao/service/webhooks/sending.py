"""Sends one signed POST, by the Standard Webhooks spec.

h11 speaks HTTP over asyncio's bare streams. So one deadline covers a whole attempt, a slow receiver costs a
socket and no thread, and nothing could follow a redirect, use a proxy or look a name up a second time.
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

import h11

from mookao import __version__
from mookao.clock import now_ms
from mookao.service.webhooks.addresses import Refused, Resolver, Target, checked_addresses, read_url
from mookao.store.webhooks.outbox import Attempt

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

    async def send(self, url: str, keys: Sequence[bytes], message_id: str, body: bytes) -> Reply:
        started_at, status, retry_after = now_ms(), None, None
        try:
            async with asyncio.timeout(self._seconds):
                target = read_url(url, self._allow_private)
                addresses = await checked_addresses(target, self._resolve, self._allow_private)
                outcome = "dns_failed"
                if addresses:
                    request = _request(target, keys, message_id, body)
                    response = await self._exchange(target, addresses, request, body)
                    status, retry_after = response.status_code, _read_retry_after(response)
                    outcome = "delivered" if status < 300 else "bad_status"
        except Refused:
            outcome = "address_refused"
        except TimeoutError:
            outcome = "timed_out"
        except ssl.SSLError:
            outcome = "tls_failed"
        except OSError:
            outcome = "connection_failed"
        except (ValueError, h11.RemoteProtocolError):
            outcome = "bad_response"
        return Reply(Attempt(started_at, now_ms() - started_at, outcome, status), retry_after)

    async def _exchange(
        self, target: Target, addresses: list[str], request: h11.Request, body: bytes
    ) -> h11.Response:
        reader, writer = await _connect(addresses, target.port)
        try:
            if target.is_tls:
                await writer.start_tls(self._tls, server_hostname=target.host.rstrip("."))
            http = h11.Connection(h11.CLIENT, _MOST_READ_BYTES)
            writer.write(http.send(request) + http.send(h11.Data(body)) + http.send(h11.EndOfMessage()))
            response = await _read_head(reader, http)
            # The body is of no interest, but hanging up on it would fill the receiver's log with errors.
            with suppress(OSError, h11.RemoteProtocolError):
                async with asyncio.timeout(_LINGER_SECONDS):
                    await _skip_body(reader, http)
            return response
        finally:
            writer.transport.abort()


def _request(target: Target, keys: Sequence[bytes], message_id: str, body: bytes) -> h11.Request:
    timestamp = int(time.time())
    headers = {
        "Host": target.host_header,
        "User-Agent": f"mookao/{__version__}",
        "Content-Type": "application/json",
        "Content-Length": str(len(body)),
        "Connection": "close",
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": " ".join(sign(key, message_id, timestamp, body) for key in keys),
    }
    return h11.Request(method="POST", target=target.path, headers=list(headers.items()))


async def _connect(addresses: Sequence[str], port: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    for address in addresses[:-1]:
        with suppress(OSError):
            async with asyncio.timeout(_CONNECT_SECONDS):
                return await asyncio.open_connection(address, port)
    return await asyncio.open_connection(addresses[-1], port)


async def _read_head(reader: asyncio.StreamReader, http: h11.Connection) -> h11.Response:
    """Returns the final response, after any 1xx. Raises RemoteProtocolError for what isn't one."""
    left = _MOST_READ_BYTES
    while True:
        unparsed, is_at_end = http.trailing_data
        try:
            event = http.next_event()
        except h11.RemoteProtocolError:
            if is_at_end:
                raise
            return _status_alone(unparsed)
        if isinstance(event, h11.Response):
            return event
        if event is h11.NEED_DATA:
            data = await reader.read(left)  # past the limit this reads nothing, which h11 takes for the end
            if not data and left == _MOST_READ_BYTES:
                raise ConnectionResetError
            left -= len(data)
            http.receive_data(data)


def _status_alone(head: bytes) -> h11.Response:
    """A receiver that answers 200 with a malformed header has still taken the delivery."""
    http = h11.Connection(h11.CLIENT)
    http.receive_data(head.partition(b"\n")[0] + b"\n\r\n")
    if not isinstance(response := http.next_event(), h11.Response):
        raise h11.RemoteProtocolError("There is no final status.")
    return response


async def _skip_body(reader: asyncio.StreamReader, http: h11.Connection) -> None:
    left = _MOST_READ_BYTES
    while http.their_state is h11.SEND_BODY:
        if http.next_event() is h11.NEED_DATA:
            http.receive_data(data := await reader.read(left))
            left -= len(data)


def _read_retry_after(response: h11.Response) -> float | None:
    text = dict(response.headers).get(b"retry-after", b"").decode("latin-1")
    if re.fullmatch(r"[0-9]{1,10}", text):
        return int(text)
    try:
        return max(0.0, parsedate_to_datetime(text).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
