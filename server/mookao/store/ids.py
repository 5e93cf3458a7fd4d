"""Makes and reads ids. Only text that looks like an id ever becomes part of a key."""

import base64
import hashlib
import re
import secrets
from functools import lru_cache

GAME, TOURNAMENT, CLUB, LADDER, POOL = "g", "t", "c", "l", "p"  # the kinds whose ids name a partition
_ID = re.compile(r"([a-z]+)(0|[1-9][0-9]{0,2})?_[a-z2-7]{20}")


def new_dedup_id() -> str:
    """Returns a random id to derive a new thing's id from, so a repeated request makes the same thing."""
    return secrets.token_hex(16)


def make_id(kind: str, dedup_id: str) -> str:
    digest = hashlib.sha256(f"{kind}:{dedup_id}".encode()).digest()
    return f"{kind}_{base64.b32encode(digest)[:20].decode().lower()}"


def is_id(kind: str, text: str) -> bool:
    match = _ID.fullmatch(text)
    return match is not None and match[1] == kind and match[2] is None


def make_game_id(dedup_id: str, partitions: int) -> str:
    spread = int.from_bytes(hashlib.sha256(dedup_id.encode()).digest()[:4])
    return make_id(f"{GAME}{spread % partitions}", dedup_id)


@lru_cache(maxsize=8192)
def partition_of(its_id: str, kind: str = GAME) -> int | None:
    """Returns the partition that an id of this kind names, or None for any other text."""
    match = _ID.fullmatch(its_id)
    return int(match[2]) if match and match[1] == kind and match[2] else None


def make_tournament_id(dedup_id: str, partitions: int) -> str:
    return TOURNAMENT + make_game_id(dedup_id, partitions)[1:]


def make_club_id(dedup_id: str, partitions: int) -> str:
    return CLUB + make_game_id(dedup_id, partitions)[1:]


def make_id_beside(other_id: str, kind: str, dedup_id: str) -> str:
    """Makes an id in the same partition as `other_id`, so that one commit can write both."""
    return make_id(kind + other_id[1:].partition("_")[0], dedup_id)
