"""A commit writes documents with one script: all of it if they are unchanged, and otherwise nothing."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

import msgspec

from mookao.pacing import paced, paced_chunks
from mookao.store.errors import Damaged, PlayerBarred, StoreFaulty
from mookao.store.keys import Audience
from mookao.store.redis.connection import Command, Word
from mookao.store.redis.db import Db, Run, Script

T = TypeVar("T")

# A stored document starts with its revision: the random ids of its last four commits, newest first. The
# older ids let a commit that is sent twice see that it was written, even if others have followed it.
ID_BYTES = 8
REVISION_BYTES = 4 * ID_BYTES
NEW = b""  # the revision of a document that isn't there yet
UNREADABLE = (msgspec.DecodeError, UnicodeError)
_READ_AT_ONCE = 250

encode = msgspec.msgpack.Encoder().encode

_COMMIT = Script("""
-- KEYS: the guarded documents, then every other key that is touched.
-- ARGV: this commit's id; the number of guards; the id that each guard expects; then the commands,
--   each after its number of words. A negative number marks a test: unless its reply holds a 1,
--   the command after it is skipped.
--   A guard that expects more than an id is of a set, which must not have that member.
-- Returns the guards that failed. With any, nothing is written.
local guards, lost = tonumber(ARGV[2]), {}
for i = 1, guards do
  if #ARGV[2 + i] > 8 then
    if redis.call('SMISMEMBER', KEYS[i], ARGV[2 + i])[1] == 1 then lost[#lost + 1] = i end
  else
    local revision = redis.call('GETRANGE', KEYS[i], '0', '31')
    if string.sub(revision, 1, 8) ~= ARGV[2 + i] then
      if string.find(revision, ARGV[1], 1, true) then return {} end  -- resent, and written the first time
      lost[#lost + 1] = i
    end
  end
end
if #lost > 0 then return lost end
-- There is no rollback, so whatever could refuse a command is checked before the first is run.
local TYPES = {RPUSH = 'list', LTRIM = 'list', ZADD = 'zset', ZREM = 'zset', SADD = 'set', SREM = 'set',
  SMISMEMBER = 'set', HSET = 'hash', HDEL = 'hash', XADD = 'stream'}
local at, last, allowed, may = 3 + guards, #ARGV, {}, redis.acl_check_cmd  -- which Redis 6.2 lacks
while at <= last do
  local words, command, key = math.abs(tonumber(ARGV[at])), ARGV[at + 1], ARGV[at + 2]
  if may and not allowed[command] then
    allowed[command] = may(unpack(ARGV, at + 1, at + words))
    if not allowed[command] then return redis.error_reply('NOPERM The Redis user may not use ' .. command) end
  end
  if TYPES[command] then
    local found = redis.call('TYPE', key).ok
    if found ~= TYPES[command] and found ~= 'none' then
      return redis.error_reply('WRONGTYPE ' .. key .. ' is a ' .. found .. ', not a ' .. TYPES[command])
    end
  end
  at = at + words + 1
end
local skip, now = false, nil
at = 3 + guards
while at <= last do
  local words = tonumber(ARGV[at])
  if words < 0 then
    words = -words
    skip = not string.find(table.concat(redis.call(unpack(ARGV, at + 1, at + words))), '1')
  elseif skip then
    skip = false
  elseif ARGV[at + 1] == 'PUBLISH' then  -- if Redis 6.2 refuses the channel, the commit still stands
    redis.pcall('PUBLISH', ARGV[at + 2], ARGV[at + 3])
  elseif ARGV[at + 1] == 'publish' then  -- the same, with the time
    if not now then
      now = redis.call('TIME')
      now = cmsgpack.pack(now[1] * 1000000 + now[2])
    end
    redis.pcall('PUBLISH', ARGV[at + 2], ARGV[at + 3] .. now)
  else
    redis.call(unpack(ARGV, at + 1, at + words))
  end
  at = at + words + 1
end
return {}
""")


class Stored(NamedTuple, Generic[T]):
    value: T
    revision: bytes


def revision_of(document: bytes) -> bytes:
    return document[:REVISION_BYTES]


class Commit:
    """Gathers writes to keys that share one tag.

    Lua has no rollback, so no command may fail once one has written. Hence documents go first, as a full
    Redis refuses only a script's first write; and removals go after the other writes, one to a key, as a slot
    that is being migrated refuses a key that has just vanished. Messages, which are believed, go last.

    With `allow_when_full`, a Redis at its `maxmemory` takes the commit too. That is for small changes that
    end, remove or rename something, so that people can still tidy up.
    """

    def __init__(self, db: Db, allow_when_full: bool = False) -> None:
        self._db = db
        self._allow_when_full = allow_when_full
        self._id = os.urandom(ID_BYTES)
        self._guards: dict[str, bytes] = {}
        self._absent: dict[str, str] = {}  # by member, its set
        self._keys: dict[str, None] = {}
        self._bars: set[str] = set()
        self._messages: list[Word] = []
        self._lasting: list[Word] = []  # documents, each after its key
        self._expiring: list[Word] = []
        self._writes: list[Word] = []
        self._removals: dict[tuple[str, str], list[Word]] = {}

    def guard(self, key: str, revision: bytes) -> None:
        """Has the commit go ahead only if the document still has this revision."""
        self._guards[key] = revision[:ID_BYTES]

    def guard_absent(self, key: str, member: str) -> None:
        """Has the commit go ahead only if the set lacks this id, which otherwise counts as changed."""
        self._absent[member] = key

    def refuse_if_barred(self, partition: int, player_id: str) -> str:
        """Has the commit go ahead only if the player isn't being erased or banned. Returns the key."""
        key = self._db.keys.bar(partition, player_id)
        self._guards[key] = NEW
        self._bars.add(key)
        return key

    def put(self, key: str, revision: bytes, value: object, expires_at: int | None = None) -> bytes:
        """Guards a document and replaces it. Returns the document as it will be stored."""
        self._guards[key] = revision[:ID_BYTES]
        revision = (self._id + revision)[:REVISION_BYTES].ljust(REVISION_BYTES)
        document = revision + encode(value)
        if expires_at is None:
            self._lasting += (key, document)
        else:
            self._expiring += (b"5", b"SET", key, document, b"PXAT", expires_at)
        return document

    def write(self, command: str, key: str, *args: Word) -> None:
        self._keys[key] = None
        self._writes += (len(args) + 2, command, key, *args)

    def write_if(self, test: Command, command: str, key: str, *args: Word) -> None:
        """Writes only if the reply to `test`, a command on one key that answers with flags, holds a 1."""
        self._keys[str(test[1])] = None
        self._writes += (-len(test), *test)
        self.write(command, key, *args)

    def remove(self, command: str, key: str, *members: Word) -> None:
        """Adds a ZREM, SREM, HDEL or DEL."""
        self._keys[key] = None
        self._removals.setdefault((command, key), []).extend(members)

    def publish(self, audience: Audience, topic: str) -> None:
        """Wakes the topic's listeners, who then read again."""
        self._messages += (b"3", b"PUBLISH", self._db.keys.channel(audience, topic), topic)

    def publish_with_time(self, topic: str, *values: object) -> None:
        """Sends web processes a MessagePack list of these values and Redis's time, in microseconds."""
        message = encode((*values, None))[:-1]
        self._messages += (b"3", b"publish", self._db.keys.channel(Audience.WEB, topic), message)

    def send(self) -> list[str]:
        """Sends the commit, and returns the documents that had changed. With any, nothing was written."""
        [changed] = Commit.send_all(self._db, [self]) if self._guards or self._keys else [[]]
        if isinstance(changed, StoreFaulty):
            raise changed
        if self._bars.intersection(changed):
            raise PlayerBarred
        return changed

    @staticmethod
    def send_all(db: Db, commits: Sequence["Commit"]) -> list[list[str] | StoreFaulty]:
        """Sends commits in one round trip. Each succeeds or fails alone."""
        replies = db.runs([commit._run() for commit in commits], keep_faults=True)
        return [
            lost if isinstance(lost, StoreFaulty) else lost and commit._name_guards(lost)
            for commit, lost in zip(commits, replies, strict=True)
        ]

    def _name_guards(self, numbers: list[int]) -> list[str]:
        names = [*self._guards, *self._absent]
        return [names[number - 1] for number in numbers]

    def _run(self) -> Run:
        keys = [*self._guards, *self._absent.values(), *self._keys]
        guards = len(self._guards) + len(self._absent)
        args: list[Word] = [self._id, guards, *self._guards.values(), *self._absent]
        if self._allow_when_full:  # A full Redis takes a DEL, and after a script's first write it takes any.
            keys.append(self._db.keys.unused_beside(keys[0]))
            args += (b"2", b"DEL", keys[-1])
        if self._lasting:
            args += (len(self._lasting) + 1, b"MSET", *self._lasting)
        args += (*self._expiring, *self._writes)
        for (command, key), members in self._removals.items():
            args += (len(members) + 2, command, key, *members)
        return _COMMIT, keys, [*args, *self._messages]


def put_one(db: Db, key: str, revision: bytes, value: object, expires_at: int | None = None) -> bool:
    """Stores one document, or returns False if it has changed since `revision` was read."""
    commit = Commit(db)
    commit.put(key, revision, value, expires_at)
    return not commit.send()


class Reader(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        self._decode = msgspec.msgpack.Decoder(kind).decode

    def unpack(self, document: bytes) -> Stored[T]:
        return Stored(self._decode(document[REVISION_BYTES:]), document[:REVISION_BYTES])

    def get(self, db: Db, key: str) -> Stored[T] | None:
        document = db.call("GET", key)
        try:
            return self.unpack(document) if document else None
        except UNREADABLE:
            raise Damaged(key) from None

    def get_many(self, db: Db, keys: Sequence[str]) -> list[Stored[T] | None]:
        """Reads documents. A damaged one counts as missing, so that it spoils no list."""
        return [
            self._unpack_if_sound(document) if document else None
            for some in paced_chunks(keys, _READ_AT_ONCE)
            for document in db.calls([("GET", key) for key in some])
        ]

    def _unpack_if_sound(self, document: bytes) -> Stored[T] | None:
        with suppress(*UNREADABLE):
            return self.unpack(document)
        return None


def decode_all(key: str, values: Iterable[bytes], kind: type[T]) -> list[T]:
    """Decodes the MessagePack values that were read from one hash or list."""
    try:
        return [msgspec.msgpack.decode(value, type=kind) for value in paced(values)]
    except UNREADABLE:
        raise Damaged(key) from None


def read_fields(db: Db, hash_key: str, fields: Sequence[str], kind: type[T]) -> dict[str, T]:
    """Reads fields of a hash whose values are MessagePack, and leaves out those that aren't there."""
    found: dict[str, T] = {}
    for some in paced_chunks(fields, 2 * _READ_AT_ONCE):
        values = {
            field: value
            for field, value in zip(some, db.call("HMGET", hash_key, *some), strict=True)
            if value
        }
        found.update(zip(values, decode_all(hash_key, values.values(), kind), strict=True))
    return found
