"""The live connection as a program uses it: one that outlasts any number of WebSockets."""

import itertools
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from math import inf
from typing import TYPE_CHECKING, NamedTuple, Self, cast

from mookao_sdk.bridge import raise_if_cancelled
from mookao_sdk.errors import NO_WEBSOCKETS, ApiError, MookaoError, ServerError
from mookao_sdk.live.extra import require_extra
from mookao_sdk.live.topics import Message, Topics, topic_of
from mookao_sdk.retries import Backoff, may_pass
from mookao_sdk.routes.base import Routes
from mookao_sdk.routes.moves import are_repeatable
from mookao_sdk.types import BatchMove, LiveMessage, MoveResult

if TYPE_CHECKING:
    from mookao_sdk.live.websocket import WebSocket

_MOST_UNREAD = 10_000
_TICK_SECONDS = 0.1  # how soon a cancellation, Ctrl-C on Windows, or a topic's next try is noticed


class _Sent(NamedTuple):
    request: Message
    answer: Future[Message] | None  # None for a topic that is being resumed


class Live:
    """Threads may share it. One of its own reads the messages, and reconnects for as long as it takes."""

    def __init__(self, client: Routes, managed: bool) -> None:
        require_extra()
        from mookao_sdk.live.websocket import WebSocket

        self._client = client
        self._open = partial(WebSocket, client, managed, threading.Event(), client.timeout)
        self._changed = threading.Condition()  # its lock guards all that follows
        self._socket: WebSocket | None = client._retried(self._open)
        self._topics, self._ids = Topics(), itertools.count(1)
        self._unanswered = defaultdict[str, deque[_Sent]](deque)  # by topic or id, oldest first
        self._unread: deque[tuple[str, Message | ApiError]] = deque()  # each with its topic
        self._is_closed = False
        self._failure: Exception | None = None  # which has ended it for good
        threading.Thread(target=self._run, args=[self._socket], name="mookao-live", daemon=True).start()

    def follow(
        self,
        topic: str,
        *,
        after: int | None = None,
        state: bool | None = None,
        events: str | None = None,
        finished_after: str | None = None,
    ) -> None:
        """Follows `turns`, `me`, `lobby`, `game:ID`, `tournament:ID`, `club:ID` or `ladder:ID`, afresh.

        `after` and `state` are for a game, and `events` and `finished_after` for `turns`.
        """
        options = {"after": after, "state": state, "events": events, "finished_after": finished_after}
        request = {"type": "follow", "topic": _checked(topic), **options}
        self._client._retried(partial(self._ask, topic, request))

    def unfollow(self, topic: str) -> None:
        """Its messages that are still unread are dropped too."""
        with self._changed:
            self._topics.remove(topic)
            self._unread = deque(unread for unread in self._unread if unread[0] != topic)
            if self._socket:
                self._socket.send({"type": "unfollow", "topic": _checked(topic)})

    def make_moves(self, moves: Sequence[BatchMove]) -> list[MoveResult]:
        """Makes moves as `Client.take_turns` does. A refused move raises nothing, but has its own result.

        After a lost answer they are sent again, unless one lacks its own turn token and so could count twice.
        """

        def attempt() -> Message:
            request_id = f"moves {next(self._ids)}"
            return self._ask(request_id, {"type": "moves", "id": request_id, "moves": moves})

        return cast(list[MoveResult], self._client._retried(attempt, are_repeatable(moves))["results"])

    def receive(self, timeout: float | None = None) -> LiveMessage | None:
        """Gives the next message of any topic, or None after `timeout` seconds, or once this is closed.

        It raises if the token has ended. It also raises a refusal that ends one topic, whose `problem` has
        that `topic`; the others go on.
        """
        with self._changed:
            return self._take() if self._wait_for_message(inf if timeout is None else timeout) else None

    def close(self) -> None:
        with self._changed:
            self._is_closed, socket, self._socket = True, self._socket, None
            self._unread.clear()
            self._changed.notify_all()
        if socket:
            socket.close()

    def __iter__(self) -> Iterator[LiveMessage]:
        return iter(self.receive, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _wait_for_message(self, seconds: float) -> bool:
        """Says whether there is one. Once all are read, it raises whatever has ended the connection."""
        with self._changed:
            self._wait_for(lambda: self._unread, seconds)
            if self._failure and not (self._unread or self._is_closed):
                raise self._failure
            return bool(self._unread)

    def _take(self) -> LiveMessage | None:
        with self._changed:
            if not self._unread:
                return None
            if len(self._unread) == _MOST_UNREAD:
                self._changed.notify_all()
            _, message = self._unread.popleft()
        if isinstance(message, ApiError):
            raise message
        return cast(LiveMessage, message)

    def _wait_for(self, is_so: Callable[[], object], seconds: float) -> None:
        """The caller holds the lock. The wait also ends with the connection."""
        until = time.monotonic() + seconds
        while not (is_so() or self._is_closed or self._failure) and (left := until - time.monotonic()) > 0:
            self._changed.wait(min(left, _TICK_SECONDS))
            raise_if_cancelled()

    def _ask(self, key: str, request: Message) -> Message:
        """One attempt at one request."""
        timeout, answer = self._client.timeout, Future[Message]()
        with self._changed:
            self._wait_for(lambda: self._socket, timeout)
            self._raise_if_ended()
            if (socket := self._socket) is None:
                raise self._client._wire.no_answer("there is no live connection", may_have_arrived=False)
            raise_if_cancelled()
            self._send(socket, key, _Sent(request, answer))
            self._changed.notify_all()  # the reader may be resting
            self._wait_for(answer.done, timeout)
            if answer.done():
                return answer.result()
            self._raise_if_ended()
        socket.close()  # the line is dead, so the reader opens another
        raise self._client._wire.no_answer("timed out")

    def _raise_if_ended(self) -> None:
        if self._is_closed:
            raise MookaoError("This live connection has been closed.")
        if self._failure:
            raise self._failure

    def _send(self, socket: "WebSocket", key: str, sent: _Sent) -> None:
        socket.send(sent.request)
        self._unanswered[key].append(sent)

    def _run(self, socket: "WebSocket | None") -> None:
        backoff = Backoff()
        while not (self._is_closed or self._failure):
            try:
                with closing(socket or self._open()) as opened:
                    backoff.succeeded()
                    self._read(opened)
            except MookaoError as error:
                socket = None
                self._lose_socket(error, is_final=not _passes(error))
                if not (self._is_closed or self._failure):
                    time.sleep(backoff.pause_after(error))
            except Exception as error:  # or the callers would wait for ever
                self._lose_socket(error, is_final=True)

    def _read(self, socket: "WebSocket") -> None:
        """Returns once this is closed."""
        message = None
        while True:
            with self._changed:
                if self._is_closed:
                    return
                self._socket = socket
                if message:
                    self._hear(socket, message)
                for follow in self._topics.to_resume():
                    self._send(socket, follow["topic"], _Sent(follow, None))
                self._changed.notify_all()
                self._wait_for(lambda: len(self._unread) < _MOST_UNREAD or self._unanswered, inf)
            message = socket.receive(_TICK_SECONDS)

    def _lose_socket(self, error: Exception, is_final: bool) -> None:
        with self._changed:
            self._socket, self._failure = None, error if is_final else None
            for sent in itertools.chain.from_iterable(self._unanswered.values()):
                if sent.answer:
                    sent.answer.set_exception(error)
            self._unanswered.clear()
            self._topics.lose_all()
            self._changed.notify_all()

    def _hear(self, socket: "WebSocket", message: Message) -> None:
        topic = topic_of(message) or ""
        error = socket.error(message) if message["type"] == "problem" else None
        is_answer = message["type"] in ("following", "results", "problem")
        sent = self._answered(topic or message.get("id") or "") if is_answer else None
        if sent and sent.answer:
            if error:
                sent.answer.set_exception(error)
            else:
                sent.answer.set_result(message)
            if topic and not error:
                self._topics.add(sent.request)
        if topic not in self._topics:
            return
        if not error:
            if self._topics.note(topic, message):
                self._unread.append((topic, message))
        elif (sent and sent.answer) or _passes(error):  # a refused follow may have ended an earlier one
            self._topics.lose(topic, error)
        else:
            self._topics.remove(topic)
            self._unread.append((topic, error))

    def _answered(self, key: str) -> _Sent | None:
        if key not in self._unanswered:
            return None
        sent = self._unanswered[key].popleft()
        if not self._unanswered[key]:
            del self._unanswered[key]
        return sent


def _passes(error: MookaoError) -> bool:
    """A proxy that has passed a WebSocket before may refuse one in any way while its server restarts."""
    is_refused = isinstance(error, ApiError) and error.code == NO_WEBSOCKETS
    return is_refused or isinstance(error, ServerError) or may_pass(error, has_answered=True)


def _checked(topic: object) -> str:
    if not isinstance(topic, str) or not topic:
        raise TypeError(f'A topic is a string, such as "turns" or f"game:{{game_id}}", not {topic!r:.40}.')
    return topic
