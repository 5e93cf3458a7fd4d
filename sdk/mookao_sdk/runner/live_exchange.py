"""How the runner exchanges its moves for turns: on the live connection, or else by /v1/turns."""

import heapq
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mookao_sdk.bots.code import is_clock_stopped
from mookao_sdk.bots.faults import TURN_MOVES
from mookao_sdk.errors import NO_WEBSOCKETS, ApiError, MookaoError, ServerError, printable
from mookao_sdk.live.topics import Message
from mookao_sdk.live.websocket import WebSocket
from mookao_sdk.retries import LONGEST_PAUSE, log
from mookao_sdk.routes.api import Api
from mookao_sdk.runner.exchange import Asked, Exchange
from mookao_sdk.types import BatchMove, Hand, MoveResult, Turns

_OPENING_SECONDS = 5  # for a proxy that never answers, while clocks run
_TRIES = 2  # one failure may be the end of an outage
_REST_SECONDS = 60
_REST_FOR_EACH_SECOND = 1000  # no move is made during a try, so slow ones are seldom repeated
_FETCHED_AT_ONCE = 64
_REMEMBERED = 4096


class LiveExchange(Exchange):
    """Any round for which no connection can be opened goes by /v1/turns."""

    def __init__(self, client: Api, managed: bool, wake: threading.Event, events: str) -> None:
        super().__init__(client, managed, wake)
        self._events = events
        self._pushed: _PushedTurns | None = None
        self._failures, self._next_try = 0, 0.0

    def take_turns(self, asked: Asked) -> Turns:
        if self._pushed is None and (began := time.monotonic()) >= self._next_try:
            try:
                socket = WebSocket(self._client, self._managed, self._wake, _OPENING_SECONDS)
                plain = Exchange(self._client, self._managed, self._wake)
                self._pushed = _PushedTurns(socket, plain, self._events, asked)
            except MookaoError as error:
                return self._fall_back(asked, error, time.monotonic() - began)
            self._failures = 0
        if self._pushed is None:
            return super().take_turns(asked)
        try:
            return self._pushed.take_turns(asked)
        except MookaoError:
            self.close()
            raise

    def wake_at_news(self, thinking: Sequence[str], cursor: str | None) -> None:
        if self._pushed is None:  # else each message sets `wake`
            super().wake_at_news(thinking, cursor)

    def close(self) -> None:
        if self._pushed:
            self._pushed.socket.close()
            self._pushed = None

    def _fall_back(self, asked: Asked, error: MookaoError, seconds: float) -> Turns:
        answer = super().take_turns(asked._replace(wait=0))  # in an outage, or with a bad token, this raises
        if isinstance(error, ServerError) and error.code != NO_WEBSOCKETS:  # the server is not yet ready
            self._next_try = time.monotonic() + LONGEST_PAUSE
            return answer
        self._failures += 1
        if self._failures == _TRIES:
            why = printable(error.detail if isinstance(error, ApiError) else error).rstrip(".")
            log.warning("No live connection: %s. Playing over plain HTTP instead.", why)
        if self._failures >= _TRIES:
            self._next_try = time.monotonic() + max(_REST_SECONDS, seconds * _REST_FOR_EACH_SECOND)
        return answer


class _Told(NamedTuple):
    hand: Hand
    at: float

    @property
    def due_at(self) -> float:
        left = self.hand["seconds_left"]
        return math.inf if left is None else self.at + left

    def as_of(self, now: float) -> Hand:
        if self.hand["seconds_left"] is not None and not is_clock_stopped(self.hand):
            self.hand["seconds_left"] = max(0.0, self.due_at - now)
        return self.hand


class _PushedTurns:
    """Makes one connection answer as /v1/turns does, though it tells each turn only once."""

    def __init__(self, socket: WebSocket, plain: Exchange, events: str, first: Asked) -> None:
        self.socket, self._plain = socket, plain
        self._told: dict[str, _Told] = {}  # by token: not yet handed out
        # Tokens of turns that were handed out, perhaps before this connection, and may still be open.
        self._out = {*first.thinking, *(token for move in first.moves if (token := move["turn_token"]))}
        self._closed = OrderedDict[str, None]()  # the latest turns' tokens, and games' ids
        self._finished: list[Hand] = []
        self._cursor = first.finished_after
        try:
            socket.send(
                {"type": "follow", "topic": "turns", "events": events, "finished_after": self._cursor}
            )
            self._await("following")
        except BaseException:
            socket.close()
            raise

    def take_turns(self, asked: Asked) -> Turns:
        results = self._make(asked.moves) if asked.moves else []
        until, left = time.monotonic() + asked.wait, 0.0
        while True:
            self._take_in(left)
            again, left = self._out.difference(asked.thinking), until - time.monotonic()
            if self._told or self._finished or again or left <= 0:
                break
        if again:
            self._fetch(again, asked)
        finished, self._finished = self._finished, []
        turns = self._hand_out(asked.limit)
        return {"results": results, "turns": turns, "finished": finished, "finished_cursor": self._cursor}

    def _make(self, moves: Sequence[BatchMove]) -> list[MoveResult]:
        self.socket.send({"type": "moves", "id": "m", "moves": moves})
        results: list[MoveResult] = self._await("results")["results"]
        closed = [
            made["turn_token"] or ""
            for made, result in zip(moves, results, strict=True)
            if (result["status"] < 400 and made["move"]["type"] in TURN_MOVES)
            or result.get("code") == "stale_turn_token"
        ]
        self._out.difference_update(closed)
        self._remember(closed)
        return results

    def _remember(self, closed: Iterable[str]) -> None:
        for name in closed:
            self._closed[name] = None
        while len(self._closed) > _REMEMBERED:
            self._closed.popitem(last=False)

    def _await(self, kind: str) -> Message:
        while True:
            self._hear(message := self.socket.expect())
            if message["type"] == kind:
                return message

    def _take_in(self, seconds: float) -> None:
        """Waits so long for one message, and then takes all that have come."""
        while message := self.socket.receive(seconds):
            self._hear(message)
            seconds = 0

    def _hear(self, message: Message) -> None:
        match message["type"]:
            case "turns":
                for hand in message["turns"]:
                    if (token := hand["turn_token"]) in self._closed or hand["game_id"] in self._closed:
                        self._out.add(token)  # it is told late, or a failover has opened it again
                    elif token not in self._out:
                        self._told[token] = _Told(hand, self.socket.received_at)
            case "finished":
                self._finished += message["finished"]
                self._cursor = message["finished_cursor"]
                over = {hand["game_id"] for hand in message["finished"]}
                self._told = {token: it for token, it in self._told.items() if it.hand["game_id"] not in over}
                self._remember(over)
            case "following" if self._cursor == "now":
                self._cursor = message["finished_cursor"]
            case "problem":
                raise self.socket.error(message)

    def _fetch(self, wanted: set[str], asked: Asked) -> None:
        """Gets new Hands for those of these turns that are still open. Following again would retell all."""
        missing, known = set(wanted), [*asked.thinking, *self._told]
        while missing:
            fetch = Asked(thinking=known, limit=max(_FETCHED_AT_ONCE, asked.limit), events=asked.events)
            hands = {hand["turn_token"] or "": hand for hand in self._plain.take_turns(fetch)["turns"]}
            if not (new := hands.keys() - known):
                # If more turns wait than `thinking` can name, the next round looks again.
                wanted = wanted - missing if hands else wanted
                break
            # The others are on their way, on the connection.
            self._told |= {token: _Told(hands[token], time.monotonic()) for token in new & missing}
            missing -= new
            known += new
        self._out -= wanted

    def _hand_out(self, limit: int) -> list[Hand]:
        told, now = self._told, time.monotonic()
        tokens = heapq.nsmallest(limit, told, key=lambda token: told[token].due_at)
        self._out.update(tokens)
        return [told.pop(token).as_of(now) for token in tokens]
