"""Keeps a process's copies of the live games that it has lately read or written."""

from collections.abc import Iterable

from mookao.rules.game import Game


class GameCache:
    """Holds stored documents, not objects, so that no two requests ever share a game that changes.

    A copy may be out of date. Only a commit, which checks its revision, proves that it isn't.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._documents: dict[str, bytes] = {}

    def get_many(self, game_ids: Iterable[str]) -> dict[str, bytes]:
        return {game_id: found for game_id in game_ids if (found := self._documents.get(game_id))}

    def holds(self, game_id: str, document: bytes) -> bool:
        return self._documents.get(game_id) == document

    def discard(self, game_id: str) -> None:
        self._documents.pop(game_id, None)

    def put(self, game: Game, document: bytes) -> None:
        if len(self._documents) >= self._size:
            self._documents.clear()  # the games in play are soon back
        if game.is_over:
            self.discard(game.id)
        elif self._size:
            self._documents[game.id] = document
