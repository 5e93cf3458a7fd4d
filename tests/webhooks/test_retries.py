import pytest

from mookao.service.webhooks.retries import RETRY_SECONDS, judge
from mookao.service.webhooks.sending import Reply
from mookao.store.webhooks.outbox import Attempt, Batch, Delivery

NOW = 1_800_000_000_000
HOUR = 3_600_000


def reply(code, retry_after=None, duration_ms=10):
    return Reply(Attempt(NOW, duration_ms, "delivered" if code < 300 else "bad_status", code), retry_after)


def judge_one(answer, event_type="game.finished", failing_since=None, disabled_reason=None):
    taken = Batch([Delivery("a", event_type, NOW)], failing_since)
    return judge(taken, {"a": answer} if answer else {}, disabled_reason, NOW)


def test_a_dead_receiver_is_tried_twelve_times_over_three_days_and_then_disabled():
    taken, now, waits, reasons = Batch([Delivery("a", "game.finished", NOW)], None), NOW, [], []
    while True:
        verdict = judge(taken, {"a": reply(500)}, None, now)
        taken, [delivery] = verdict.batch, verdict.batch.deliveries
        reasons.append(verdict.disabled_reason)
        if delivery.next_attempt_at is None:
            break
        waits.append((delivery.next_attempt_at - now) / 1000)
        now = delivery.next_attempt_at
    assert (delivery.status, len(delivery.attempts)) == ("failed", 12)
    assert reasons == [None] * 11 + ["failing"]
    assert all(usual <= wait <= usual * 1.1 for usual, wait in zip(RETRY_SECONDS, waits, strict=True))
    assert waits != list(RETRY_SECONDS)


def test_one_success_keeps_a_webhook_going():
    taken = Batch([Delivery(name, "game.finished", NOW) for name in "ab"], NOW - 100 * HOUR)
    verdict = judge(taken, {"a": reply(500), "b": reply(200)}, None, NOW)
    assert [delivery.status for delivery in verdict.batch.deliveries] == ["pending", "delivered"]
    assert (verdict.batch.failing_since, verdict.disabled_reason, verdict.is_healthy) == (None, None, True)


@pytest.mark.parametrize(
    ("answer", "pause_ms"),
    [
        (reply(500), 0),
        (reply(429), 1000),
        (reply(503, 90), 90_000),
        (reply(429, 10**9), HOUR),
        (reply(200, 9), 0),
    ],
)
def test_a_busy_receiver_is_left_alone_for_as_long_as_it_asks(answer, pause_ms):
    assert judge_one(answer).pause_ms == pause_ms


def test_a_receiver_that_dawdles_or_fails_goes_to_the_slow_lane():
    answers = [reply(200), reply(200, duration_ms=5000), reply(500)]
    assert [judge_one(answer).is_healthy for answer in answers] == [True, False, False]


def test_a_test_is_tried_once():
    assert judge_one(reply(500), "webhook.test").batch.deliveries[0].status == "failed"


def test_what_was_not_sent_is_cancelled_and_says_nothing_of_the_receiver():
    verdict = judge_one(None, disabled_reason="gone")
    assert verdict.batch.deliveries[0].status == "cancelled"
    assert (verdict.is_healthy, verdict.disabled_reason) == (None, "gone")
