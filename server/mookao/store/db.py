"""One Redis or a cluster, behind a few calls."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import redis
from redis.backoff import ConstantBackoff, NoBackoff
from redis.exceptions import NoScriptError, OutOfMemoryError, RedisClusterException
from redis.retry import Retry

from mookao.store.cluster_link import ClusterLink
from mookao.store.errors import NewerFormat, StoreAway, StoreFull
from mookao.store.link import Command, Link, Word

FORMAT_VERSION = 1
CLUSTER_PARTITIONS = 16
TIMEOUT_SECONDS = 3.0
MAX_CONNECTIONS = 64

T = TypeVar("T")
Run = tuple["Script", Sequence[str], Sequence[Word]]  # a script, its keys and its arguments


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


_OPEN = """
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
"""


class Db:
    """Connects on first use, so a process can start while Redis is away. Threads may share it."""

    def __init__(self, url: str, prefix: str = "mookao", min_partitions: int = 0) -> None:
        self.prefix = prefix
        self._url = url
        self._min_partitions = min_partitions
        self._partitions = 0
        self._client: Any = None
        self._opening = threading.Lock()
        self._link: Link | ClusterLink  # once it is open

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
        return self.calls([command])[0]

    def calls(self, commands: Sequence[Command]) -> list[Any]:
        """One round trip for each node, and not atomic: for reads, and writes that can be repeated."""
        return _checked(_guarded(self._exchange, commands)) if commands else []

    def run(self, script: Script, keys: Sequence[str], args: Sequence[Word] = ()) -> Any:
        """After a broken connection the script is sent again, so it must bear running twice."""
        return self.runs([(script, keys, args)])[0]

    def runs(self, runs: Sequence[Run]) -> list[Any]:
        """One round trip for each node. Each script is atomic by itself."""
        commands = [("EVALSHA", script.sha, len(keys), *keys, *args) for script, keys, args in runs]
        replies = _guarded(self._exchange, commands) if commands else []
        for index, reply in enumerate(replies):
            if isinstance(reply, NoScriptError):
                replies[index] = self.call("EVAL", runs[index][0].source, *commands[index][2:])
        return _checked(replies)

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

    def _exchange(self, commands: Sequence[Command]) -> list[Any]:
        if self._client is None:
            self.client()
        return self._link.exchange(commands)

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
        wanted = (FORMAT_VERSION, self._min_partitions, self._min_partitions or usual_partitions)
        version, partitions = map(int, client.execute_command("EVAL", _OPEN, 1, self.meta_key, *wanted))
        if version > FORMAT_VERSION:
            raise NewerFormat(
                f"The data in Redis has format {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade mookao, or choose another Redis or MOOKAO_REDIS_PREFIX."
            )
        self._partitions = partitions
        self._link = ClusterLink(client) if isinstance(client, redis.RedisCluster) else Link(client)
        return client


def is_cluster(client: redis.Redis) -> bool:
    try:
        return bool(client.execute_command("INFO", "cluster").get("cluster_enabled"))
    except redis.ResponseError:  # the stand-in has no INFO, and a user may be barred from it
        return False


def _checked(replies: list[Any]) -> list[Any]:
    for reply in replies:
        if isinstance(reply, Exception):
            raise _failure(reply)
    return replies


def _guarded(action: Callable[..., T], *args: Any) -> T:
    try:
        return action(*args)
    except (redis.RedisError, RedisClusterException, OSError) as error:
        raise _failure(error) from None


def _failure(error: Exception) -> StoreAway:
    if isinstance(error, OutOfMemoryError) or "OOM command" in str(error):
        return StoreFull("Redis has reached its memory limit.")
    return StoreAway(str(error) or type(error).__name__)
