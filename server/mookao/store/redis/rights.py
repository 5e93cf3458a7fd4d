"""Checks that the Redis user may do all that the server does, before the first write finds out."""

from contextlib import suppress
from typing import Any

import redis
from redis.exceptions import NoPermissionError

from mookao.store.errors import StoreFaulty
from mookao.store.keys import Audience, Keys
from mookao.store.redis.connection import connect

# Each command with arguments enough to be queued. K stands for a key.
_COMMANDS = """
    GET K, MGET K, SET K v, MSET K v, GETRANGE K 0 0, INCRBY K 1, TYPE K, EXISTS K, DEL K, UNLINK K, PTTL K,
    PEXPIRE K 1, PEXPIREAT K 1, PERSIST K, RPUSH K v, LPOP K, LRANGE K 0 0, LTRIM K 0 0, SADD K v, SREM K v,
    SCARD K, SMEMBERS K, SMISMEMBER K v, HSET K f v, HGET K f, HMGET K f, HGETALL K, HVALS K, HEXISTS K f,
    HDEL K f, HINCRBY K f 1, HINCRBYFLOAT K f 1, ZADD K 0 v, ZREM K v, ZCARD K, ZSCORE K v, ZCOUNT K 0 0,
    ZMSCORE K v, ZREMRANGEBYSCORE K 0 0, ZREVRANK K v, ZLEXCOUNT K - +,
    ZRANGE K 0 0, ZRANGEBYSCORE K 0 0, ZREVRANGEBYSCORE K 0 0, ZREVRANGEBYLEX K + -, XADD K * f v, XLEN K,
    XRANGE K - +, XREVRANGE K + -, XACK K g 0, XDEL K 0, XGROUP CREATE K g 0, XAUTOCLAIM K g c 0 0,
    XREADGROUP GROUP g c STREAMS K >, EVAL return 1 K, EVALSHA 0 1 K, SCAN 0, PING, TIME
"""


def check_rights(node: redis.Redis, keys: Keys) -> None:
    """Queues every command in a transaction that is never run, since Redis checks rights on queueing."""
    commands = [
        [keys.meta if word == "K" else word for word in text.split()] for text in _COMMANDS.split(",")
    ]
    for channel in (keys.channel(audience, topic) for audience in Audience for topic in ("", "topic")):
        commands += (["PUBLISH", channel, ""], ["SUBSCRIBE", channel])
    connection = connect(node)
    try:
        connection.send_command("MULTI")
        if _is_refused(connection):
            return  # the server needs no transactions, and without one there is no safe way to ask
        connection.send_packed_command(connection.pack_commands(commands))
        refused = dict.fromkeys(command[0] for command in commands if _is_refused(connection))
    finally:
        connection.disconnect()
    if refused:
        names = "its keys" if "GET" in refused and "ZADD" in refused else ", ".join(refused)
        rule = f"~{keys.prefix}:* &{keys.prefix}:* +@all"
        raise StoreFaulty(f"The Redis user may not use {names}. Give it the ACL rule: {rule}")


def _is_refused(connection: Any) -> bool:
    with suppress(redis.ResponseError):  # such as MOVED or OOM, which come after the check of rights
        try:
            connection.read_response()
        except NoPermissionError:
            return True
    return False
