"""A file that the database keeps for a club's member."""

from typing import Literal

from msgspec import Struct

# The first two are named after a submission, and the last after a game.
FileKind = Literal["submission", "check-log", "game-log"]


class StoredFile(Struct, array_like=True):
    name: str
    kind: FileKind
    player_id: str
    club_id: str
    content: bytes
