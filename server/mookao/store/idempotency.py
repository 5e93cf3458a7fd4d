"""Stores what is kept of a request that had an Idempotency-Key."""

from msgspec import Struct, field

from mookao.store.redis.commit import NEW, Commit, Reader, Stored, revision_of
from mookao.store.redis.db import Db

KEPT_FOR_MS = 24 * 3_600_000


class IdempotentRequest(Struct, omit_defaults=True):
    fingerprint: bytes
    dedup_id: str = field(name="ticket")
    expires_at: int
    status: int | None = None  # None until it has been answered
    body: bytes = b""
    location: str | None = None


_requests = Reader(IdempotentRequest)


def load(db: Db, key: str) -> Stored[IdempotentRequest] | None:
    return _requests.get(db, key)


def save(
    db: Db, key: str, request: IdempotentRequest, revision: bytes = NEW
) -> Stored[IdempotentRequest] | None:
    """Stores a request, or returns None if another got there first."""
    commit = Commit(db)
    document = commit.put(key, revision, request, request.expires_at)
    return None if commit.send() else Stored(request, revision_of(document))


def discard(db: Db, key: str, revision: bytes) -> None:
    commit = Commit(db)
    commit.guard(key, revision)
    commit.remove("DEL", key)
    commit.send()
