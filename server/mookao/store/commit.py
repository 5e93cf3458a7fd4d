"""Documents, and the one script that writes them: everything or nothing, if they are unchanged."""

import os
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import msgspec

from mookao.store.db import Db, Script
from mookao.store.errors import StoreAway
from mookao.store.link import Command, Word

T = TypeVar("T")
R = TypeVar("R")

# A stored document starts with its trail: the random ids of its last four commits, newest first.
ID_BYTES = 8
TRAIL_BYTES = 4 * ID_BYTES
NEW = b""  # the trail of a document that isn't there yet
MAX_RACES = 64

encode = msgspec.msgpack.Encoder().encode

_COMMIT = Script("""
-- KEYS: the guarded documents, then every other key that is touched.
-- ARGV: this commit's id; the number of guards; the id that each guard expects; then the commands,
--   each after its number of words. A negative number marks a test: unless its reply holds a 1,
--   the command after it is skipped.
-- Returns the guards that failed. With any, nothing is written.
local guards, lost = tonumber(ARGV[2]), {}
for i = 1, guards do
  local trail = redis.call('GETRANGE', KEYS[i], '0', '31')
  if string.sub(trail, 1, 8) ~= ARGV[2 + i] then
    if string.find(trail, ARGV[1], 1, true) then return {} end  -- resent, and written the first time
    lost[#lost + 1] = i
  end
end
if #lost > 0 then return lost end
local at, last, skip = 3 + guards, #ARGV, false
while at <= last do
  local words = tonumber(ARGV[at])
  if words < 0 then
    words = -words
    skip = not string.find(table.concat(redis.call(unpack(ARGV, at + 1, at + words))), '1')
  elseif skip then
    skip = false
  else
    redis.call(unpack(ARGV, at + 1, at + words))
  end
  at = at + words + 1
end
return {}
""")


class Stored(NamedTuple, Generic[T]):
    value: T
    trail: bytes


class Commit:
    """Writes to keys that share one tag.

    Lua has no rollback, so no command may fail once one has written. Hence documents go first, as a full
    Redis refuses only a script's first write; and removals go last, one to a key, as a slot that is being
    migrated refuses a key that has just vanished.
    """

    def __init__(self, db: Db) -> None:
        self._db = db
        self._id = os.urandom(ID_BYTES)
        self._guards: dict[str, bytes] = {}
        self._keys: dict[str, None] = {}
        self._lasting: list[Word] = []  # documents, each after its key
        self._expiring: list[Word] = []
        self._writes: list[Word] = []
        self._removals: dict[tuple[str, str], list[Word]] = {}

    def guard(self, key: str, trail: bytes) -> None:
        """Go ahead only if the document is as it was when this trail was read."""
        self._guards[key] = trail[:ID_BYTES]

    def put(self, key: str, trail: bytes, value: object, expires_at: int | None = None) -> bytes:
        """Guard a document and replace it. Returns the trail that it will have."""
        self._guards[key] = trail[:ID_BYTES]
        trail = (self._id + trail)[:TRAIL_BYTES].ljust(TRAIL_BYTES)
        document = trail + encode(value)
        if expires_at is None:
            self._lasting += (key, document)
        else:
            self._expiring += (b"5", b"SET", key, document, b"PXAT", expires_at)
        return trail

    def write(self, command: str, key: str, *args: Word) -> None:
        self._keys[key] = None
        self._writes += (len(args) + 2, command, key, *args)

    def write_if(self, test: Command, command: str, key: str, *args: Word) -> None:
        """Only if the reply to `test`, a command on one key that answers with a list of flags, holds a 1."""
        self._keys[str(test[1])] = None
        self._writes += (-len(test), *test)
        self.write(command, key, *args)

    def remove(self, command: str, key: str, *members: Word) -> None:
        """ZREM, SREM, HDEL or DEL."""
        self._keys[key] = None
        self._removals.setdefault((command, key), []).extend(members)

    def publish(self, channel: str, message: str) -> None:
        self._writes += (b"3", b"PUBLISH", channel, message)

    def send(self) -> list[str]:
        """The documents that had changed. With any, nothing was written."""
        return Commit.send_all(self._db, [self])[0] if self._guards or self._keys else []

    @staticmethod
    def send_all(db: Db, commits: Sequence["Commit"]) -> list[list[str]]:
        """In one round trip. Each stands or falls alone."""
        runs = [(_COMMIT, [*commit._guards, *commit._keys], commit._args()) for commit in commits]
        return [[keys[i - 1] for i in lost] for (_, keys, _), lost in zip(runs, db.runs(runs), strict=True)]

    def _args(self) -> list[Word]:
        lasting = (len(self._lasting) + 1, b"MSET", *self._lasting) if self._lasting else ()
        args = [self._id, len(self._guards), *self._guards.values(), *lasting, *self._expiring, *self._writes]
        for (command, key), members in self._removals.items():
            args += (len(members) + 2, command, key, *members)
        return args


class Reader(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        self._decode = msgspec.msgpack.Decoder(kind).decode

    def unpack(self, document: bytes | None) -> Stored[T] | None:
        return Stored(self._decode(document[TRAIL_BYTES:]), document[:TRAIL_BYTES]) if document else None

    def get(self, db: Db, key: str) -> Stored[T] | None:
        return self.unpack(db.call("GET", key))

    def get_many(self, db: Db, keys: Sequence[str]) -> list[Stored[T] | None]:
        return [self.unpack(document) for document in db.calls([("GET", key) for key in keys])]


def until_won(db: Db, attempt: Callable[[Commit], R]) -> R:
    """Call `attempt`, which reads afresh and fills a commit, until that commit wins its race."""
    for _ in range(MAX_RACES):
        commit = Commit(db)
        result = attempt(commit)
        if not commit.send():
            return result
    raise StoreAway("Too many writers are changing the same thing.")
