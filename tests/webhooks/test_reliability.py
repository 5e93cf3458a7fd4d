from standardwebhooks import Webhook

from mookao.store.ids import partition_of
from tests.support.processes import eventually, mookao
from tests.support.receiver import drip, hang, status
from tests.support.server import Server


def test_a_failed_delivery_is_sent_again_with_the_same_id(hook_server, hook, abort_a_game):
    ala = hook_server.register()
    made = hook(ala, answers=[status(500), status(200)])
    abort_a_game(ala)
    [logged] = made.settled_log()
    first, second = made.receiver.received
    assert (first.id, first.body) == (second.id, second.body) == (logged["id"], first.body)
    assert int(first.headers["webhook-timestamp"]) < int(second.headers["webhook-timestamp"])
    Webhook(made.made["secret"]).verify(second.body, second.headers)
    assert [(one["outcome"], one["status_code"]) for one in logged["attempts"]] == [
        ("bad_status", 500),
        ("delivered", 200),
    ]


def test_slow_receivers_delay_no_other(hook_server, hook, abort_a_game):
    ala = hook_server.register()
    slow, quick = [hook(ala, answers=[answer]) for answer in [hang, drip] * 10], hook(ala)
    abort_a_game(ala)
    for made in slow:
        made.receiver.wait_for("game.aborted")
    for _ in range(5):
        abort_a_game(ala)
    quick.settled_log(6)
    # No attempt at a slow one has ended, so the quick one waited for none.
    assert [one["attempts"] for made in slow for one in made.log()] == [[]] * 6 * len(slow)


def test_410_disables_a_webhook_until_a_test_gets_through(hook_server, hook, abort_a_game):
    ala = hook_server.register()
    made, witness = hook(ala, answers=[status(410), status(200)]), hook(ala)
    abort_a_game(ala)
    assert [one["status"] for one in made.settled_log()] == ["failed"]
    assert made.get()["disabled_reason"] == "gone"
    missed = abort_a_game(ala)
    witness.settled_log(2)
    made.test()
    made.settled_log(2)
    assert made.get()["disabled_reason"] is None
    heard = abort_a_game(ala)
    told_of = [one["game_id"] for one in made.settled_log(3)]
    assert (heard in told_of, missed in told_of) == (True, False)


def test_nothing_is_sent_for_a_banned_player(hook_server, hook):
    ala = hook_server.register()
    made = hook(ala)
    ala.create(seats=["me", "open"])
    hook_server.operator.patch(f"/v1/players/{ala.id}", {"banned": True})  # which aborts that game
    metrics = lambda: hook_server.anybody.request("GET", "/metrics").text  # noqa: E731
    eventually(lambda: '{queue="notices"} 0.0' in metrics() and '{queue="deliveries"} 0.0' in metrics())
    hook_server.operator.patch(f"/v1/players/{ala.id}", {"banned": False})
    assert [one["status"] for one in made.log()] == ["cancelled"]
    assert made.receiver.connections == 0


def test_a_killed_workers_delivery_is_sent_again_by_just_one_of_the_others(redis_cluster, hook, abort_a_game):
    with Server(redis_cluster.url, role="web", MOOKAO_WEBHOOKS_ALLOW_PRIVATE="1") as web:
        ala = web.register()
        made = hook(ala, answers=[hang, status(200)])
        game_ids = [abort_a_game(ala) for _ in range(30)]
        with web.another_worker():
            [interrupted] = made.receiver.wait_for("game.aborted")
        with web.another_worker(), web.another_worker():
            assert {one["status"] for one in made.settled_log(30)} == {"delivered"}
    _, *others = made.receiver.received
    assert sorted(one.data["game_id"] for one in others) == sorted(game_ids)
    assert interrupted.id in {one.id for one in others}


def test_new_partitions_lose_no_event_and_the_guard_holds_when_sending(redis_server, hook, abort_a_game):
    """The worker comes after the first games in the new partitions, and allows no private address."""
    with Server(redis_server.url, role="web", MOOKAO_WEBHOOKS_ALLOW_PRIVATE="1") as web:
        ala = web.register()
        made = hook(ala)
        with Server(role="web", **web.settings, MOOKAO_PARTITIONS="8") as wider:
            early = [abort_a_game(ala.at(wider.url)) for _ in range(12)]
            with mookao("worker", **web.settings | {"MOOKAO_WEBHOOKS_ALLOW_PRIVATE": "0"}):
                eventually(lambda: len(made.log()) == 12, "the early games")
                late = [abort_a_game(ala.at(wider.url)) for _ in range(12)]
                eventually(lambda: sum(bool(one["attempts"]) for one in made.log()) == 24, "the late games")
        log = made.log()
    assert all(any(map(partition_of, games)) for games in (early, late))
    assert sorted(one["game_id"] for one in log) == sorted(early + late)
    assert {attempt["outcome"] for one in log for attempt in one["attempts"]} == {"address_refused"}
    assert made.receiver.connections == 0
