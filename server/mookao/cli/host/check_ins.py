"""The host's check-ins, and the work that they bring: checking and entering submissions, and sending logs."""

import json
import secrets
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from mookao.cli.host.messages import Troubles, say
from mookao.cli.organiser.target import Target
from mookao.cli.terminal import printable
from mookao.competition.ladder_seating import MOST_HOSTED_GAMES
from mookao.lab.hosting.bots import HostedBots
from mookao_sdk import ApiError, MookaoError, ServerError, Unreachable
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.types import HostWork, NewBotLog

_LOGS_AT_ONCE, _LOG_BYTES_AT_ONCE = 256, 240_000
_LONGEST_REASON = 200


class CheckIns:
    def __init__(
        self,
        club: Target,
        bots: HostedBots,
        logs: deque[NewBotLog],
        troubles: Troubles,
        jobs: int,
        max_games: int,
    ) -> None:
        self._client, self._club_id, self._bots, self._logs = club.client, club.id, bots, logs
        self._troubles, self._max_games = troubles, max_games
        self._run_id = secrets.token_hex(8)
        self._active: list[str] = []
        self._begun: dict[str, Future[None]] = {}  # by what each does
        self._checks, self._errands = ThreadPoolExecutor(jobs), ThreadPoolExecutor(2)

    def begin(self) -> HostWork:
        """Raises whatever is wrong with the server or the token."""
        return self._check_in(self._max_games, takes_over=True)

    def again(self) -> None:
        """Raises only if the host's token has been ended, or another host has taken over."""
        try:
            self._hand_out(self._check_in(self._max_games + self._bots.games_held_up()))
        except MookaoError as error:
            if isinstance(error, ApiError) and (error.status == 401 or error.code == "host_replaced"):
                raise
            self._troubles.note(error)

    def end(self) -> None:
        for threads in (self._checks, self._errands):
            threads.shutdown(wait=False, cancel_futures=True)
        with suppress(MookaoError):
            self._check_in(0)
            self._send_logs()

    def _check_in(self, max_games: int, takes_over: bool = False) -> HostWork:
        bots = {submission_id: self._bots.get(submission_id) for submission_id in self._active}
        ready = {submission_id: bot.games_at_once for submission_id, bot in bots.items() if bot.is_ready}
        cannot_start = {one: why[:_LONGEST_REASON] for one, bot in bots.items() if (why := bot.cannot_start)}
        most = min(max_games, MOST_HOSTED_GAMES)
        return self._client.check_in_host(
            self._club_id, self._run_id, most, ready=ready, cannot_start=cannot_start, takes_over=takes_over
        )

    def _hand_out(self, work: HostWork) -> None:
        """A task that is done, and still wanted a check-in later, is begun again."""
        self._active = work["active"]
        checks = {f"check {one}": partial(self._check, one, work["ladders"]) for one in work["to_check"]}
        errands: dict[str, Callable[[], object]] = {"logs": self._send_logs} if self._logs else {}
        for submission_id in self._active:
            if (bot := self._bots.get(submission_id)).is_due_another_try:
                checks[f"try {submission_id}"] = partial(self._try_again, submission_id)
            elif not bot.is_unpacked:
                errands[f"unpack {submission_id}"] = bot.unpack
        for ladder_id, ids in work["to_enter"].items():
            for one in ids:
                errands[f"enter {ladder_id} {one}"] = partial(
                    self._client.enter_ladder, ladder_id, submission_id=one
                )
        done = [name for name, future in self._begun.items() if future.done()]
        for threads, tasks in ((self._checks, checks), (self._errands, errands)):
            self._begun |= {
                name: threads.submit(self._try, tasks[name]) for name in tasks if name not in self._begun
            }
        for name in done:
            del self._begun[name]
        self._bots.tidy({*work["to_check"], *self._active})

    def _try(self, task: Callable[[], object]) -> None:
        try:
            task()
        except Exception as error:
            self._troubles.note(error)

    def _check(self, submission_id: str, ladders: Sequence[Mapping[str, Any]]) -> None:
        try:
            failure, log = self._bots.get(submission_id).check(ladders)
        except BotFailed as refusal:
            failure, log = refusal, f"The bot {refusal.what}\n"
        self._client.report_check(self._club_id, submission_id, failure is None, log)
        outcome = f"failed. {failure.summary()}" if failure else "passed."
        say(printable(f"{submission_id} {outcome:.200}"))

    def _try_again(self, submission_id: str) -> None:
        with self._bots.in_use(submission_id) as bot:
            if bot.try_again():
                say(printable(f"{submission_id} can be started again."))

    def _send_logs(self) -> None:
        while self._logs:
            some: list[NewBotLog] = []
            size = 0
            while self._logs and len(some) < _LOGS_AT_ONCE:
                size += len(json.dumps(self._logs[0])) + 2
                if some and size > _LOG_BYTES_AT_ONCE:
                    break
                some.append(self._logs.popleft())
            try:
                self._client.send_bot_logs(self._club_id, some)
            except (Unreachable, ServerError):  # the server or its database is away
                self._logs.extendleft(reversed(some))
                raise
