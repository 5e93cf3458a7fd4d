"""Running `mookao backup` and `mookao restore` in a test's own process."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from click.testing import CliRunner

from mookao.cli.main import main
from mookao.store.backup.keyspace import open_keyspace
from mookao.store.redis.db import Db


class Store:
    """A prefix of its own on some Redis, and perhaps a database."""

    def __init__(self, url, prefix=None, database=""):
        self.url, self.prefix = url, prefix or f"test{secrets.token_hex(4)}"
        self.db = Db(url, self.prefix)
        self.settings = {
            "MOOKAO_REDIS_URL": url,
            "MOOKAO_REDIS_PREFIX": self.prefix,
            "MOOKAO_DATABASE_URL": database,
        }

    @classmethod
    def of(cls, server):
        return cls(server.config.redis_url, server.prefix, server.config.database_url)

    def run(self, *args, **options):
        return CliRunner().invoke(
            main, list(map(str, args)), env=self.settings, catch_exceptions=False, **options
        )

    def succeeds(self, *args, **options):
        result = self.run(*args, **options)
        assert result.exit_code == 0, result.stderr
        return result

    def refuses(self, *args):
        before, result = self.content(), self.run(*args)
        assert (result.exit_code, self.content()) == (1, before)
        return result.stderr

    def content(self):
        with open_keyspace(self.url, self.prefix) as keyspace:
            entries = [entry for keys in keyspace.scan() for entry in keyspace.read(keys)]
        return {
            one.key: (
                one.kind,
                sorted(one.rows) if one.kind in ("set", "hash") else one.rows,
                bool(one.expires_at),
            )
            for one in entries
        }

    def fill(self):
        db, long = self.db, range(2500)
        db.call("SET", db.keys.tagged("a", "string"), bytes(range(256)), "PXAT", 4_000_000_000_000)
        db.call("RPUSH", db.keys.tagged("b", "list"), *long)
        db.call("SADD", db.keys.tagged("c", "set"), "żółw", "")
        db.call("HSET", db.keys.tagged("d", "hash"), *(word for number in long for word in (number, -number)))
        db.call(
            "ZADD",
            db.keys.tagged("e", "zset"),
            "-inf",
            "least",
            0.1 + 0.2,
            "odd",
            1_800_000_000_001,
            "a time",
        )
        db.calls(
            [("XADD", db.keys.tagged("f", "stream"), f"5-{number}", "item", number) for number in range(3)]
        )
        return self


@contextmanager
def again_and_again(action):
    stop = threading.Event()

    def repeat():
        while not stop.is_set():
            action()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield
        finally:
            stop.set()
            running.result()
