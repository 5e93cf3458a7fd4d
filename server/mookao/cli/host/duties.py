"""What the host does beside taking turns: checking in, checking and entering submissions, sending logs."""

import json
import secrets
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import click

from mookao.cli.client import Refused
from mookao.cli.host.client import HostClient, is_final, say
from mookao.cli.terminal import printable
from mookao.competition.ladder_seating import MOST_HOSTED_GAMES
from mookao.json_values import Json
from mookao.lab.hosting.bots import Bots
from mookao.lab.hosting.check import Verdict, check
from mookao.lab.processes.failure import BotFailed

_EVERY_SECONDS = 0.5
_LOGS_AT_ONCE, _LOG_BYTES_AT_ONCE = 256, 240_000


class Duties:
    def __init__(self, client: HostClient, bots: Bots, logs: deque[Json], jobs: int, max_games: int) -> None:
        self._client, self._bots, self._logs, self._max_games = client, bots, logs, max_games
        self._run_id = secrets.token_hex(8)
        self._active: list[str] = []
        self._begun: dict[str, Future[None]] = {}  # by what each does
        self._checks, self._errands = ThreadPoolExecutor(jobs), ThreadPoolExecutor(2)

    def begin(self) -> Json:
        """Raises whatever is wrong with the server or the token."""
        return self._check_in(self._max_games, takes_over=True)

    def run(self) -> None:
        """Until the host has stopped. Raises if it may not go on."""
        while not self._client.has_stopped.is_set():
            try:
                self._hand_out(self._check_in(self._max_games + self._bots.games_held_up()))
                self._client.has_stopped.wait(_EVERY_SECONDS)
            except click.ClickException as error:
                if is_final(error):
                    raise
                self._client.note_trouble(error)

    def end(self) -> None:
        for threads in (self._checks, self._errands):
            threads.shutdown(wait=False, cancel_futures=True)
        with suppress(click.ClickException):
            self._check_in(0)
            self._send_logs()

    def _check_in(self, max_games: int, takes_over: bool = False) -> Json:
        bots = {submission_id: self._bots.get(submission_id) for submission_id in self._active}
        ready = {submission_id: bot.games_at_once for submission_id, bot in bots.items() if bot.is_ready}
        max_games = min(max_games, MOST_HOSTED_GAMES)
        said = {"run_id": self._run_id, "takes_over": takes_over, "max_games": max_games, "ready": ready}
        return self._client.ask("POST", "/check-ins", json=said)

    def _hand_out(self, work: Json) -> None:
        """A task that is done, and still wanted a check-in later, is begun again."""
        self._active = work["active"]
        checks = {f"check {one}": partial(self._check, one, work["ladders"]) for one in work["to_check"]}
        errands: dict[str, Callable[[], object]] = {"logs": self._send_logs} if self._logs else {}
        for submission_id in self._active:
            if not (bot := self._bots.get(submission_id)).is_ready:
                errands[f"unpack {submission_id}"] = bot.launch
        for ladder_id, ids in work["to_enter"].items():
            errands |= {f"enter {ladder_id} {one}": partial(self._enter, ladder_id, one) for one in ids}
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
            self._client.note_trouble(error)

    def _check(self, submission_id: str, ladders: list[Json]) -> None:
        try:
            verdict = check(self._bots.launcher, self._bots.get(submission_id).launch(), ladders)
        except BotFailed as failure:
            verdict = Verdict(failure, f"The bot {failure.what}\n")
        if not self._client.has_stopped.is_set():  # which ends every bot, through no fault of its own
            report = {"passed": verdict.failure is None, "log": verdict.log}
            self._client.send("POST", f"/submissions/{submission_id}/check", json=report)
            outcome = f"failed. {verdict.failure.summary()}" if verdict.failure else "passed."
            say(printable(f"{submission_id} {outcome:.200}"))

    def _enter(self, ladder_id: str, submission_id: str) -> None:
        self._client.send("POST", f"/v1/ladders/{ladder_id}/entrants", json={"submission_id": submission_id})

    def _send_logs(self) -> None:
        while self._logs:
            some: list[Json] = []
            size = 0
            while self._logs and len(some) < _LOGS_AT_ONCE:
                size += len(json.dumps(self._logs[0])) + 2
                if some and size > _LOG_BYTES_AT_ONCE:
                    break
                some.append(self._logs.popleft())
            try:
                self._client.send("POST", "/logs", json={"logs": some})
            except Refused:
                raise
            except click.ClickException:  # the server or its database is away
                self._logs.extendleft(reversed(some))
                raise
