"""What is kept of a request that had an Idempotency-Key."""

import hashlib

from msgspec import Struct

from mookao.store.commit import NEW, Commit, Reader, Stored
from mookao.store.db import Db

KEPT_FOR_MS = 24 * 3_600_000


class Receipt(Struct, omit_defaults=True):
    fingerprint: bytes
    ticket: str
    expires_at: int
    status: int | None = None  # None until it has been answered
    body: bytes = b""
    location: str | None = None


_receipts = Reader(Receipt)


def receipt_key(db: Db, caller_id: str, route: str, idempotency_key: str) -> str:
    return db.key(
        caller_id, "receipt:" + hashlib.sha256(f"{route} {idempotency_key}".encode()).hexdigest()[:32]
    )


def load(db: Db, key: str) -> Stored[Receipt] | None:
    return _receipts.get(db, key)


def save(db: Db, key: str, receipt: Receipt, trail: bytes = NEW) -> Stored[Receipt] | None:
    """None if another request got there first."""
    commit = Commit(db)
    new_trail = commit.put(key, trail, receipt, receipt.expires_at)
    return None if commit.send() else Stored(receipt, new_trail)


def discard(db: Db, key: str, trail: bytes) -> None:
    commit = Commit(db)
    commit.guard(key, trail)
    commit.remove("DEL", key)
    commit.send()
