"""Keeps a `SharedConnection` to each node of a cluster."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import redis
from redis.exceptions import RedisClusterException

from mookao.store.redis.connection import Command, SharedConnection


class ClusterConnection:
    def __init__(self, cluster: redis.RedisCluster) -> None:
        self._cluster: Any = cluster
        self._connections: dict[str, SharedConnection] = {}
        self._remapping = threading.Lock()

    def exchange(self, commands: Sequence[Command]) -> list[Any]:
        """Sends each command to its key's node. What fails goes through redis-py, which follows a move."""
        by_node: dict[Any, list[int]] = {}
        with suppress(RedisClusterException):  # a slot that has no node just now
            for index, command in enumerate(commands):
                key = command[3 if command[0] in ("EVALSHA", "EVAL") else 1]
                by_node.setdefault(self._cluster.get_node_from_key(key), []).append(index)
        direct: dict[int, Any] = {}
        for node, indexes in by_node.items():
            replies = self._ask_node(node, [commands[index] for index in indexes])
            direct |= {i: r for i, r in zip(indexes, replies, strict=False) if not isinstance(r, Exception)}
        return [
            direct[i] if i in direct else self._ask_cluster(command) for i, command in enumerate(commands)
        ]

    def _ask_node(self, node: Any, commands: list[Command]) -> list[Any]:
        """Returns a node's replies, or none if it can't be reached."""
        if node.name not in self._connections:
            self._connections[node.name] = SharedConnection(self._cluster.get_redis_connection(node))
        try:
            return self._connections[node.name].exchange(commands)
        except redis.TimeoutError:
            # redis-py would wait three times more. A replica may be taking over, so look for it meanwhile.
            if self._remapping.acquire(blocking=False):
                threading.Thread(target=self._remap, name="remap", daemon=True).start()
            raise
        except redis.RedisError:
            return []

    def _ask_cluster(self, command: Command) -> Any:
        try:
            return self._cluster.execute_command(*command)
        except redis.ResponseError as refusal:
            return refusal

    def _remap(self) -> None:
        try:
            with suppress(redis.RedisError, RedisClusterException):
                self._cluster.nodes_manager.initialize()
        finally:
            self._remapping.release()
