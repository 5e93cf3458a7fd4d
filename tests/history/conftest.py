import pytest

from tests.support.server import Server


@pytest.fixture(scope="session")
def postgres_site(redis_server, postgres):
    with Server(redis_server.url, role="web", database=postgres.new_database()) as running:
        yield running
        assert running.faults() == []


@pytest.fixture(params=["sqlite", "postgres"])
def site(request):
    """A server with no worker, on each database in turn: a game leaves Redis only when a test says so."""
    return request.getfixturevalue(f"{request.param}_site")


@pytest.fixture
def ala(site):
    return site.register("Ala")


@pytest.fixture
def olek(site):
    return site.register("Olek")
