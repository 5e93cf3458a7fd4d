"""One Redis or a cluster, behind three calls."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import redis
from redis.backoff import ConstantBackoff, NoBackoff
from redis.exceptions import NoScriptError, OutOfMemoryError, RedisClusterException
from redis.retry import Retry

from mookao.store.errors import NewerFormat, StoreAway, StoreFull

FORMAT_VERSION = 1
CLUSTER_PARTITIONS = 16
TIMEOUT_SECONDS = 3.0
MAX_CONNECTIONS = 64

T = TypeVar("T")
Word = str | bytes | int | float
Command = Sequence[Word]


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


_OPEN = Script("""
-- KEYS: meta. ARGV: our format version, the partitions to have at least, the partitions of a new store.
local format, partitions = unpack(redis.call('HMGET', KEYS[1], 'format', 'partitions'))
if not format then
  format, partitions = ARGV[1], ARGV[3]
  redis.call('HSET', KEYS[1], 'format', format, 'partitions', partitions)
elseif format == ARGV[1] and tonumber(partitions) < tonumber(ARGV[2]) then
  partitions = ARGV[2]
  redis.call('HSET', KEYS[1], 'partitions', partitions)
end
return {format, partitions}
""")


class Db:
    """Connects on first use, so a process can start while Redis is away. Threads may share it."""

    def __init__(self, url: str, prefix: str = "mookao", min_partitions: int = 0) -> None:
        self.prefix = prefix
        self._url = url
        self._min_partitions = min_partitions
        self._partitions = 0
        self._client: Any = None
        self._opening = threading.Lock()

    def key(self, tag: str, name: str) -> str:
        """Keys with one tag are on one node, so one script can write them all."""
        return f"{self.prefix}:{{{tag}}}:{name}"

    def partition_key(self, partition: int, name: str) -> str:
        return f"{self.prefix}:{{p{partition}}}:{name}"

    @property
    def meta_key(self) -> str:
        return self.key("meta", "store")

    @property
    def partitions(self) -> range:
        self.client()
        return range(self._partitions)

    def note_partitions(self, count: int) -> None:
        """Another process may have raised the count."""
        self._partitions = max(self._partitions, count)

    def call(self, *command: Word) -> Any:
        return _guarded(self.client().execute_command, *command)

    def calls(self, commands: Sequence[Command]) -> list[Any]:
        """One round trip for each node, and not atomic: for reads, and writes that can be repeated."""
        if len(commands) <= 1:
            return [self.call(*command) for command in commands]
        pipeline = self.client().pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        replies: list[Any] = _guarded(pipeline.execute)
        return replies

    def run(self, script: Script, keys: Sequence[str], args: Sequence[Word] = ()) -> Any:
        """After a broken connection the script is sent again, so it must bear running twice."""
        return _guarded(_evaluate, self.client(), script, keys, args)

    def nodes(self) -> list[redis.Redis]:
        """A client for each primary, for what isn't about one key."""
        client = self.client()
        if isinstance(client, redis.RedisCluster):
            return [client.get_redis_connection(node) for node in client.get_primaries()]
        return [client]

    def client(self) -> Any:
        if self._client is None:
            if not self._opening.acquire(timeout=TIMEOUT_SECONDS):
                raise StoreAway("Redis doesn't answer.")
            try:
                self._client = self._client or _guarded(self._open)
            finally:
                self._opening.release()
        return self._client

    def _open(self) -> Any:
        options: dict[str, Any] = {
            "protocol": 2,
            "socket_timeout": TIMEOUT_SECONDS,
            "socket_connect_timeout": TIMEOUT_SECONDS,
        }
        # One retry hides a connection that went stale. A time-out isn't retried, so a 503 is quick.
        retry = Retry(NoBackoff(), 1, (redis.ConnectionError,))
        pool = redis.BlockingConnectionPool.from_url(
            self._url, max_connections=MAX_CONNECTIONS, timeout=TIMEOUT_SECONDS, retry=retry, **options
        )
        client: Any = redis.Redis.from_pool(pool)
        usual_partitions = 1
        if _is_cluster(client):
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
        wanted = (FORMAT_VERSION, self._min_partitions, self._min_partitions or usual_partitions)
        version, partitions = map(int, _evaluate(client, _OPEN, [self.meta_key], wanted))
        if version > FORMAT_VERSION:
            raise NewerFormat(
                f"The data in Redis has format {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade mookao, or choose another Redis or MOOKAO_REDIS_PREFIX."
            )
        self._partitions = partitions
        return client


def _is_cluster(client: redis.Redis) -> bool:
    try:
        return bool(client.execute_command("CLUSTER KEYSLOT", "any") is not None)
    except redis.ResponseError:
        return False


def _evaluate(client: Any, script: Script, keys: Sequence[str], args: Sequence[Word]) -> Any:
    try:
        return client.execute_command("EVALSHA", script.sha, len(keys), *keys, *args)
    except NoScriptError:
        return client.execute_command("EVAL", script.source, len(keys), *keys, *args)


def _guarded(action: Callable[..., T], *args: Any) -> T:
    try:
        return action(*args)
    except (redis.RedisError, RedisClusterException, OSError) as error:
        # A pipeline's error starts with its command, which may hold cards or a secret.
        cause = str(error).rpartition("caused error: ")[2] or type(error).__name__
        if isinstance(error, OutOfMemoryError) or "OOM command" in cause:
            raise StoreFull("Redis has reached its memory limit.") from None
        raise StoreAway(cause) from None
