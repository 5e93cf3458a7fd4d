"""Finds and aborts the games in Redis that belong to a player, a club, its host or a ladder."""

from collections.abc import Callable, Collection, Container, Mapping

from mookao.pacing import paced_chunks
from mookao.rules.draft import Draft
from mookao.service.backend import Backend
from mookao.store.games import lists

_AT_ONCE = 250


def live_game_ids(backend: Backend, player_id: str) -> list[str]:
    """Lists the live games that a player made or sits in, damaged ones too, and drops deleted ones."""
    live: list[str] = []
    before = None
    while entries := dict(lists.live_games(backend.db, player_id, before, _AT_ONCE)):
        gone = drop_deleted(
            backend, player_id, entries, backend.games.load_many(entries.values(), live_only=True)
        )
        live += (game_id for place, game_id in entries.items() if place not in gone)
        before = min(entries)
    return live


def change_live_games(backend: Backend, follower: str, judge: Callable[[Draft], None]) -> None:
    """Changes all the live games in a list. It is for ending or leaving them, so a full Redis allows it."""
    for some in paced_chunks(live_game_ids(backend, follower), _AT_ONCE):
        backend.games.change_many(some, judge, live_only=True, allow_when_full=True)


def abort_live_games(backend: Backend, follower: str) -> None:
    for some in paced_chunks(live_game_ids(backend, follower), _AT_ONCE):
        abort_games(backend, some)


def abort_games(backend: Backend, game_ids: Collection[str]) -> None:
    """Aborts the games that aren't over yet, and deletes any that is damaged."""
    backend.games.change_many(game_ids, abort_unless_over, live_only=True, allow_when_full=True)
    for game_id in filter(backend.games.is_damaged, game_ids):
        backend.games.delete(game_id)


def abort_unless_over(draft: Draft) -> None:
    if not draft.game.is_over:
        draft.abort()


def has_ended_games_in_redis(backend: Backend, follower: str) -> bool:
    """Says whether any ended game of a club or ladder has yet to move to the database."""
    before = None
    while ended := lists.ended_games(backend.db, follower, before, _AT_ONCE):
        if backend.games.load_many([game_id for _, game_id in ended], live_only=True):
            return True
        before = ended[-1][0]
    return False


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
