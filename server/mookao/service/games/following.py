"""Follows a game for one long poll, stream or live connection, through the hub."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Self

from msgspec import Raw

from mookao.json_values import Json, encode_json
from mookao.rules.game import Game
from mookao.rules.views import players_named_in, seats_with_secrets, show_events
from mookao.service.backend import Backend
from mookao.service.games.lookup import load_game
from mookao.service.games.records import AT_ONCE, read_events
from mookao.service.hub import Wake


class GameFollower:
    def __init__(self, backend: Backend, game_id: str, wake: Wake) -> None:
        self._backend, self._game_id, self._wake = backend, game_id, wake
        self._load = partial(load_game, backend, game_id)
        self._has_read = False

    def __enter__(self) -> Self:
        self._feed = self._backend.hub.follow(self._game_id, self._wake)
        return self

    def __exit__(self, *_: object) -> None:
        self._backend.hub.unfollow(self._game_id, self._wake)

    def subscribe(self) -> bool:
        return self._feed.subscribe()

    def game(self) -> Game:
        """The first call reads Redis, since the news of a move that was just answered may be on its way."""
        game, self._has_read = self._feed.game(self._load, afresh=not self._has_read), True
        return game

    def events(self, game: Game, viewer_id: str | None, after: int, limit: int) -> list[Raw]:
        """Returns the events after a seq as JSON, as that viewer may see them."""
        first, last = after + 1, min(game.version, after + limit)
        if first > last:
            return []
        public, with_secrets = self._feed.views.get((first, last)) or self._show_in_public(game, first, last)
        if public and viewer_id not in with_secrets:
            return public
        seen = game.seats_of(viewer_id)
        if public:
            return _encoded(show_events(game, self._feed.events(first, last), first, seen, {}))

        def read() -> list[Raw]:
            return _encoded(read_events(self._backend, game, first, last, seen))

        is_catching_up = last < game.version or last - first >= AT_ONCE
        return read() if is_catching_up else self._feed.read_once((first, last, "read", *seen), read)

    def read_once(self, key: object, read: Callable[[], Raw]) -> Raw:
        return self._feed.read_once(key, read)

    def _show_in_public(self, game: Game, first: int, last: int) -> tuple[list[Raw], set[str | None]]:
        """Returns pushed events as a spectator sees them, unless they need a read; and who sees more."""
        pushed = self._feed.events(first, last)
        if not pushed or players_named_in(pushed):
            return [], set()
        with_secrets = {game.seats[seat].player_id for seat in seats_with_secrets(pushed)} - {None}
        return self._feed.keep(
            (first, last), (_encoded(show_events(game, pushed, first, (), {})), with_secrets)
        )


def _encoded(events: Iterable[Json]) -> list[Raw]:
    return [Raw(encode_json(event)) for event in events]
