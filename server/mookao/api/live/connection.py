"""Serves one live connection. A single greenlet answers its requests and writes its news, in turn."""

import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice

from mookao.api.games.turns import MAX_BATCH
from mookao.api.http.blueprint import admit
from mookao.api.http.context import Credentials
from mookao.api.http.errors import problem_document, problem_for
from mookao.api.live.requests import Received, RequestReader
from mookao.api.live.socket import WebSocket
from mookao.api.live.topics import open_topic
from mookao.json_values import Json, encode_json
from mookao.pacing import paced, pause
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.batches import make_batch, show_outcome
from mookao.service.listening import CallerWaiter
from mookao.service.live.topics import FellBehind, Topic
from mookao.service.players import auth, play_tokens
from mookao.service.problems import Problem, invalid, storage_problem
from mookao.store.errors import StoreError, StoreUnavailable

PING_SECONDS = 25  # Heroku closes a connection that is silent for 55
MAX_TOPICS = 1000
_SUBSCRIBE_SECONDS = 10
_RETRY_SECONDS = 0.5
_WRITTEN_AT_ONCE = 65_536


class Refused(Exception):
    """Holds a refusal of the whole connection, such as the end of its token."""


class Connection:
    def __init__(
        self, backend: Backend, socket: WebSocket, credentials: Credentials | None, managed: bool
    ) -> None:
        self._backend, self._socket, self._managed = backend, socket, managed
        self._credentials = credentials
        began = time.monotonic()
        self.caller = self._authenticate()
        if self._managed and admit(self.caller, "player", or_host=True, or_play_token=True).play_token:
            raise play_tokens.only_for_playing("play for managed players")
        self._waiter = CallerWaiter(backend, self.caller, self._authenticate_again, began)
        self._topics: dict[str, Topic] = {}
        self._with_news: dict[str, None] = {}  # the names of topics
        self._to_retry: dict[str, None] = {}
        self._unsent: list[bytes] = [encode_json({"type": "ready"})]
        self._unsent_size = 0
        self._moves: list[Json] = []  # requests that came one after another, and can share a commit

    def run(self, requests: RequestReader, first: list[Received]) -> None:
        socket, waiter = self._socket, self._waiter
        socket.on_arrival = waiter.wake
        ping_at = time.monotonic() + PING_SECONDS
        try:
            with waiter, ExitStack() as leaving:
                leaving.callback(waiter.cancel)  # so its player is offline at once
                self._answer(first)
                while socket.is_open and not waiter.cancelled:
                    if socket.arrived:
                        self._answer(requests.read())
                    if socket.is_open and time.monotonic() >= ping_at:
                        self._ping()
                        ping_at = time.monotonic() + PING_SECONDS
                    if self._with_news or self._to_retry:
                        self._tell_news()
                    is_sent = self._flush()
                    if self._with_news:
                        pause()  # it is catching up
                    elif socket.is_open and not socket.arrived:
                        next_at = min(ping_at, waiter.token_ends_at)
                        must_retry = self._to_retry or not is_sent
                        socket.wake_at(time.monotonic() + _RETRY_SECONDS if must_retry else next_at)
                        waiter.sleep()
        finally:
            for topic in self._topics.values():
                topic.close()

    def _authenticate(self) -> Caller | None:
        return auth.authenticate(self._backend, *self._credentials) if self._credentials else None

    def _authenticate_again(self) -> None:
        try:
            self._authenticate()
        except Problem as problem:
            raise Refused(problem) from None

    def _answer(self, requests: Iterable[Received]) -> None:
        for asked, concerns in requests:
            if isinstance(asked, dict) and asked["type"] == "moves":
                if self._moves and sum(len(one["moves"]) or 1 for one in (*self._moves, asked)) > MAX_BATCH:
                    self._make_moves()
                self._moves.append(asked)
                continue
            self._make_moves()
            try:
                self._answer_one(asked)
            except (Refused, FellBehind):
                raise
            except Exception as error:
                self._send(refusal(problem_for(self._backend, error), concerns))
            self._flush_if_long()
        self._make_moves()

    def _answer_one(self, asked: Json | Problem) -> None:
        if isinstance(asked, Problem):
            raise asked
        match asked["type"]:
            case "follow":
                self._follow(asked)
            case "unfollow":
                self._unfollow(asked["topic"])
            case "ping":
                self._send({"type": "pong"})
            case _:
                raise invalid("A connection has one hello. For another token, open another.")

    def _make_moves(self) -> None:
        if not self._moves:
            return
        requests, self._moves, began = self._moves, [], time.monotonic()
        try:
            caller = admit(self.caller, "player", or_host=True, or_play_token=True)
            moves = [move for asked in requests for move in asked["moves"]]
            made = make_batch(self._backend, caller, self._waiter, moves, self._managed, began)
            outcomes = map(show_outcome, made)
            answers = [
                {"type": "results", "id": asked["id"], "results": list(islice(outcomes, len(asked["moves"])))}
                for asked in requests
            ]
        except Refused:
            raise
        except Exception as error:
            problem = problem_for(self._backend, error)
            answers = [refusal(problem, {"id": asked["id"]}) for asked in requests]
        self._backend.meter.observe("request_seconds", "live_moves", time.monotonic() - began)
        self._send(*answers)
        self._flush_if_long()

    def _follow(self, asked: Json) -> None:
        name = asked["topic"]
        self._unfollow(name)
        if len(self._topics) >= MAX_TOPICS:
            raise Problem(429, "too_many_topics", f"A connection may follow {MAX_TOPICS:,} topics at once.")
        topic = open_topic(self._backend, self.caller, self._managed, asked, partial(self._note_news, name))
        self._topics[name] = topic
        try:
            self._wait_until_subscribed(topic)
            self._send(topic.following(), *self._take(topic))
        except Exception:
            self._unfollow(name)
            raise

    def _wait_until_subscribed(self, topic: Topic) -> None:
        """A client reads over HTTP when it gets `following`, so from then on no notice may be missed."""
        until = time.monotonic() + _SUBSCRIBE_SECONDS
        while not topic.subscribe():
            if (
                time.monotonic() > until
                or self._waiter.cancelled
                or not self._backend.subscriber.subscriptions
            ):
                raise storage_problem(StoreUnavailable())
            self._waiter.wait(_RETRY_SECONDS)

    def _unfollow(self, name: str) -> None:
        if topic := self._topics.pop(name, None):
            topic.close()

    def _note_news(self, name: str) -> None:
        self._with_news[name] = None
        self._waiter.wake()

    def _take(self, topic: Topic) -> list[Json]:
        self._with_news.pop(topic.name, None)
        messages = topic.take()
        if topic.is_over:
            self._unfollow(topic.name)
        return messages

    def _tell_news(self) -> None:
        names, self._with_news, self._to_retry = self._with_news | self._to_retry, {}, {}
        for name in paced(names) if len(names) > 2 else names:
            if topic := self._topics.get(name):
                try:
                    self._send(*self._take(topic))
                except FellBehind:
                    raise
                except Exception as error:
                    if (problem := problem_for(self._backend, error)).status == 503:
                        self._to_retry[name] = None
                    else:
                        self._unfollow(name)
                        self._send(refusal(problem, {"topic": name}))
                self._flush_if_long()

    def _ping(self) -> None:
        """Also shows that the player is present, and makes up for any news that a cluster has lost."""
        if not self._socket.has_heard:
            raise TimeoutError
        self._socket.ping()
        with suppress(StoreError):
            self._waiter.check_token(even_if_quiet=True)
        for topic in self._topics.values():
            topic.check_for_lost_news()

    def _send(self, *messages: Json) -> None:
        for message in messages:
            self._unsent.append(text := encode_json(message))
            self._unsent_size += len(text)

    def _flush_if_long(self) -> None:
        if self._unsent_size > _WRITTEN_AT_ONCE and not self._flush():
            raise Refused(storage_problem(StoreUnavailable()))

    def _flush(self) -> bool:
        """Writes what was made before the token was last found good. Returns False if that can't be found."""
        try:
            self._waiter.check_token()
        except StoreError:
            self._socket.send()
            return False
        unsent, self._unsent, self._unsent_size = self._unsent, [], 0
        self._socket.send(unsent)
        return True


def refusal(problem: Problem, concerns: Json) -> Json:
    retry = {} if problem.retry_after is None else {"retry_after": problem.retry_after}
    return problem_document(problem) | {"type": "problem"} | concerns | retry
