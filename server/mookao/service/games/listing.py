"""Lists games: the live ones, newest first, then the ended ones, latest first."""

import re
from collections.abc import Iterator
from itertools import islice

from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.game import Game
from mookao.service.backend import Backend
from mookao.service.games.live import drop_deleted
from mookao.service.games.showing import show_many
from mookao.service.paging import foreign_cursor
from mookao.store.games import lists
from mookao.store.keys import LISTED

# With a filter that few games pass, a page may come back short, and its cursor goes on from there.
_MOST_LOOKED_AT = 2000
_AT_ONCE = 200
_CURSOR = re.compile(
    r"live\.([0-9]{13}:\w{1,32})|ended\.([0-9]{1,15})\.([0-9]{1,15})\.([0-9]{1,3})", re.ASCII
)


def list_games(
    backend: Backend,
    follower: str,
    status: str | None,
    ruleset: str | None,
    cursor: str | None,
    limit: int,
) -> Json:
    """`follower` is a player's or a club's id, `managed_by` an owner, `challenges_to` a player, or LISTED."""
    found: list[Game] = []
    entries = _entries(backend, follower, status, cursor)
    for _ in paced(range(_MOST_LOOKED_AT // _AT_ONCE)):
        some = list(islice(entries, _AT_ONCE))
        loaded = backend.games.load_many([game_id for _, game_id in some])
        live = {place.removeprefix("live."): game_id for place, game_id in some if place.startswith("live.")}
        drop_deleted(backend, follower, live, loaded)
        for place, game_id in some:
            game = loaded.get(game_id)
            if game and follower == LISTED and not game.settings.listed:  # it was unlisted after its end
                game = None
            if game and status in (None, game.status) and ruleset in (None, game.settings.ruleset):
                if len(found) == limit:
                    return {"items": show_many(backend, found), "next_cursor": cursor}
                found.append(game)
            cursor = place
        if len(some) < _AT_ONCE:
            cursor = None
            break
    return {"items": show_many(backend, found), "next_cursor": cursor}


def _entries(
    backend: Backend, follower: str, status: str | None, cursor: str | None
) -> Iterator[tuple[str, str]]:
    """Yields each game's cursor and id, starting after `cursor`."""
    live_before, ended_before = None, None
    if cursor is not None:
        if not (match := _CURSOR.fullmatch(cursor)):
            raise foreign_cursor()
        live_before = match[1]
        ended_before = None if live_before else (int(match[2]), int(match[3]), int(match[4]))
    if ended_before is None and status not in ("finished", "aborted"):
        while live := lists.live_games(backend.db, follower, live_before, _AT_ONCE):
            yield from ((f"live.{place}", game_id) for place, game_id in live)
            live_before = live[-1][0]
    if status not in ("waiting", "playing"):
        while ended := lists.ended_games(backend.db, follower, ended_before, _AT_ONCE):
            yield from (("ended.{}.{}.{}".format(*place), game_id) for place, game_id in ended)
            ended_before = ended[-1][0]
