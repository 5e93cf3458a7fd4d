"""Games that this process has just written or shown, and is likely to be asked about next."""

from collections.abc import Iterable

from mookao.rules.game import Game
from mookao.store.commit import Stored

_MOST = 4096


class AtHand:
    """It saves reading a game again, and may be out of date: only its trail in Redis proves that it isn't.

    A game is changed in place, so whoever keeps one here has done with it, and only one caller can take it.
    """

    def __init__(self) -> None:
        self._games: dict[str, Stored[Game]] = {}

    def keep(self, games: Iterable[Stored[Game]]) -> None:
        if len(self._games) >= _MOST:
            self._games.clear()
        for stored in games:
            self._games[stored.value.id] = stored

    def take(self, game_id: str) -> Stored[Game] | None:
        return self._games.pop(game_id, None)
