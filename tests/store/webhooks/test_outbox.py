"""The store's side, with the time passed in."""

import pytest

from mookao.store.keys import Schedule
from mookao.store.redis import schedules
from mookao.store.webhooks import outbox
from mookao.store.webhooks.outbox import LEASE_MS, LOG_LENGTH, Delivery, Outbox

NOW = 1_800_000_000_000


@pytest.fixture
def box(db):
    return Outbox(db, 0, "u_a:w_a")


def deliveries(names, room=10_000):
    return [(Delivery(str(name), "game.finished", NOW), room) for name in names]


def ids(taken):
    return [delivery.id for delivery in taken.deliveries]


def lanes(db):
    return schedules.next_due(db, Schedule.OUTBOXES).get(0), schedules.next_due(
        db, Schedule.SLOW_OUTBOXES
    ).get(0)


def test_a_receiver_gets_many_at_once_only_when_it_has_proved_healthy(db, box):
    box.add(NOW, deliveries("zyxwv"))
    for expected, is_healthy in [("z", True), ("yx", False), ("w", True), ("v", True)]:
        taken = box.take(NOW, "one", 2)
        assert ids(taken) == list(expected)
        box.release(NOW, "one", taken, is_healthy)
        assert (lanes(db)[1] is None) == is_healthy
    assert lanes(db) == (None, None)


def test_one_worker_holds_an_outbox_until_its_lease_ends(db, box):
    box.add(NOW, deliveries("a"))
    taken = box.take(NOW, "one", 8)
    box.renew(NOW + 1000, "one")
    box.add(NOW + 2000, deliveries("b"))
    assert lanes(db) == (NOW + 1000 + LEASE_MS, None)
    assert box.take(NOW + LEASE_MS, "two", 8) is None
    assert ids(box.take(NOW + 1000 + LEASE_MS, "two", 8)) == ["a"]
    box.release(NOW + 2 * LEASE_MS, "one", taken, True)
    assert outbox.count_waiting(db) == 2


def test_only_a_test_goes_first_and_ends_a_pause(db, box):
    box.add(NOW, deliveries("ab"))
    box.release(NOW, "one", box.take(NOW, "one", 8), False, pause_ms=60_000)
    box.add(NOW, deliveries("c"))
    assert lanes(db) == (None, NOW + 60_000)
    box.add(NOW, deliveries("t"), urgent=True)
    assert lanes(db) == (None, NOW)
    assert ids(box.take(NOW, "one", 8)) == ["t"]


def test_a_full_backlog_drops_and_counts_what_comes(db, box):
    box.add(NOW, deliveries("abcd", room=2) + deliveries("ae", room=3))
    assert [delivery.id for _, delivery in box.log(None, 10)] == ["e", "b", "a"]
    assert outbox.backlogs(db, [box]) == [(3, 2)]


def test_the_log_is_bounded_and_expires_only_while_nothing_waits(db, box):
    box.add(NOW, deliveries(range(LOG_LENGTH + 5)))
    while (taken := box.take(NOW, "one", 500)).deliveries:
        box.release(NOW, "one", taken, True)
    box.release(NOW, "one", taken, None)
    assert [delivery.id for _, delivery in box.log(None, 2000)] == [
        str(number) for number in range(LOG_LENGTH + 4, 4, -1)
    ]
    keys = [key for node in db.nodes() for key in node.keys(f"{db.keys.prefix}:*w_a*")]
    assert db.call("HLEN", db.keys.in_partition(0, "w_a:deliveries")) == LOG_LENGTH
    assert {db.call("PTTL", key) > 0 for key in keys} == {True}
    box.add(NOW, deliveries("a"))
    assert {db.call("PTTL", key) for key in keys} == {-1}


def test_a_worker_that_comes_back_late_revives_no_deleted_outbox(db, box):
    box.add(NOW, deliveries("ab"))
    taken = box.take(NOW, "one", 8)
    box.purge()
    box.renew(NOW, "one")
    box.release(NOW, "one", taken, True)
    assert [key for node in db.nodes() for key in node.keys(f"{db.keys.prefix}:{{p0}}*")] == []
