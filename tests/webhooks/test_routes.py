import base64

import pytest
import redis

from mookao.service.webhooks.subscriptions import TESTS_PER_HOUR
from tests.support.receiver import hang
from tests.support.server import Server


@pytest.fixture(scope="module")
def strict(redis_server):
    """With the default guard. It has no worker, so it sends nothing."""
    with Server(redis_server.url, role="web") as running:
        yield running


@pytest.fixture(scope="module")
def limited(redis_server):
    settings = {"MOOKAO_RATE_LIMITS": "on", "MOOKAO_MAX_WEBHOOKS": "2", "MOOKAO_WEBHOOKS_ALLOW_PRIVATE": "1"}
    with Server(redis_server.url, role="web", **settings) as running:
        yield running


def test_the_secret_is_shown_once(any_hook_server, hook):
    ala = any_hook_server.register()
    made = hook(ala, "game.finished", "turn.started", "game.finished")
    secret = made.made.pop("secret")
    assert secret.startswith("whsec_")
    assert len(base64.b64decode(secret.removeprefix("whsec_"))) == 32
    assert made.made["events"] == ["game.finished", "turn.started"]
    assert made.get() == made.made
    assert ala.get("/v1/webhooks") == {"items": [made.made], "next_cursor": None}


def test_a_repeated_request_makes_one_webhook(limited, receiver):
    ala, body = limited.register(), {"url": receiver.url, "events": ["game.finished"]}
    first, again = (ala.post("/v1/webhooks", body, headers={"Idempotency-Key": "one"}) for _ in range(2))
    assert again == first | {"secret": None}
    assert len(ala.get("/v1/webhooks")["items"]) == 1


def test_a_webhook_is_its_owners_alone(hook_server, hook):
    made, olek = hook(hook_server.register()), hook_server.register()
    for method, path in [("GET", ""), ("DELETE", ""), ("GET", "/deliveries"), ("POST", "/test")]:
        olek.request(method, made.path + path, expect=404)
        hook_server.anybody.request(method, made.path + path, expect=401)
    assert olek.get("/v1/webhooks")["items"] == []
    assert made.log() == []


def test_webhooks_and_deliveries_come_in_pages(any_hook_server, hook):
    ala = any_hook_server.register()

    def walk(path):
        pages = [ala.get(path, limit=2)]
        while pages[-1]["next_cursor"]:
            pages.append(ala.get(path, limit=2, cursor=pages[-1]["next_cursor"]))
        return [item["id"] for page in pages for item in page["items"]]

    hooks = [hook(ala) for _ in range(3)]
    assert sorted(walk("/v1/webhooks")) == sorted(one.made["id"] for one in hooks)
    sent = [hooks[0].test()["id"] for _ in range(4)]
    assert walk(f"{hooks[0].path}/deliveries") == sent[::-1]
    assert "cursor" in ala.get(f"{hooks[0].path}/deliveries", expect=422, cursor="²")["detail"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda url: {"events": []}, "at least one event"),
        (lambda url: {"events": ["game.finshed"]}, "game.finished"),
        (lambda url: {"events": "game.finished"}, "Must be a list"),
        (lambda url: {"url": None}, "url"),
        (lambda url: {"url": url.removeprefix("http://")}, "Must start with"),
        (lambda url: {"url": url + "x" * 2000}, "2000"),
        (lambda url: {"url": url + "\r\nX-Extra: 1"}, "control characters"),
        (lambda url: {"secret": "mine"}, "secret: Unknown field"),
    ],
)
def test_a_bad_webhook_is_refused_by_its_cause(limited, receiver, change, cause):
    ala, body = limited.register(), {"url": receiver.url, "events": ["game.finished"]}
    assert cause in ala.post("/v1/webhooks", body | change(receiver.url), 422)["detail"]
    assert ala.get("/v1/webhooks")["items"] == []


def test_loopback_is_refused_unless_the_operator_allows_it(strict, receiver):
    refusal = strict.register().post("/v1/webhooks", {"url": receiver.url, "events": ["game.finished"]}, 422)
    assert "MOOKAO_WEBHOOKS_ALLOW_PRIVATE" in refusal["detail"]


def test_the_quota_counts_the_webhooks_that_exist(limited, hook):
    ala = limited.register()
    first, _ = hook(ala), hook(ala)
    body = {"url": first.receiver.url, "events": ["game.finished"]}
    refusal = ala.request("POST", "/v1/webhooks", body, 429)
    assert refusal.json()["code"] == "quota_exceeded"
    assert int(refusal.headers["Retry-After"]) > 0
    first.delete()
    ala.post("/v1/webhooks", body)


def test_an_owner_and_its_players_share_one_rate_of_test_deliveries(limited, hook):
    ala = limited.register()
    own, managed = hook(ala), hook(ala.manage("Kasia"))
    for _ in range(TESTS_PER_HOUR):
        own.test()
    assert managed.owner.post(f"{managed.path}/test", expect=429)["code"] == "rate_limited"
    assert (own.get()["pending"], managed.get()["pending"]) == (TESTS_PER_HOUR, 0)
    assert f'{{queue="deliveries"}} {TESTS_PER_HOUR}.0' in ala.request("GET", "/metrics").text


@pytest.mark.parametrize("how", ["delete the webhook", "erase the player"])
def test_nothing_is_left_of_a_deleted_webhook(hook_server, redis_server, hook, how):
    ala, client = hook_server.register(), redis.Redis.from_url(redis_server.url)
    made = hook(ala, answers=[hang])
    made.test()
    made.receiver.wait_for("webhook.test")

    def traces():
        prefix = hook_server.settings["MOOKAO_REDIS_PREFIX"]
        keys = client.keys(f"*{made.made['id']}*") + client.keys(f"*{ala.id}*webhooks")
        lane = [name for name in client.zrange(f"{prefix}:{{p0}}:outboxes", 0, -1) if ala.id in name.decode()]
        return [bool(keys), bool(lane), bool(client.sismember(f"{prefix}:{{p0}}:listeners", ala.id))]

    assert all(traces())
    ala.delete(made.path if how == "delete the webhook" else "/v1/players/me")
    assert not any(traces())
