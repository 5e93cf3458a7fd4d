"""The names at a table. They are looked up on reading, so that one can be erased."""

from collections import defaultdict
from collections.abc import Iterable

from mookao.rules.game import Game
from mookao.rules.views import Names
from mookao.service.backend import Backend
from mookao.store import players
from mookao.store.clubs import queries as clubs


class TableNames:
    """Of some players in each of several games. In a club's game, a member has its name in the club."""

    def __init__(self, backend: Backend, wanted: Iterable[tuple[Game, Iterable[str | None]]]) -> None:
        by_club: dict[str | None, set[str]] = defaultdict(set)
        for game, player_ids in wanted:
            by_club[game.settings.club_id].update(filter(None, player_ids))
        own = players.names(backend.db, (player_id for ids in by_club.values() for player_id in ids))
        self._by_club: dict[str | None, Names] = {None: own}
        for club_id in filter(None, by_club):
            members = clubs.members(backend.db, club_id, by_club[club_id] & own.keys())
            self._by_club[club_id] = own | {player_id: member.name for player_id, member in members.items()}

    def at(self, game: Game) -> Names:
        return self._by_club[game.settings.club_id]


def names_of_seats(backend: Backend, games: Iterable[Game]) -> TableNames:
    return TableNames(backend, ((game, (seat.player_id for seat in game.seats)) for game in games))
