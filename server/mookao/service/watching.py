"""Following a game's events, by long poll or as a stream."""

from __future__ import annotations  # or inner functions would build theirs in every request

from collections.abc import Generator

from mookao.rules.errors import Json
from mookao.rules.game import Game
from mookao.service.backend import Backend
from mookao.service.changes import load_game
from mookao.service.problems import Problem
from mookao.service.records import events_of
from mookao.service.waiting import Patience, taking_a_place, wait_for
from mookao.store.errors import StoreAway

QUIET_SECONDS = 15
_AT_ONCE = 500


def poll_events(
    backend: Backend, viewer_id: str | None, game_id: str, after: int, limit: int, patience: Patience
) -> tuple[Game, list[Json]]:
    def look() -> tuple[Game, bool]:
        game = load_game(backend, game_id)
        return game, game.version > after or game.is_over

    game = wait_for(backend, patience, [game_id], look)
    return game, _events_after(backend, game, viewer_id, after, limit)


def stream_events(
    backend: Backend, viewer_id: str | None, game_id: str, after: int, patience: Patience
) -> Generator[list[Json], None, None]:
    """Yields [] once it has its place; then events as they come, or [] after a quiet spell."""
    with backend.bell.waiter(game_id) as waiter, taking_a_place(backend, patience, waiter):
        yield []
        while not waiter.dismissed:
            try:
                game = load_game(backend, game_id)
                events = _events_after(backend, game, viewer_id, after, _AT_ONCE)
            except (StoreAway, Problem):
                return  # the client comes back, and is told then
            if events:
                after += len(events)
                yield events
            if after >= game.version and game.is_over:
                return
            if (after >= game.version or not events) and not waiter.wait(QUIET_SECONDS):
                yield []


def _events_after(backend: Backend, game: Game, viewer_id: str | None, after: int, limit: int) -> list[Json]:
    if after >= game.version:
        return []
    return events_of(backend, [(game, after + 1, after + limit, game.seats_of(viewer_id))])[0]
