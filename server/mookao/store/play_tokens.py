"""Stores each play token under the hash of its text, until it runs out.

Each is a document of its own that expires, so that a backup can't be used to forge one.
"""

from msgspec import Struct

from mookao.store.redis.commit import NEW, Reader, put_one
from mookao.store.redis.db import Db


class PlayToken(Struct, omit_defaults=True):
    player_id: str
    token_hash: bytes
    player_token_hash: bytes  # it ends when the player has another
    expires_at: int
    game_ids: list[str] = []  # its game, and the rematches found so far. With none, it is for any game
    scope: str = "play"  # or "lobby"

    def is_good(self, player_token_hash: bytes, now: int) -> bool:
        return now < self.expires_at and self.player_token_hash == player_token_hash


_play_tokens = Reader(PlayToken)


def load(db: Db, player_id: str, token_hash: bytes) -> PlayToken | None:
    stored = _play_tokens.get(db, db.keys.play_token(player_id, token_hash))
    return stored.value if stored else None


def create(db: Db, token: PlayToken) -> None:
    put_one(db, db.keys.play_token(token.player_id, token.token_hash), NEW, token, token.expires_at)


def save_games(db: Db, token: PlayToken) -> None:
    """A write that loses a race is dropped: the same rematches will be found again."""
    key = db.keys.play_token(token.player_id, token.token_hash)
    if stored := _play_tokens.get(db, key):
        put_one(db, key, stored.revision, token, token.expires_at)
