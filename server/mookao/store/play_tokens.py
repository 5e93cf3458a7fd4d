"""Stores each play token under the hash of its text, until it runs out."""

from msgspec import Struct

from mookao.store.redis.commit import NEW, Commit, Reader
from mookao.store.redis.db import Db


class PlayToken(Struct, omit_defaults=True):
    player_id: str
    token_hash: bytes
    player_token_hash: bytes  # it ends when the player has another
    expires_at: int
    game_ids: list[str] = []  # its game, and the rematches found so far. With none, it is for any game

    def is_good(self, player_token_hash: bytes, now: int) -> bool:
        return now < self.expires_at and self.player_token_hash == player_token_hash


_play_tokens = Reader(PlayToken)


def load(db: Db, player_id: str, token_hash: bytes) -> PlayToken | None:
    stored = _play_tokens.get(db, db.keys.play_token(player_id, token_hash))
    return stored.value if stored else None


def create(db: Db, token: PlayToken) -> None:
    _put(db, token, NEW)


def save_games(db: Db, token: PlayToken) -> None:
    """A write that loses a race is dropped: the same rematches will be found again."""
    if stored := _play_tokens.get(db, db.keys.play_token(token.player_id, token.token_hash)):
        _put(db, token, stored.revision)


def _put(db: Db, token: PlayToken, revision: bytes) -> None:
    commit = Commit(db)
    commit.put(db.keys.play_token(token.player_id, token.token_hash), revision, token, token.expires_at)
    commit.send()
