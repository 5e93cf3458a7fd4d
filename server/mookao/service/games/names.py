"""Finds the names at a table. They are looked up on reading, so that a player can be erased."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress

from mookao.pacing import paced
from mookao.rules.game import Game
from mookao.rules.views import Names, name_key_of
from mookao.service.backend import Backend
from mookao.store import players
from mookao.store.clubs import queries as clubs
from mookao.store.errors import Damaged
from mookao.store.tournaments import queries as tournaments
from mookao.store.tournaments.state import Fixture, Void


class TableNames:
    """Holds the names of some players in each of several games.

    In a tournament's game each seat has its entrant's name, and in a club's other games its member's. The
    same read finds which of the tournaments' games are void.
    """

    def __init__(self, backend: Backend, wanted: Iterable[tuple[Game, Iterable[str | None]]]) -> None:
        by_club: dict[str | None, set[str]] = defaultdict(set)
        by_tournament: dict[str, list[str]] = defaultdict(list)
        for game, player_ids in wanted:
            named = list(player_ids)
            by_club[game.settings.club_id].update(filter(None, named))
            if named and game.settings.tournament_id:
                by_tournament[game.settings.tournament_id].append(game.id)
        self._by_game: dict[str, dict[int, str]] = {}
        self.voids: dict[str, Void] = {}
        for tournament_id, game_ids in paced(by_tournament.items()):
            with suppress(Damaged):  # its games can be played on under their players' own names
                fixtures = tournaments.fixtures(backend.db, tournament_id, game_ids)
                self.voids |= {game_id: one.void for game_id, one in fixtures.items() if one.void}
                self._by_game |= _entrants_names(backend, tournament_id, fixtures)
        people = players.load_many(backend.db, (player_id for ids in by_club.values() for player_id in ids))
        self.kinds = {player.id: player.kind for player in people.values()}
        own = {player.id: player.name for player in people.values()}
        self._by_club: dict[str | None, Names] = {None: own}
        for club_id in filter(None, by_club):
            members = clubs.members(backend.db, club_id, by_club[club_id] & own.keys())
            self._by_club[club_id] = own | {player_id: member.name for player_id, member in members.items()}

    def at(self, game: Game) -> Names:
        names, by_seat = self._by_club[game.settings.club_id], self._by_game.get(game.id, {})
        if not by_seat:
            return names
        keys = {number: name_key_of(number, seat.player_id) for number, seat in enumerate(game.seats)}
        own = {key: name for key in keys.values() if (name := names.get(key))}
        return own | {keys[number]: name for number, name in by_seat.items()}


def names_of_seats(backend: Backend, games: Iterable[Game]) -> TableNames:
    return TableNames(backend, ((game, (seat.player_id for seat in game.seats)) for game in games))


def _entrants_names(
    backend: Backend, tournament_id: str, fixtures: Mapping[str, Fixture]
) -> dict[str, dict[int, str]]:
    """Returns entrants' names by game, and then by seat. An erased player's entrant has none."""
    entrants = tournaments.entrants(
        backend.db, tournament_id, (e for f in fixtures.values() for e in f.entrants)
    )
    names = {key: name for key, entrant in entrants.items() if (name := entrant.name or entrant.label)}
    return {
        game_id: {seat: names[key] for seat, key in enumerate(fixture.entrants) if key in names}
        for game_id, fixture in fixtures.items()
    }
