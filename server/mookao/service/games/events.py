"""Follows a game's events, by long poll or as a stream."""

import time
from collections.abc import Generator

from mookao.json_values import Json
from mookao.pacing import pause
from mookao.rules.game import Game
from mookao.service.backend import Backend
from mookao.service.games.lookup import load_game
from mookao.service.games.records import AT_ONCE, read_events
from mookao.service.long_poll import LongPoll, wait_for, waiter_for, waiter_slot
from mookao.service.problems import Problem
from mookao.store.errors import DamagedGame, StoreError

QUIET_SECONDS = 15


def poll_events(
    backend: Backend, viewer_id: str | None, game_id: str, after: int, limit: int, poll: LongPoll
) -> tuple[Game, list[Json]]:
    def read() -> tuple[Game, bool]:
        game = load_game(backend, game_id)
        return game, game.version > after or game.is_over

    game = wait_for(backend, poll, [game_id], read)
    return game, _events_after(backend, game, viewer_id, after, limit)


def follow_events(
    backend: Backend, viewer_id: str | None, game_id: str, after: int, poll: LongPoll
) -> Generator[list[Json], None, None]:
    """Yields [] once it is listening; then events as they come, or [] after a quiet spell.

    It ends when its token does.
    """
    with waiter_for(backend, poll, [game_id]) as waiter, waiter_slot(backend, poll, waiter):
        yield []
        sent_at = time.monotonic()
        while not waiter.cancelled:
            try:
                game = load_game(backend, game_id)
                events = _events_after(backend, game, viewer_id, after, AT_ONCE)
                poll.check_token()
            except (StoreError, DamagedGame, Problem):
                return  # the client comes back, and is told then
            if events or time.monotonic() >= sent_at + QUIET_SECONDS:
                after, sent_at = after + len(events), time.monotonic()
                yield events
            if after >= game.version and game.is_over:
                return
            if after < game.version:
                pause()  # it is catching up with a long game
            else:
                waiter.wait(min(sent_at + QUIET_SECONDS, poll.token_ends_at) - time.monotonic())


def _events_after(backend: Backend, game: Game, viewer_id: str | None, after: int, limit: int) -> list[Json]:
    return list(read_events(backend, game, after + 1, after + limit, game.seats_of(viewer_id)))
