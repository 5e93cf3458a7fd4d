"""Hides the difference between one Redis and a cluster behind a few calls."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from typing import Any, cast

import redis
from redis.backoff import ConstantBackoff, NoBackoff
from redis.connection import parse_url
from redis.exceptions import NoScriptError
from redis.retry import Retry

from mookao.store.errors import MissingDatabase, NewerFormat, StoreFaulty, StoreUnavailable
from mookao.store.keys import Keys
from mookao.store.redis.cluster import ClusterConnection
from mookao.store.redis.connection import Command, SharedConnection, Word
from mookao.store.redis.failures import REDIS_ERRORS, classify
from mookao.store.redis.rights import check_rights

# Data is in format 1 until it is given a database.
FIRST_FORMAT = 1
FORMAT_WITH_HISTORY = FORMAT_VERSION = 2
HISTORY_FIELD = "history"  # in `meta`: the id of that database
CLUSTER_PARTITIONS = 16
TIMEOUT_SECONDS = 3.0
MAX_CONNECTIONS = 64
NO_DATABASE_NAMED = (
    "This Redis's ended games are in a database, and none is named. Set MOOKAO_DATABASE_URL to it, "
    "or give --database-url."
)
_SCANNED_AT_ONCE = 1000

Run = tuple["Script", Sequence[str], Sequence[Word]]  # a script, its keys and its arguments


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


_OPEN = """
-- KEYS: meta. ARGV: a new store's format; the partitions to have at least; a new store's partitions;
--   the newest format that we read.
local format, partitions = unpack(redis.call('HMGET', KEYS[1], 'format', 'partitions'))
if not format then
  format, partitions = ARGV[1], ARGV[3]
  redis.call('HSET', KEYS[1], 'format', format, 'partitions', partitions)
elseif tonumber(format) <= tonumber(ARGV[4]) and tonumber(partitions) < tonumber(ARGV[2]) then
  partitions = ARGV[2]
  redis.call('HSET', KEYS[1], 'partitions', partitions)
end
return {format, partitions}
"""


class Db:
    """Connects on first use, so a process can start while Redis is away. Threads may share it."""

    def __init__(
        self, url: str, prefix: str = "mookao", min_partitions: int = 0, lacks_database: bool = False
    ) -> None:
        self._lacks_database = lacks_database
        self.keys = Keys(prefix, parse_url(url).get("db", 0) if url else 0)
        self._url = url
        self._min_partitions = min_partitions
        self._partitions = 0
        self._client: Any = None
        self._opening = threading.Lock()
        self._connection: SharedConnection | ClusterConnection  # once it is open

    @property
    def partitions(self) -> range:
        self.client()
        return range(self._partitions)

    @property
    def is_cluster(self) -> bool:
        return isinstance(self.client(), redis.RedisCluster)

    @property
    def failovers(self) -> int:
        """Counts how often the one Redis that this process talks to has turned out to be a replica."""
        self.client()
        return self._connection.failovers if isinstance(self._connection, SharedConnection) else 0

    def note_partitions(self, count: int) -> None:
        """Takes note of the number of partitions, which another process may have raised."""
        self._partitions = max(self._partitions, count)

    def check_format(self, version: int) -> None:
        """Refuses data that this process can't serve. Each heartbeat asks, as the format can be raised."""
        if version > FORMAT_VERSION:
            raise NewerFormat(
                f"The data in Redis has format {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade mookao, or choose another Redis or MOOKAO_REDIS_PREFIX."
            )
        if version >= FORMAT_WITH_HISTORY and self._lacks_database:
            raise MissingDatabase(NO_DATABASE_NAMED)

    def call(self, *command: Word) -> Any:
        return self.calls([command])[0]

    def calls(self, commands: Sequence[Command], keep_faults: bool = False) -> list[Any]:
        """Sends reads, or writes that can be repeated, in one round trip for each node. It is not atomic.

        With `keep_faults`, a StoreFaulty stands in for the reply to its command, and spoils no other.
        """
        return _checked(self._exchange(commands), keep_faults) if commands else []

    def run(self, script: Script, keys: Sequence[str], args: Sequence[Word] = ()) -> Any:
        """Runs a script. After a broken connection it is sent again, so it must bear running twice."""
        return self.runs([(script, keys, args)])[0]

    def runs(self, runs: Sequence[Run], keep_faults: bool = False) -> list[Any]:
        """Runs scripts, in one round trip for each node. Each script is atomic by itself."""
        commands = [("EVALSHA", script.sha, len(keys), *keys, *args) for script, keys, args in runs]
        replies = self._exchange(commands) if commands else []
        for index, (script, _, _) in enumerate(runs):
            if isinstance(replies[index], NoScriptError):
                replies[index] = self._exchange([("EVAL", script.source, *commands[index][2:])])[0]
        return _checked(replies, keep_faults)

    def nodes(self) -> list[redis.Redis]:
        """Returns a client for each primary, for commands that aren't about one key."""
        client = self.client()
        if isinstance(client, redis.RedisCluster):
            return [client.get_redis_connection(node) for node in client.get_primaries()]
        return [client]

    def scan(self, pattern: str) -> Iterator[list[str]]:
        """Walks every key, and yields those that match in batches, maybe empty. A key may come twice."""
        try:
            for node in self.nodes():
                cursor = None
                while cursor != 0:
                    cursor, keys = node.scan(cursor or 0, pattern, count=_SCANNED_AT_ONCE)
                    yield [key.decode() for key in cast(list[bytes], keys)]
        except REDIS_ERRORS as error:
            raise classify(error) from None

    def client(self) -> Any:
        if self._client is None:
            if not self._opening.acquire(timeout=TIMEOUT_SECONDS):
                raise StoreUnavailable("Redis doesn't answer.")
            try:
                self._client = self._client or self._open()
            except REDIS_ERRORS as error:
                raise classify(error) from None
            finally:
                self._opening.release()
        return self._client

    def _exchange(self, commands: Sequence[Command]) -> list[Any]:
        if self._client is None:
            self.client()
        try:
            return self._connection.exchange(commands)
        except REDIS_ERRORS as error:
            raise classify(error) from None

    def _open(self) -> Any:
        options: dict[str, Any] = {
            "protocol": 2,
            "socket_timeout": TIMEOUT_SECONDS,
            "socket_connect_timeout": TIMEOUT_SECONDS,
        }
        retry = Retry(NoBackoff(), 1, (redis.ConnectionError,))
        pool = redis.BlockingConnectionPool.from_url(
            self._url, max_connections=MAX_CONNECTIONS, timeout=TIMEOUT_SECONDS, retry=retry, **options
        )
        client: Any = redis.Redis.from_pool(pool)
        check_rights(client, self.keys)
        usual_partitions = 1
        if is_cluster(client):
            client.close()
            usual_partitions = CLUSTER_PARTITIONS
            client = redis.RedisCluster.from_url(
                self._url,
                retry=Retry(ConstantBackoff(0.05), 2),
                require_full_coverage=False,
                connection_pool_class=redis.BlockingConnectionPool,
                max_connections=MAX_CONNECTIONS,
                **options,
            )
        wanted = (
            FIRST_FORMAT,
            self._min_partitions,
            self._min_partitions or usual_partitions,
            FORMAT_VERSION,
        )
        version, partitions = map(int, client.execute_command("EVAL", _OPEN, 1, self.keys.meta, *wanted))
        self.check_format(version)
        self._partitions = partitions
        self._connection = (
            ClusterConnection(client) if isinstance(client, redis.RedisCluster) else SharedConnection(client)
        )
        return client


def is_cluster(client: redis.Redis) -> bool:
    try:
        return bool(client.execute_command("INFO", "cluster").get("cluster_enabled"))
    except redis.ResponseError:  # the Redis user may be barred from INFO
        return False


def _checked(replies: list[Any], keep_faults: bool) -> list[Any]:
    for index, reply in enumerate(replies):
        if isinstance(reply, Exception):
            replies[index] = error = classify(reply)
            if not (keep_faults and isinstance(error, StoreFaulty)):
                raise error
    return replies
