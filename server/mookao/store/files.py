"""Describes a file that the database keeps for a club's member."""

from typing import Literal

from msgspec import Struct

# A game's log is named after its game, and the others after their submission. Only a submission that an
# earlier release stored can have a copy to run.
FileKind = Literal["submission", "copy-to-run", "check-log", "game-log"]


class StoredFile(Struct, array_like=True):
    name: str
    kind: FileKind
    player_id: str
    club_id: str
    content: bytes
