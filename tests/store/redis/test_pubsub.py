import pytest

from mookao.store.keys import Audience
from mookao.store.redis import pubsub, subscriptions
from tests.support.processes import TIMEOUT, eventually


@pytest.fixture
def web(db, monkeypatch):
    monkeypatch.setattr(subscriptions, "KEPT_SECONDS", 0.05)
    subscriber = pubsub.Subscriber(db, Audience.WEB)
    subscriber.start()
    eventually(lambda: subscriber.subscriptions)
    yield subscriber
    subscriber.close()


def heard(db):
    """The topics that Redis would send it."""
    start = db.keys.channel(Audience.WEB) + ":"
    channels = (name.decode() for node in db.nodes() for name in node.pubsub_channels(f"{start}*"))
    return {name.removeprefix(start) for name in channels}


def test_a_process_hears_a_topic_only_while_somebody_waits_for_it(db, web):
    with web.waiter("mine") as waiter, web.waiter("needn't wait"):
        assert waiter.wait(TIMEOUT)  # by the confirmation, since a message may have come before it
        with web.waiter("brief") as brief:
            assert brief.wait(TIMEOUT)
            assert heard(db) == {"mine", "brief"}
        eventually(lambda: heard(db) == {"mine"})
        assert not waiter.wait(0)
        pubsub.publish(db, Audience.WEB, "mine")
        assert waiter.wait(TIMEOUT)
    eventually(lambda: not heard(db))
    with web.waiter("mine") as waiter:
        assert waiter.wait(TIMEOUT)
        assert heard(db) == {"mine"}


def test_after_a_broken_connection_everybody_reads_again_and_is_heard_for(db, web):
    waiters = {str(topic): web.waiter(str(topic)).__enter__() for topic in range(250)}
    web.subscriptions.want(waiters)
    assert all(waiter.wait(TIMEOUT) for waiter in waiters.values())
    web.subscriptions._connection._sock.shutdown(2)
    assert all(waiter.wait(TIMEOUT) for waiter in waiters.values())
    assert heard(db) == set(waiters)
