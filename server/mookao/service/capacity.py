"""Keeps a player within its `max_games`, the most tournament and ladder games that it wants at once.

A game that is arranged but not yet made is in no list, so each tournament or ladder first reserves it beside
the player, by compare-and-set. Seats that a club's host plays don't count.
"""

from collections.abc import Iterable, Mapping

from mookao.clock import now_ms
from mookao.rules.game import Game
from mookao.service.backend import Backend
from mookao.service.games.live import live_game_ids
from mookao.store import promised_games
from mookao.store.promised_games import KEPT_FOR_MS, Promise, Promises
from mookao.store.redis.commit import Stored


class PlayerTaken(Exception):
    """Another tournament or ladder has just given a game to one of the players."""


class Capacity:
    """Tracks players' room in one step of a tournament or ladder. `most` has each one's `max_games`."""

    def __init__(self, backend: Backend, event_id: str, most: Mapping[str, int]) -> None:
        self._backend = backend
        self._event_id = event_id
        self._most = most
        self._room: dict[str, int] = {}
        self._promises: dict[str, Stored[Promises]] = {}

    def has_room(self, player_id: str | None) -> bool:
        if player_id is None or player_id not in self._most:
            return True
        if player_id not in self._room:
            self._read(player_id)
        return self._room[player_id] > 0

    def take(self, player_ids: Iterable[str | None], game_id: str) -> bool:
        """Reserves one more game for all these players, or returns False if one has no room."""
        limited = [player_id for player_id in player_ids if player_id and player_id in self._most]
        if not all(map(self.has_room, limited)):
            return False
        for player_id in limited:
            self._room[player_id] -= 1
            promises = self._promises[player_id].value
            promises.setdefault(self._event_id, Promise([], now_ms())).game_ids.append(game_id)
        return True

    def save(self) -> None:
        """Stores the reservations. If it raises PlayerTaken, none of their games may be arranged."""
        db = self._backend.db
        for player_id, promises in self._promises.items():
            if self._event_id in promises.value and not promised_games.save(
                db, player_id, promises, now_ms()
            ):
                raise PlayerTaken

    def _read(self, player_id: str) -> None:
        games, since = self._backend.games, now_ms() - KEPT_FOR_MS
        stored = promised_games.load(self._backend.db, player_id)  # first, so a game made meanwhile is seen
        others = {key: one for key, one in stored.value.items() if key != self._event_id and one.at > since}
        promised = {game_id for promise in others.values() for game_id in promise.game_ids}
        found = games.load_many({*promised, *live_game_ids(self._backend, player_id)}, live_only=True)
        unmade = (promised - found.keys()).difference(games.in_history(promised))
        playing = sum(_is_played_by(player_id, game) for game in found.values())
        self._promises[player_id] = Stored(others, stored.revision)
        self._room[player_id] = self._most[player_id] - playing - len(unmade)


def _is_played_by(player_id: str, game: Game) -> bool:
    is_own = any(seat.player_id == player_id and not seat.host_id for seat in game.seats)
    return is_own and game.is_arranged and not game.is_over
