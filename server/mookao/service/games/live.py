"""A player's live games, all of them."""

from collections.abc import Container, Mapping

from mookao.service.backend import Backend
from mookao.store.games import lists

_AT_ONCE = 250


def live_game_ids(backend: Backend, player_id: str) -> list[str]:
    """Those that it made or sits in, damaged ones included. Any that have been deleted leave its list."""
    live: list[str] = []
    before = None
    while entries := dict(lists.live_games(backend.db, player_id, before, _AT_ONCE)):
        gone = drop_deleted(
            backend, player_id, entries, backend.games.load_many(entries.values(), live_only=True)
        )
        live += (game_id for place, game_id in entries.items() if place not in gone)
        before = min(entries)
    return live


def drop_deleted(
    backend: Backend, follower: str, entries: Mapping[str, str], loaded: Container[str]
) -> set[str]:
    """Takes games that are neither loaded nor damaged off a list of live ones. Returns their places in it."""
    gone = {
        place
        for place, game_id in entries.items()
        if game_id not in loaded and not backend.games.is_damaged(game_id)
    }
    lists.drop_live(backend.db, follower, gone)
    return gone
