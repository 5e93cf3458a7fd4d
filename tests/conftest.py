import gc
import secrets
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from mookao.cli.main import main

pytest.register_assert_rewrite("tests.support")
pytest_plugins = ["tests.support.stages"]

from tests.support.ladders import Ladder  # noqa: E402
from tests.support.postgres import Postgres  # noqa: E402
from tests.support.processes import RedisCluster, RedisServer, program  # noqa: E402
from tests.support.server import Server  # noqa: E402
from tests.support.sweeper import sweeping  # noqa: E402


def pytest_addoption(parser):
    about = "multiplies the length of the fault test and of schemathesis: 10 before a release"
    parser.addoption("--effort", type=int, default=1, help=about)


def pytest_configure(config):
    gc.set_threshold(20_000)
    stack = ExitStack()
    stack.enter_context(sweeping())
    config.add_cleanup(stack.close)


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that the tests have imported


@pytest.fixture(scope="session")
def effort(request):
    return request.config.getoption("effort")


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="session")
def redis_cluster(tmp_path_factory):
    with RedisCluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture(scope="session")
def valkey(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("valkey"), program("valkey-server")) as running:
        assert "valkey_version" in running.client.info()
        yield running


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def server(redis_server, tmp_path_factory):
    """One `mookao serve` on one Redis and SQLite, shared by every test that doesn't kill or configure it."""
    database = f"sqlite:///{tmp_path_factory.mktemp('sqlite')}/history"
    with Server(redis_server.url, role="serve", database=database) as running:
        yield running
        assert running.faults() == []


@pytest.fixture(scope="session")
def cluster_server(redis_cluster, postgres):
    with Server(redis_cluster.url, database=postgres.new_database()) as running:
        yield running
        assert running.faults() == []


@pytest.fixture(params=["server", "cluster_server"], ids=["redis", "cluster"])
def any_server(request):
    """One Redis with SQLite, and in the second stage a cluster of three with PostgreSQL."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["redis_server", "redis_cluster"], ids=["redis", "cluster"])
def any_redis_url(request):
    return request.getfixturevalue(request.param).url


@pytest.fixture(params=["sqlite", "postgres"])
def new_database(request, tmp_path):
    """Makes the URL of an empty database: of each kind in turn."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database
    return lambda: f"sqlite:///{tmp_path}/{secrets.token_hex(4)}.sqlite3"


@pytest.fixture
def empty_server(redis_server, tmp_path):
    """For a test that must meet no other's players."""
    with Server(redis_server.url, database=f"sqlite:///{tmp_path}/history") as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    """A `mookao serve` with a private Redis, to kill and restart."""
    with Server(data_dir=tmp_path / "data") as running:
        yield running


@pytest.fixture
def ala(any_server):
    return any_server.register("Ala")


@pytest.fixture
def olek(any_server):
    return any_server.register("Olek")


@pytest.fixture
def anybody(any_server):
    return any_server.anybody


@pytest.fixture
def duel(ala, olek):
    """Makes a Makao game of Ala against Olek from a position, with Ala to move."""

    def make(hands=("5H 6H 7H 8C", "5D 10H 7D 8D"), top="9H", ruleset="makao", draw_pile="", **settings):
        setup = {"hands": [hand.split() for hand in hands], "top": top, "draw_pile": draw_pile.split()}
        game_id = ala.create(ruleset, ["me", "open"], setup=setup, **settings)
        olek.join(game_id)
        return game_id

    return make


@pytest.fixture
def new_ladder(server):
    """Makes ladders, and deletes their clubs afterwards, or the worker would go on looking at them."""
    made = []

    def make(at=server, club=None, **settings):
        made.append(Ladder(at, club, **settings))
        return made[-1]

    yield make
    for ladder in made:
        ladder.admin.request("DELETE", ladder.club.path)


@pytest.fixture(scope="session")
def sqlite_site(redis_server, tmp_path_factory):
    """A server with no worker."""
    database = f"sqlite:///{tmp_path_factory.mktemp('site')}/history"
    with Server(redis_server.url, role="web", database=database) as running:
        yield running
        assert running.faults() == []


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder, for a user with no settings, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    home = {"HOME": str(tmp_path / "home"), "XDG_CONFIG_HOME": str(tmp_path / "home")}
    unset = dict.fromkeys(("MOOKAO_URL", "MOOKAO_TOKEN", "MOOKAO_COMMAND", "LC_ALL", "LC_NUMERIC", "LANG"))

    def run(*args, expect=0, **env):
        result = CliRunner().invoke(
            main, list(map(str, args)), env=unset | home | env, catch_exceptions=False
        )
        assert result.exit_code == expect, result.output
        return result.output

    return run
