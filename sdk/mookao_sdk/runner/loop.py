"""The loop that hands turns to the bot, and exchanges its moves for more turns."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from mookao_sdk import bridge
from mookao_sdk.bots.code import BotCode
from mookao_sdk.errors import MookaoError, ServerError
from mookao_sdk.live.extra import require_extra
from mookao_sdk.one_game import WAIT_SECONDS
from mookao_sdk.retries import LONGEST_PAUSE, Backoff, may_pass
from mookao_sdk.routes.api import Api
from mookao_sdk.runner.exchange import Asked, Exchange
from mookao_sdk.runner.faults import Faults
from mookao_sdk.runner.schedule import Schedule
from mookao_sdk.runner.seats import Job, Seat
from mookao_sdk.runner.thinkers import Thinkers
from mookao_sdk.types import BatchMove, Hand, Turns

MAX_THREADS = 256
_BATCH = 64
_MOST_MOVES = 128
_TICK_SECONDS = 0.1  # how soon `stop` is noticed


class Stop(Protocol):
    """threading's Event, or asyncio's."""

    def is_set(self) -> bool: ...


class Runner:
    def __init__(
        self,
        client: Api,
        code: BotCode,
        schedule: Schedule,
        faults: Faults,
        *,
        events: str,
        threads: int,
        live: bool = False,
        managed: bool = False,
        max_games: int | None = None,
        on_finished: Callable[[Hand], object] | None = None,
        stop: Stop | None = None,
    ) -> None:
        self._client, self._code, self._schedule = client._with(retry_seconds=0), code, schedule
        self._events, self._managed, self._on_finished, self._stop = events, managed, on_finished, stop
        self._max_games_to_set = max_games
        self._faults, self._backoff = faults, Backoff()
        self._wake = threading.Event()
        self._thinkers = Thinkers(threads, self._wake)
        self._most_in_hand = _BATCH + threads - 1
        self._seats: dict[tuple[str, int], Seat] = {}
        self._in_hand: set[str] = set()  # tokens of turns that are taken up and not yet answered
        self._left_to_clock: dict[Seat, tuple[str, float]] = {}  # a token, and until when to ignore it
        self._wants_all_events = False
        self._jobs = 0
        self._outbox: list[Job] = []
        self._ending: Counter[str] = Counter()  # by game, the seats still to be told of its end
        self._cursor: str | None = None
        self._exchange = Exchange(self._client, managed, self._wake)
        if live:
            require_extra()
            from mookao_sdk.runner.live_exchange import LiveExchange

            self._exchange = LiveExchange(self._client, managed, self._wake, events)

    def run(self) -> None:
        try:
            while not self._should_stop():
                self._round()
        except KeyboardInterrupt:
            pass
        finally:
            self._thinkers.close()
            self._send_last_moves()
            self._exchange.close()

    def _should_stop(self) -> bool:
        bridge.raise_if_cancelled()
        return self._schedule.is_done or (self._stop is not None and self._stop.is_set())

    def _round(self) -> None:
        if self._cursor:  # or a game could end unheard
            self._schedule.start_games()
        sent = self._outbox[:_MOST_MOVES]
        limit = max(0, min(_BATCH, self._room()))
        # A request that waits can't be called back, so it waits only if nothing else can need this thread.
        may_wait = self._cursor and not self._jobs and self._stop is None and len(sent) == len(self._outbox)
        wait = min(WAIT_SECONDS, self._seconds_to_spare()) if may_wait else 0
        self._wake.clear()
        try:
            if self._max_games_to_set is not None:  # here, so that it sits out an outage too
                self._client.update_player(max_games=self._max_games_to_set)
                self._max_games_to_set = None
            events = "all" if self._wants_all_events else self._events
            asked = Asked(self._batch(sent), self._thinking(), wait, limit, events, self._cursor or "now")
            answer = self._exchange.take_turns(asked)
        except MookaoError as error:
            if not (isinstance(error, ServerError) or may_pass(error, self._cursor is not None)):
                raise
            until = time.monotonic() + self._backoff.pause_after(error)
            while (left := until - time.monotonic()) > 0 and not self._should_stop():
                time.sleep(min(left, _TICK_SECONDS))
            return
        self._backoff.succeeded()
        self._wants_all_events = False
        del self._outbox[: len(sent)]
        self._read(answer, sent)
        self._thinkers.think()
        has_more = limit in (len(answer["turns"]), len(answer["finished"])) and self._room() > 0
        if not (wait or has_more or self._outbox or self._thinkers.done) and (self._jobs or self._stop):
            self._sleep()
        while self._thinkers.done:
            self._settle(self._thinkers.done.popleft())

    def _room(self) -> int:
        return self._most_in_hand - len(self._in_hand)

    def _thinking(self) -> list[str]:
        now = time.monotonic()
        self._left_to_clock = {seat: left for seat, left in self._left_to_clock.items() if left[1] > now}
        unsent = (job.token for job in self._outbox[_MOST_MOVES:] if job.token)
        return [*self._in_hand, *(token for token, _ in self._left_to_clock.values()), *unsent]

    def _seconds_to_spare(self) -> float:
        """They last until it is time to start a game, or to look again at a turn that was given up."""
        soonest = min((until for _, until in self._left_to_clock.values()), default=math.inf)
        return min(self._schedule.seconds_to_next_start(), max(0.0, soonest - time.monotonic()))

    def _read(self, answer: Turns, sent: list[Job]) -> None:
        for job, result in zip(sent, answer["results"], strict=True):
            job.result = result
            if result.get("code") == "stale_turn_token":
                self._missed(job.seat)
            elif result["status"] < 400:
                job.seat.missed = 0
        self._cursor, now = answer["finished_cursor"], time.monotonic()
        for hand in answer["turns"][: max(0, self._room())]:  # the rest will be offered again
            self._take_up(Job(self._seat_of(hand), hand, now))
        for hand in answer["finished"]:
            self._ending[hand["game_id"]] += 1
            self._queue(Job(self._seat_of(hand), hand, now))

    def _missed(self, seat: Seat) -> None:
        seat.missed += 1
        self._thinkers.pace.missed(seat.game_id, seat.turn_seconds, len(self._seats))

    def _seat_of(self, hand: Hand) -> Seat:
        key = hand["game_id"], hand["seat"]
        return self._seats.get(key) or self._seats.setdefault(key, Seat(self._code, *key))

    def _take_up(self, job: Job) -> None:
        assert job.token
        seat, last = job.seat, job.seat.last
        if last and last.token == job.token and last.result is None and last.move is not None:
            return  # its move is in the outbox
        # If the version has moved on, a call, catch or resignation came first, and the bot is asked again.
        if last and last.token == job.token and last.version == job.version and last.has_failed():
            seat.last, job.move = job, self._faults.fall_back(last, job)
            if job.move:
                self._outbox.append(job)
            else:
                self._left_to_clock[seat] = job.token, math.inf
            return
        self._in_hand.add(job.token)
        self._queue(job)

    def _queue(self, job: Job) -> None:
        if job.seat.given_up not in (None, job.token):
            self._missed(job.seat)
        job.seat.given_up = None
        self._jobs += 1
        job.seat.jobs.append(job)
        if len(job.seat.jobs) == 1:
            self._thinkers.add(job)

    def _settle(self, job: Job) -> None:
        seat = job.seat
        self._jobs -= 1
        seat.jobs.popleft()
        if seat.jobs:
            self._thinkers.add(seat.jobs[0])
        self._wants_all_events |= job.wants_all_events
        if isinstance(job.error, Exception):
            self._faults.raised(job, job.error)
        elif job.error:
            raise job.error
        if job.token is None:
            self._end(job)
            return
        seat.last = job
        self._in_hand.discard(job.token)
        if job.move is not None:
            self._outbox.append(job)
        elif job.is_given_up:
            self._left_to_clock[seat] = job.token, max(job.due_at, time.monotonic()) + 1
            if seat.jobs:
                self._missed(seat)
            else:  # its clock may have been stopped meanwhile, and then it is offered again
                seat.given_up = job.token

    def _end(self, job: Job) -> None:
        seat = job.seat
        self._seats.pop((seat.game_id, seat.number), None)
        self._left_to_clock.pop(seat, None)
        seat.last = None
        if self._on_finished:
            try:
                bridge.call_back(self._on_finished, job.hand)
            except Exception as error:
                self._faults.raised(job, error)
        self._ending[seat.game_id] -= 1
        if not self._ending[seat.game_id]:
            del self._ending[seat.game_id]
            self._schedule.ended(seat.game_id)

    def _sleep(self) -> None:
        """Returns when a decision is ready, the server has news, or it is time to start a game or stop."""
        if not self._seconds_to_spare() or self._wake.is_set():
            return
        if self._room() > 0:
            self._exchange.wake_at_news(self._thinking(), self._cursor)
        while not self._wake.wait(_TICK_SECONDS):
            if self._should_stop() or not self._seconds_to_spare():
                return

    def _send_last_moves(self) -> None:
        decided = self._outbox + [job for job in list(self._thinkers.done) if job.move is not None]
        if decided:
            with suppress(MookaoError, KeyboardInterrupt):
                hasty = self._client._with(retry_seconds=0, timeout=LONGEST_PAUSE)
                hasty.take_turns(self._batch(decided[:_MOST_MOVES]), limit=1, managed=self._managed)

    def _batch(self, jobs: list[Job]) -> list[BatchMove]:
        batch: list[BatchMove] = []
        for job in jobs:
            assert job.move is not None
            batch.append({"game_id": job.seat.game_id, "turn_token": job.token, "move": job.move})
            if job.is_fallback:
                batch[-1]["fallback"] = True
        return batch
