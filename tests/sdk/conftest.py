import pytest

from mookao_sdk import Client
from tests.support.flaky_proxy import FlakyProxy


@pytest.fixture(autouse=True)
def _no_settings_of_the_developers(monkeypatch):
    monkeypatch.delenv("MOOKAO_URL", raising=False)
    monkeypatch.delenv("MOOKAO_TOKEN", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def client(server):
    with Client.register(server.url, "Gosia") as made:
        yield made


@pytest.fixture
def rival(server):
    with Client.register(server.url, "Olek") as made:
        yield made


@pytest.fixture
def line(server):
    with FlakyProxy(server.url) as running:
        yield running


@pytest.fixture
def far(client, line):
    """The same player as `client`, at the far end of a bad line."""
    with Client(line.url, client.token) as made:
        made.get_health()
        yield made
