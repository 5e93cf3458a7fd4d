"""Real processes for tests: Redis, and `mookao` in each of its roles."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import redis

from tests.support.forks import Fork, can_fork

TIMEOUT = 60  # seconds; only a failing test ever waits this long


def eventually(check, what="the condition", seconds=TIMEOUT, eager=False):
    """Returns the first true value of `check()`.

    It asks less often as time passes, since asking takes CPU from what it waits for. `eager` is for a check
    that itself moves things on, or that must catch them under way.
    """
    began = time.monotonic()
    while not (value := check()):
        waited = time.monotonic() - began
        assert waited < seconds, f"Gave up waiting for {what}"
        time.sleep(0.02 if eager else min(0.02 + waited / 5, 0.15))
    return value


def free_port():
    """Below the range that outgoing connections use, so it stays free while its server restarts."""
    while True:
        port = 10_000 + int.from_bytes(os.urandom(2)) % 11_000
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def clean_environment(**settings):
    """The developer's own settings must not reach a test's server."""
    theirs = ("MOOKAO_", "REDIS_URL", "DATABASE_URL", "PORT", "WEB_CONCURRENCY")
    return {name: value for name, value in os.environ.items() if not name.startswith(theirs)} | settings


def program(*names):
    """The first of these on PATH. With none the test is skipped, except in CI, where nothing may be."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This needs {names[0]} on PATH.")


def in_first_stage(*some, of):
    """All of these parameters, with the others marked for the second stage."""
    assert set(some) <= set(of)
    return [value if value in some else second_stage(value) for value in of]


def second_stage(*values):
    """Marks a parameter. On a test it would keep pytest from ever collecting it."""
    assert not getattr(values[0], "__name__", "").startswith("test_"), "Use @pytest.mark.second_stage"
    return pytest.param(*values, marks=pytest.mark.second_stage)


def output_of(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE or not process.is_running()
    except psutil.NoSuchProcess:
        return True


class Process:
    """A command that can be killed with all its children, and started again."""

    def __init__(self, command, env=None, cwd=None, user=None):
        self.command, self.env, self.cwd, self.user = [str(word) for word in command], env, cwd, user
        self.log = tempfile.NamedTemporaryFile("ab+", prefix="mookao-test-")  # noqa: SIM115
        self.popen = None

    def start(self):
        if can_fork(self.command, self.env):
            self.popen = Fork(self.command, self.env, self.cwd, self.log.name)
            return self
        options = {"env": self.env, "cwd": self.cwd, "stdin": subprocess.DEVNULL, "start_new_session": True}
        self.popen = subprocess.Popen(
            self.command, stdout=self.log, stderr=self.log, user=self.user, **options
        )
        return self

    @property
    def output(self):
        return os.pread(self.log.fileno(), 1 << 26, 0).decode(errors="replace")

    def family(self):
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(self.popen.pid)
            return [parent, *parent.children(recursive=True)]
        return []

    def kill(self):
        """`kill -9` for the process and all that it started."""
        family = self.family() if self.popen.poll() is None else []
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()
        eventually(lambda: all(map(is_gone, family)), "killed processes to go")

    def restart(self):
        self.kill()
        return self.start()

    def wait_until(self, check, what, seconds=TIMEOUT):
        def is_so():
            assert self.popen.poll() is None, f"{self.command} exited:\n{self.output}"
            return check()

        eventually(is_so, what, seconds)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


def mookao(*args, cwd=None, **settings):
    return Process([sys.executable, "-m", "mookao", *args], clean_environment(**settings), cwd)


class RedisServer(Process):
    """On loopback, with an append-only file. `settings` are Redis's own, with _ for -."""

    def __init__(self, folder, binary=None, **settings):
        binary = binary or shutil.which("redis-server") or shutil.which("valkey-server")
        assert binary, "The tests need redis-server or valkey-server on PATH. `./run test` installs it."
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url, protocol=2, password=settings.get("requirepass"))
        settings = {"bind": "127.0.0.1", "port": self.port, "appendonly": "yes", "save": ""} | settings
        settings["set_proc_title"] = "no"  # the title would overwrite the mark that the sweeper looks for
        words = [word for name, value in settings.items() for word in (f"--{name.replace('_', '-')}", value)]
        super().__init__([binary, *words], cwd=folder)

    def start(self):
        def answers():
            with suppress(redis.RedisError):
                return self.client.ping()

        super().start().wait_until(answers, "Redis")
        return self


class RedisCluster:
    """Three primaries."""

    def __init__(self, folder, **settings):
        settings = {"cluster_enabled": "yes", "cluster_node_timeout": 5000} | settings
        self._folder, self._settings = Path(folder), settings
        self._bus_ports = [free_port() for _ in range(3)]
        self.nodes = [
            RedisServer(Path(folder) / f"node{n}", cluster_port=port, **settings)
            for n, port in enumerate(self._bus_ports)
        ]
        self.url = self.nodes[0].url

    def __enter__(self):
        for number, node in enumerate(self.nodes):
            node.start()
            node.client.execute_command(
                "CLUSTER ADDSLOTS", *range(number * 5462, min(16384, (number + 1) * 5462))
            )
            node.client.execute_command("CLUSTER SET-CONFIG-EPOCH", number + 1)
        for node in self.nodes[1:]:
            node.client.execute_command("CLUSTER MEET", "127.0.0.1", self.nodes[0].port, self._bus_ports[0])
        self.wait_until_whole()
        return self

    def add_replica(self, of):
        replica = RedisServer(self._folder / "replica", cluster_port=free_port(), **self._settings)
        self.nodes.append(replica.start())
        replica.client.execute_command("CLUSTER MEET", "127.0.0.1", self.nodes[0].port, self._bus_ports[0])
        self.wait_until_whole()
        replica.client.execute_command("CLUSTER REPLICATE", of.client.execute_command("CLUSTER MYID"))
        eventually(lambda: replica.client.info("replication").get("master_link_status") == "up")
        for node in self.nodes:
            eventually(lambda node=node: "slave" in str(node.client.execute_command("CLUSTER NODES")))
        return replica

    def wait_until_whole(self):
        def is_whole(node):
            info = node.client.execute_command("CLUSTER INFO")
            return info["cluster_state"] == "ok" and info["cluster_known_nodes"] == str(len(self.nodes))

        eventually(lambda: all(map(is_whole, self.nodes)), "the cluster to form")

    def migrate(self, key, between_keys):
        """Moves this key's slot to another node, a key at a time, as resharding does."""
        slot = self.nodes[0].client.execute_command("CLUSTER KEYSLOT", key)
        source = next(
            node for node in self.nodes if node.client.execute_command("CLUSTER COUNTKEYSINSLOT", slot)
        )
        target = next(node for node in self.nodes if node is not source)
        source_id, target_id = (node.client.execute_command("CLUSTER MYID") for node in (source, target))
        target.client.execute_command("CLUSTER SETSLOT", slot, "IMPORTING", source_id)
        source.client.execute_command("CLUSTER SETSLOT", slot, "MIGRATING", target_id)
        while keys := source.client.execute_command("CLUSTER GETKEYSINSLOT", slot, 1):
            source.client.execute_command("MIGRATE", "127.0.0.1", target.port, keys[0], 0, 10_000)
            between_keys()
        for node in (target, *(node for node in self.nodes if node is not target)):
            node.client.execute_command("CLUSTER SETSLOT", slot, "NODE", target_id)

    def __exit__(self, *_):
        for node in self.nodes:
            node.kill()
