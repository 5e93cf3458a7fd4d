"""One WebSocket, from its hello to its end: the only code that knows the `websockets` library."""

import json
import logging
import os
import ssl
import threading
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any, cast

from websockets.exceptions import (
    ConnectionClosed,
    InvalidHeader,
    InvalidMessage,
    InvalidProxyStatus,
    InvalidStatus,
    WebSocketException,
)
from websockets.frames import DATA_OPCODES, Frame
from websockets.protocol import Event
from websockets.sync.client import ClientConnection, connect

from mookao_sdk.bridge import raise_if_cancelled
from mookao_sdk.errors import NO_WEBSOCKETS, ApiError, MookaoError, error_for, printable
from mookao_sdk.interrupts import interruptibly
from mookao_sdk.live.topics import Message
from mookao_sdk.routes.base import Routes, as_json
from mookao_sdk.wire import USER_AGENT

_MOST_BYTES = 256 * 1024
_MOST_UNREAD = 10_000
_PING_SECONDS = 20
_CLOSE_SECONDS = 0.5
_TICK_SECONDS = 0.1  # how soon a cancellation, or Ctrl-C on Windows, is noticed
_OUR_FAULT = (1002, 1003, 1007, 1009)
# The library's debug log quotes each frame, and the hello has the token. Its errors are raised anyway.
_NO_LOG = logging.Logger("mookao_sdk.websockets", logging.CRITICAL + 1)


class _Connection(ClientConnection):
    """The library reads in a thread of its own. There, this notes when each message came, and sets `wake`."""

    def __init__(self, *args: Any, wake: threading.Event, **options: Any) -> None:
        self.arrivals: deque[float] = deque()
        self.has_ended, self._wake = False, wake
        super().__init__(*args, **options)

    def process_event(self, event: Event) -> None:
        if isinstance(event, Frame) and event.fin and event.opcode in DATA_OPCODES:
            self.arrivals.append(time.monotonic())
        super().process_event(event)
        if self.arrivals and not self._wake.is_set():
            self._wake.set()

    def recv_events(self) -> None:
        try:
            super().recv_events()
        finally:
            self.has_ended = True
            self._wake.set()

    def handshake(self, *args: Any, **options: Any) -> None:
        try:
            super().handshake(*args, **options)
        except InvalidStatus as refusal:
            # The library would follow a redirect, and the hello would then take the token elsewhere.
            refusal.response.headers.pop("Location", None)
            raise

    def ping(self, data: Any = None, **options: Any) -> threading.Event:
        # The library would draw from the `random` module's own generator, which a bot may have seeded.
        return super().ping(data or os.urandom(4), **options)


class WebSocket:
    """It is open and greeted once it is made. Any thread may send, and one may receive."""

    def __init__(self, client: Routes, managed: bool, wake: threading.Event, seconds_to_open: float) -> None:
        self._client, self._wire, self._token = client, client._wire, client.token
        self.received_at = 0.0  # when the latest message that `receive` gave had come
        self._connection = interruptibly(partial(self._connect, wake, seconds_to_open))
        try:
            hello = {"token": self._token or None, "managed": managed or None, "act_as": client._act_as}
            self.send({"type": "hello", **hello})
            while self.expect()["type"] != "ready":
                pass
        except BaseException:
            self.close()
            raise

    def send(self, request: Mapping[str, Any]) -> None:
        encoded = as_json(request)
        if len(encoded) > _MOST_BYTES:
            detail = f"A message may have {_MOST_BYTES:,} bytes, and this one has {len(encoded):,}."
            raise self.error({"status": 413, "code": "body_too_large", "detail": detail})
        with suppress(ConnectionClosed):  # `receive` raises it, after any message that says why
            self._connection.send(encoded, text=True)

    def receive(self, seconds: float = 0) -> Message | None:
        """Gives the next message, or None if there was none in time. Raises once the connection has ended."""
        connection = self._connection
        until = time.monotonic() + seconds
        while connection.arrivals or connection.has_ended or time.monotonic() < until:
            raise_if_cancelled()
            try:
                text = connection.recv(min(_TICK_SECONDS, until - time.monotonic()))
            except TimeoutError:
                continue
            except ConnectionClosed as closed:
                raise self._why(closed) from None
            self.received_at = connection.arrivals.popleft()
            return self._read(text)
        return None

    def expect(self) -> Message:
        """Gives the next message, when an answer is due."""
        if (message := self.receive(self._client.timeout)) is None:
            raise self._wire.no_answer("timed out")
        return message

    def close(self) -> None:
        self._connection.close()

    def error(self, problem: Message) -> ApiError:
        error = error_for(problem, problem.get("retry_after"))
        error.url, error.had_token = self._client.url, bool(self._token)
        return error

    def _connect(self, wake: threading.Event, seconds: float) -> _Connection:
        wire, timeout = self._wire, self._client.timeout
        raise_if_cancelled()
        try:
            proxy = wire.proxy()
            opening = connect(
                f"ws{wire.url.removeprefix('http')}/v1/live",
                ssl=wire.tls_context() if wire.url.startswith("https:") else None,
                proxy=proxy,
                proxy_ssl=wire.tls_context() if proxy and proxy.startswith("https:") else None,
                user_agent_header=USER_AGENT,
                compression=None,
                open_timeout=min(seconds, timeout),
                ping_interval=min(_PING_SECONDS, timeout),
                ping_timeout=timeout,
                close_timeout=_CLOSE_SECONDS,
                max_size=None,
                max_queue=_MOST_UNREAD,
                logger=_NO_LOG,
                create_connection=cast(type[_Connection], partial(_Connection, wake=wake)),
            )
            connection = cast(_Connection, opening.__enter__())  # it outlives this call, until `close`
        except (InvalidStatus, InvalidProxyStatus) as refusal:
            raise self._refusal(refusal.response.status_code) from None
        except InvalidHeader as error:  # a proxy has dropped the answer's Upgrade
            raise self._refusal(426, error) from None
        except (OSError, WebSocketException, ImportError) as error:  # a SOCKS proxy needs another library
            if isinstance(error, InvalidMessage) and isinstance(error.__cause__, ValueError):
                raise self._refusal(426, error.__cause__) from None  # such as an answer in HTTP/1.0
            # The library's words about a proxy's address would quote its password.
            why = getattr(error, "strerror", None) or getattr(error, "msg", None) or error
            reason = "insecure" if isinstance(error, ssl.SSLError) else "no_answer"
            raise wire.no_answer(why, False, reason) from None
        wire.has_answered = True
        return connection

    def _refusal(self, status: int, why: Exception | None = None) -> ApiError:
        how = str(why)[:200] if why else f"HTTP {status}"
        detail = f"{self._client.url}, or a proxy on the way, refused a WebSocket ({how})."
        return self.error({"status": status, "code": NO_WEBSOCKETS, "detail": detail})

    def _read(self, text: str | bytes) -> Message:
        try:
            message: Message = json.loads(text)
            is_problem = message["type"] == "problem"
        except (ValueError, TypeError, KeyError):
            raise MookaoError(f"{self._client.url} didn't answer as a MooKao server does.") from None
        if is_problem and message.get("topic") is None and message.get("id") is None:
            if message["status"] == 401 and (
                self._wire.is_replacing_token or self._token != self._wire.token
            ):
                raise self._wire.no_answer("this client has replaced its token")  # so the next hello will do
            raise self.error(message)
        return message

    def _why(self, closed: ConnectionClosed) -> MookaoError:
        if closed.rcvd and closed.rcvd.code in _OUR_FAULT:
            return MookaoError(printable(f"{self._client.url} closed the connection: {closed.rcvd}"))
        return self._wire.no_answer(closed.rcvd or "the live connection was lost")
