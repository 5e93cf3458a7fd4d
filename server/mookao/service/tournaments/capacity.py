"""`max_games`: a player gets no more tournament games at once than it has asked for.

Its live games are in its own list. Those that another tournament has arranged and not yet made are not, so
each tournament first notes them beside the player, by compare-and-set.
"""

from collections.abc import Iterable

from mookao.clock import now_ms
from mookao.service.backend import Backend
from mookao.service.games.live import live_game_ids
from mookao.store import players, promised_games
from mookao.store.promised_games import KEPT_FOR_MS, Promise, Promises
from mookao.store.redis.commit import Stored


class Capacity:
    """For one step of one tournament, whose own earlier games are all made by then."""

    def __init__(self, backend: Backend, tournament_id: str, player_ids: Iterable[str | None]) -> None:
        self._backend = backend
        self._tournament_id = tournament_id
        people = players.load_many(backend.db, player_ids).values()
        self._most = {player.id: player.max_games for player in people if player.max_games}
        self._room: dict[str, int] = {}
        self._promises: dict[str, Stored[Promises]] = {}

    def take(self, player_ids: Iterable[str | None], game_id: str) -> bool:
        """Room for one more game of them all, or else False."""
        limited = [player_id for player_id in player_ids if player_id and player_id in self._most]
        for player_id in set(limited) - self._room.keys():
            self._read(player_id)
        if any(self._room[player_id] < 1 for player_id in limited):
            return False
        for player_id in limited:
            self._room[player_id] -= 1
            promises = self._promises[player_id].value
            promises.setdefault(self._tournament_id, Promise([], now_ms())).game_ids.append(game_id)
        return True

    def save(self) -> bool:
        """Before the games are arranged. False if another tournament came first, and then none may be."""
        return all(
            promised_games.save(self._backend.db, player_id, promises, now_ms())
            for player_id, promises in self._promises.items()
            if self._tournament_id in promises.value
        )

    def _read(self, player_id: str) -> None:
        games, since = self._backend.games, now_ms() - KEPT_FOR_MS
        stored = promised_games.load(self._backend.db, player_id)  # first, so a game made meanwhile is seen
        others = {
            key: one for key, one in stored.value.items() if key != self._tournament_id and one.at > since
        }
        promised = {game_id for promise in others.values() for game_id in promise.game_ids}
        found = games.load_many({*promised, *live_game_ids(self._backend, player_id)}, live_only=True)
        unmade = (promised - found.keys()).difference(games.in_history(promised))
        playing = sum(bool(game.settings.tournament_id) and not game.is_over for game in found.values())
        self._promises[player_id] = Stored(others, stored.revision)
        self._room[player_id] = self._most[player_id] - playing - len(unmade)
