from contextlib import ExitStack

import pytest

from tests.support.processes import eventually
from tests.support.receiver import Receiver
from tests.support.server import Server


def _admitting_loopback(redis_url):
    with Server(redis_url, MOOKAO_WEBHOOKS_ALLOW_PRIVATE="1") as running:
        yield running
        assert running.faults() == []


@pytest.fixture(scope="session")
def hook_server(redis_server):
    yield from _admitting_loopback(redis_server.url)


@pytest.fixture(scope="session")
def hook_cluster(redis_cluster):
    yield from _admitting_loopback(redis_cluster.url)


@pytest.fixture(params=["hook_server", "hook_cluster"], ids=["redis", "cluster"])
def any_hook_server(request):
    return request.getfixturevalue(request.param)


class Hook:
    """A webhook, and the receiver that it points to."""

    def __init__(self, owner, receiver, events):
        self.owner, self.receiver = owner, receiver
        self.made = owner.post("/v1/webhooks", {"url": receiver.url, "events": list(events)})
        self.path = f"/v1/webhooks/{self.made['id']}"

    def get(self):
        return self.owner.get(self.path)

    def log(self):
        return self.owner.get(f"{self.path}/deliveries", limit=1000)["items"]

    def settled_log(self, count=1):
        def settled():
            log = self.log()
            return len(log) >= count and all(one["status"] != "pending" for one in log) and log

        return eventually(settled, "the deliveries to settle")

    def test(self):
        return self.owner.post(f"{self.path}/test", expect=202)

    def delete(self):
        self.owner.delete(self.path)


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture
def hook(request):
    """Makes hooks. Those on a shared server are deleted before their receivers' ports are free again."""
    is_shared = {"hook_server", "any_hook_server"} & set(request.fixturenames)
    with ExitStack() as stack:

        def make(owner, *events, answers=()):
            made = Hook(owner, stack.enter_context(Receiver(*answers)), events or ["game.aborted"])
            if is_shared:
                stack.callback(owner.request, "DELETE", made.path)
            return made

        yield make


@pytest.fixture
def abort_a_game():
    """The quickest event there is."""

    def abort(player):
        game_id = player.create(seats=["me", "open"])
        player.delete(f"/v1/games/{game_id}")
        return game_id

    return abort
