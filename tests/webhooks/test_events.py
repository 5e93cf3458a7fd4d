import json

import pytest
from jsonschema_rs import Draft202012Validator
from standardwebhooks import Webhook, WebhookVerificationError

from mookao.config import read_config
from mookao.service.announcing import announce
from mookao.service.backend import Backend
from mookao.service.notices import EVENTS
from mookao.store.news import Notice
from tests.support.processes import eventually
from tests.support.spec import spec


def check_against_the_spec(received):
    components = spec()["components"]
    message = json.loads(received.body)
    Draft202012Validator({"$ref": "#/components/schemas/WebhookMessage", "components": components}).validate(
        message
    )
    assert message["data"].keys() <= components["schemas"]["WebhookData"]["properties"].keys()


def test_a_whole_game_is_told_once_and_signed(any_hook_server, hook):
    ala = any_hook_server.register("Ala")
    made = hook(ala, *EVENTS)
    game_id = ala.create(seed="webhooks", metadata={"room": "żółty"})
    ala.play_out(game_id)
    game, events = ala.game(game_id), ala.events(game_id, limit=1000)
    turns = [event for event in events if event["type"] == "turn" and event["seat"] == 0]
    log = made.settled_log(len(turns) + 3)

    created, *received = sorted(made.receiver.received, key=lambda one: one.data["seq"])
    assert [one.type for one in received] == ["game.started", *["turn.started"] * len(turns), "game.finished"]
    assert sorted(one.id for one in (created, *received)) == sorted(one["id"] for one in log)
    for one in received:
        assert Webhook(made.made["secret"]).verify(one.body, one.headers) == json.loads(one.body)
        assert json.loads(one.body)["timestamp"] == events[one.data["seq"] - 1]["at"]
        check_against_the_spec(one)

    # Whole payloads are compared, so there is no room in them for a card or a token.
    common = {"game_id": game_id, "ruleset": "makao", "tournament_id": None, "metadata": {"room": "żółty"}}
    common["seats"] = [{k: v for k, v in seat.items() if k != "kind"} for seat in game["seats"]]
    assert (created.type, created.data) == ("game.created", common | {"seq": 0})
    assert received[0].data == common | {"seq": 3}
    assert [one.data for one in received[1:-1]] == [
        common
        | {"player_id": ala.id}
        | {name: turn[name] for name in ("seq", "seat", "deadline", "has_drawn")}
        for turn in turns
    ]
    assert received[-1].data == common | {
        "seq": len(events),
        "result": game["result"],
        "digest": game["digest"],
    }


def test_only_its_own_secret_verifies_a_delivery(hook_server, hook):
    ala = hook_server.register()
    made, other = hook(ala), hook(ala)
    queued = made.test()
    [one] = made.receiver.wait_for("webhook.test")
    assert (one.id, one.data) == (queued["id"], {"webhook_id": made.made["id"]})
    check_against_the_spec(one)
    Webhook(made.made["secret"]).verify(one.body, one.headers)
    with pytest.raises(WebhookVerificationError):
        Webhook(other.made["secret"]).verify(one.body, one.headers)


def test_a_game_is_told_to_its_creator_its_players_and_their_owners(any_hook_server, hook, abort_a_game):
    host, site, olek, stranger = (any_hook_server.register() for _ in range(4))
    told = [hook(player, "game.started", "game.aborted") for player in (host, site, olek)]
    not_told = [hook(stranger, "game.started", "game.aborted"), hook(olek, "game.finished")]
    game_id = host.create(seats=["open", "open"])
    site.manage("Kasia").join(game_id)
    olek.join(game_id)
    any_hook_server.operator.delete(f"/v1/games/{game_id}")
    for made in told:
        assert [(one["type"], one["game_id"]) for one in made.settled_log(2)] == [
            ("game.aborted", game_id),
            ("game.started", game_id),
        ]
    own = abort_a_game(stranger)
    assert [one["game_id"] for one in not_told[0].settled_log()] == [own]
    assert not_told[1].log() == []


def test_deleting_one_webhook_leaves_the_other_listening(any_hook_server, hook, abort_a_game):
    ala = any_hook_server.register()
    deleted, kept = hook(ala), hook(ala)
    deleted.delete()
    game_ids = {abort_a_game(ala) for _ in range(8)}
    assert {one.data["game_id"] for one in kept.receiver.wait_for("game.aborted", 8)} == game_ids
    assert deleted.receiver.received == []


def test_announcing_twice_delivers_once(any_hook_server, hook):
    site = any_hook_server.register()
    made, entrant = hook(site, "tournament.cancelled"), site.manage("Kasia")
    backend = Backend(read_config(any_hook_server.settings))
    for _ in range(2):
        notice = Notice(
            "tournament.cancelled", {"name": "Cup"}, 0, f"{entrant.id}:over", [site.id], ["lobby"]
        )
        announce(backend, [notice])
        assert len(made.settled_log()) == 1
    assert [one.data for one in made.receiver.received] == [{"name": "Cup"}]


def test_attempts_are_counted_by_outcome(hook_server, hook):
    hook(hook_server.register()).test()
    line = 'mookao_webhook_attempts_total{outcome="delivered"}'
    eventually(lambda: line in hook_server.anybody.request("GET", "/metrics").text, "the metric")
