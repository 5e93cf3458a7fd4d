"""Answers with lists, exports and stats. Knowing a game's id lets one watch it, so access is checked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mookao.history.questions import EVERYTHING, Place, Search, SearchPage
from mookao.json_values import Json
from mookao.rules.game import Game
from mookao.service import limits, membership
from mookao.service.backend import Backend, need_database
from mookao.service.caller import Caller
from mookao.service.games.records import records_of
from mookao.service.games.showing import show_many
from mookao.service.ladders.changes import load_as_member
from mookao.service.paging import foreign_cursor
from mookao.service.players import accounts, play_tokens
from mookao.service.problems import forbidden, invalid, not_found
from mookao.service.streaming import stream_json_lines
from mookao.service.tournaments import changes
from mookao.store import players
from mookao.store.ids import is_id
from mookao.store.keys import managed_by

EXPORTS_PER_HOUR = 300
_EXPORTED_AT_ONCE = 100
_CURSOR = re.compile(r"([0-9]{1,15})\.([0-9]{1,18})")


class Filters(NamedTuple):
    """These are the filters of a request, before they are checked."""

    player_id: str | None = None
    managed: bool = False
    tournament_id: str | None = None
    club_id: str | None = None
    ladder_id: str | None = None
    opponent_id: str | None = None
    ruleset: str | None = None
    won: bool | None = None
    since: int | None = None
    until: int | None = None


def list_history(backend: Backend, caller: Caller, filters: Filters, cursor: str | None, limit: int) -> Json:
    history = need_database(backend)
    found = history.find(_search(backend, caller, filters), _read_cursor(cursor), limit)
    next_cursor = found.next_place and "{}.{}".format(*found.next_place)
    return {"items": show_many(backend, _games(backend, found)), "next_cursor": next_cursor}


def export(backend: Backend, caller: Caller, filters: Filters) -> Iterator[bytes]:
    """Refuses at once, or else returns the records in pieces, one to a line."""
    history, search = need_database(backend), _search(backend, caller, filters)

    def records(found: SearchPage) -> Iterator[Json]:
        while True:
            yield from filter(None, records_of(backend, _games(backend, found)))
            if found.next_place is None:
                return
            found = history.find(search, found.next_place, _EXPORTED_AT_ONCE, oldest_first=True)

    first = history.find(search, None, _EXPORTED_AT_ONCE, oldest_first=True)
    if not caller.is_operator:
        limits.spend(backend, "exports", caller.answerable_id, EXPORTS_PER_HOUR)
    return stream_json_lines(records(first))


def stats(backend: Backend, caller: Caller, player_id: str, filters: Filters) -> Json:
    history, player = need_database(backend), accounts.find_private(backend, caller, player_id)
    found = history.stats_of(_search(backend, caller, filters._replace(player_id=player.id)))
    return {"items": [one._asdict() for one in found], "next_cursor": None}


def _games(backend: Backend, found: SearchPage) -> list[Game]:
    """Loads a page's games, and leaves out any that is live again because Redis has lost writes."""
    loaded = backend.games.load_many(found.game_ids)
    return [game for game_id in found.game_ids if (game := loaded.get(game_id)) and game.is_over]


def _search(backend: Backend, caller: Caller, filters: Filters) -> Search:
    whose = _whose(backend, caller, filters)
    lists = list(filter(None, (whose, filters.tournament_id, filters.ladder_id, filters.club_id))) or [
        EVERYTHING
    ]
    opponent_id = filters.opponent_id and _player_id(caller, filters.opponent_id)
    if opponent_id and opponent_id == whose:
        raise invalid("opponent_id must be another player than the one whose games these are.")
    return Search(
        lists[0],
        tuple(lists[1:]),
        opponent_id,
        filters.ruleset,
        filters.won,
        filters.since,
        filters.until,
    )


def _whose(backend: Backend, caller: Caller, filters: Filters) -> str | None:
    """Returns the player's or owner's list that the filters name, if any, and checks the caller's right."""
    if filters.managed and filters.player_id:
        raise invalid("Give player_id or managed, not both.")
    # Whoever may see all of a club's, ladder's or tournament's games may see any part of them.
    sees_all = caller.is_operator
    if filters.club_id:
        membership.check_member(backend, filters.club_id, caller)
        sees_all = True
    if filters.ladder_id:
        load_as_member(backend, caller, filters.ladder_id)
        sees_all = True
    if filters.tournament_id:
        tournament = changes.load(backend, filters.tournament_id)
        sees_all |= membership.find(backend, tournament.club_id, caller.id) is not None
        sees_all |= caller.has_rights_of(tournament.organiser_id) or bool(
            changes.entrant_of(backend, tournament, caller.id)
        )
        if not (sees_all or filters.managed or filters.player_id):
            raise forbidden("A tournament's history is for its organiser, its entrants and its club.")
    if filters.managed:
        if caller.play_token:
            raise play_tokens.only_for_playing("read managed players' games")
        return managed_by(caller.player.id)
    if filters.player_id:
        if sees_all:  # an erased player's games are still there
            return _player_id(caller, filters.player_id)
        return accounts.find_private(backend, caller, filters.player_id).id
    needs_a_side = filters.won is not None or bool(filters.opponent_id)
    if caller.is_operator and needs_a_side:
        raise invalid("won and opponent_id need a player_id, to say whose side is meant.")
    return None if sees_all and not needs_a_side else caller.id


def _player_id(caller: Caller, given: str) -> str:
    player_id = caller.id if given == "me" else given
    if not is_id(players.KIND, player_id):
        raise not_found("player", given)
    return player_id


def _read_cursor(cursor: str | None) -> Place | None:
    if cursor is None:
        return None
    if not (match := _CURSOR.fullmatch(cursor)):
        raise foreign_cursor()
    return int(match[1]), int(match[2])
