"""Follows a game's events, by long poll or as a stream."""

import time
from collections.abc import Generator

from msgspec import Raw

from mookao.pacing import pause
from mookao.rules.game import Game
from mookao.service.backend import Backend
from mookao.service.games.following import GameFollower
from mookao.service.games.records import AT_ONCE
from mookao.service.hub import QUIET_SECONDS
from mookao.service.listening import LongPoll, wait_for, waiting
from mookao.service.problems import Problem
from mookao.store.errors import DamagedGame, StoreError


def poll_events(
    backend: Backend, viewer_id: str | None, game_id: str, after: int, limit: int, poll: LongPoll
) -> tuple[Game, list[Raw]]:
    def take() -> tuple[tuple[Game, list[Raw]], bool]:
        game = follower.game()
        events = follower.events(game, viewer_id, after, limit)
        return (game, events), bool(events) or game.is_over

    with GameFollower(backend, game_id, poll.waiter.wake) as follower:
        return wait_for(backend, poll, follower, take)


def follow_events(
    backend: Backend, viewer_id: str | None, game_id: str, after: int, poll: LongPoll
) -> Generator[list[Raw], None, None]:
    """Yields [] once it is listening; then events as they come, or [] after a quiet spell.

    It ends when its token does.
    """
    waiter = poll.waiter
    with GameFollower(backend, game_id, waiter.wake) as follower, waiting(backend, poll):
        follower.subscribe()
        yield []
        sent_at = time.monotonic()
        while not waiter.cancelled:
            is_quiet = time.monotonic() >= sent_at + QUIET_SECONDS
            try:
                game = follower.game()
                events = follower.events(game, viewer_id, after, AT_ONCE)
                waiter.check_token(even_if_quiet=is_quiet)
            except (StoreError, DamagedGame, Problem):
                return  # the client comes back, and is told then
            if events or is_quiet:
                after, sent_at = after + len(events), time.monotonic()
                yield events
            if after >= game.version and game.is_over:
                return
            if after < game.version:
                pause()  # it is catching up with a long game
            else:
                waiter.wait(sent_at + QUIET_SECONDS - time.monotonic())
