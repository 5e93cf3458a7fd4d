"""Lists all of one installation's keys, whatever they mean, and copies their values in and out."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.exceptions import RedisClusterException
from redis.retry import Retry

from mookao.clock import now_ms
from mookao.store.backup.file_format import BackupError, Entry
from mookao.store.keys import Keys
from mookao.store.redis.connection import Command
from mookao.store.redis.db import is_cluster

KEYS_AT_ONCE = 500

_WORDS_AT_ONCE = 2000
_TIMEOUT_SECONDS = 60  # a large key takes a while
_READ = {
    "string": ("GET",),
    "list": ("LRANGE", 0, -1),
    "set": ("SMEMBERS",),
    "hash": ("HGETALL",),
    "zset": ("ZRANGE", 0, -1, "WITHSCORES"),
    "stream": ("XRANGE", "-", "+"),
}
_WRITE = {"string": "SET", "list": "RPUSH", "set": "SADD", "hash": "HSET", "zset": "ZADD", "stream": "XADD"}


class Keyspace:
    """Unlike `Db`, this client writes nothing on connecting, and sends no command twice."""

    def __init__(self, client: Any, prefix: str) -> None:
        self.client = client
        self.keys = Keys(prefix)
        self._prefix = f"{prefix}:".encode()
        self.start = self.keys.start.encode()

    def nodes(self) -> dict[str, redis.Redis]:
        """Returns each primary, as the cluster has them now."""
        if not isinstance(self.client, redis.RedisCluster):
            return {"": self.client}
        self.client.nodes_manager.initialize()
        return {node.name: self.client.get_redis_connection(node) for node in self.client.get_primaries()}

    def scan(self) -> Iterator[list[bytes]]:
        """Yields every key, in batches. A key may come twice."""
        for node in self.nodes().values():
            found = node.scan_iter(self.start + b"*", count=2 * KEYS_AT_ONCE)
            while batch := list(islice(found, KEYS_AT_ONCE)):
                yield batch

    def key_of(self, entry: Entry) -> bytes:
        return self._prefix + entry.key

    def read(self, keys: Sequence[bytes]) -> list[Entry]:
        now = now_ms()
        replies = self.calls([(command, key) for key in keys for command in ("TYPE", "PTTL")])
        kinds = [kind.decode() for kind in replies[::2]]
        if unknown := set(kinds) - {"none", *_READ}:
            raise BackupError(f"MooKao makes no key of the type {min(unknown)}, yet one has its prefix.")
        reads = [(key, _READ[kind]) for key, kind in zip(keys, kinds, strict=True) if kind != "none"]
        values = iter(self.calls([(command, key, *args) for key, (command, *args) in reads]))
        return [
            Entry(
                key.removeprefix(self._prefix),
                kind,
                [] if kind == "none" else _rows(kind, next(values)),
                now + life if life >= 0 else None,
            )
            for key, kind, life in zip(keys, kinds, replies[1::2], strict=True)
        ]

    def write(self, entries: Sequence[Entry]) -> None:
        commands: list[Command] = []
        for entry in entries:
            key = self.key_of(entry)
            commands.append(("UNLINK", key))
            rows, step = entry.rows, 1 if entry.kind == "stream" else _WORDS_AT_ONCE // 2
            for at in range(0, len(rows), step):
                commands.append((_WRITE[entry.kind], key, *chain.from_iterable(rows[at : at + step])))
            if entry.expires_at is not None:
                commands.append(("PEXPIREAT", key, entry.expires_at))
        self.calls(commands)

    def calls(self, commands: Sequence[Command]) -> list[Any]:
        replies = []
        for at in range(0, len(commands), _WORDS_AT_ONCE):
            pipeline = self.client.pipeline(transaction=False)
            for command in commands[at : at + _WORDS_AT_ONCE]:
                pipeline.execute_command(*command)
            replies += pipeline.execute()
        return replies


@contextmanager
def open_keyspace(url: str, prefix: str) -> Iterator[Keyspace]:
    """Connects to Redis, and turns any of its failures inside the block into a BackupError."""
    options: dict[str, Any] = {
        "protocol": 2,
        "socket_timeout": _TIMEOUT_SECONDS,
        "socket_connect_timeout": 5,
        "retry": Retry(NoBackoff(), 0),
    }
    try:
        with closing(redis.Redis.from_url(url, **options)) as client:
            if not is_cluster(client):
                yield Keyspace(client, prefix)
                return
        with closing(redis.RedisCluster.from_url(url, **options)) as cluster:
            yield Keyspace(cluster, prefix)
    except (redis.RedisError, RedisClusterException) as error:
        # A pipeline's error starts with its command, which may hold cards or a secret.
        cause = str(error).rpartition("caused error: ")[2] or type(error).__name__
        raise BackupError(f"Redis failed: {cause}") from None


def _rows(kind: str, value: Any) -> list[list[bytes]]:
    """A stream's consumer group is left out: workers make it anew, and take whatever is in the stream."""
    if kind == "string":
        return [] if value is None else [[value]]
    if kind == "hash":
        return [list(pair) for pair in value.items()]
    if kind == "zset":
        return [list(pair) for pair in zip(value[1::2], value[::2], strict=True)]
    if kind == "stream":
        return [[entry_id, *chain.from_iterable(fields.items())] for entry_id, fields in value]
    return [[item] for item in value]
