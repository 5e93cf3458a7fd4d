"""Editing a webhook, and rotating its secret."""

import threading
from contextlib import suppress

from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.processes import TIMEOUT, eventually
from tests.support.receiver import status


def secrets_that_verify(made, secrets):
    """Of a new test delivery, by the spec's own library."""
    sent = made.test()["id"]
    [one] = eventually(lambda: [one for one in made.receiver.received if one.id == sent], "the delivery")
    good = []
    for secret in secrets:
        with suppress(WebhookVerificationError):
            Webhook(secret).verify(one.body, one.headers)
            good.append(secret)
    assert len(one.headers["webhook-signature"].split(" ")) == len(good)
    return good


def rotate(made, expect=200, **rotation):
    return made.owner.post(f"{made.path}/secret", rotation, expect)


def test_old_secrets_sign_too_until_their_overlap_ends(any_hook_server, hook):
    made = hook(any_hook_server.register())
    secrets = [made.made["secret"], rotate(made)["secret"], rotate(made)["secret"]]
    assert len(set(secrets)) == 3
    assert made.get()["old_secret_expires_at"] > made.made["created_at"]
    assert secrets_that_verify(made, secrets) == secrets
    secrets.append(rotate(made, overlap_seconds=1)["secret"])
    eventually(lambda: made.get()["old_secret_expires_at"] is None, "the overlap's end")
    assert secrets_that_verify(made, secrets) == secrets[3:]


def test_a_leaked_secret_can_be_ended_at_once_even_at_the_limit(hook_server, hook):
    made = hook(hook_server.register())
    once = {"expect": 200, "headers": {"Idempotency-Key": "k"}}
    first, again = (made.owner.post(f"{made.path}/secret", **once) for _ in range(2))
    assert again == first | {"secret": None}
    secrets = [made.made["secret"], first["secret"], *(rotate(made)["secret"] for _ in range(4))]
    assert rotate(made, 409)["code"] == "too_many_secrets"
    secrets.append(rotate(made, overlap_seconds=0)["secret"])
    assert secrets_that_verify(made, secrets) == secrets[-1:]


def test_what_waits_goes_to_a_new_url_at_once_unless_it_is_no_longer_wanted(
    any_hook_server, hook, receiver, abort_a_game
):
    ala = any_hook_server.register()
    made = hook(ala, "game.aborted", "game.started", answers=[status(503, Retry_After=3600)])
    game_id = abort_a_game(ala)
    ala.create()
    eventually(lambda: len(log := made.log()) == 2 and log[1]["attempts"], "a failure")
    changed = ala.patch(made.path, {"url": receiver.url, "events": ["game.aborted"]})
    assert (changed["url"], changed["events"]) == (receiver.url, ["game.aborted"])
    outcomes = {one["type"]: one["status"] for one in made.settled_log(2)}
    assert outcomes == {"game.aborted": "delivered", "game.started": "cancelled"}
    [one] = receiver.received
    assert Webhook(made.made["secret"]).verify(one.body, one.headers)["data"]["game_id"] == game_id


def test_setting_the_url_enables_it_and_a_refusal_changes_nothing(hook_server, hook):
    made = hook(hook_server.register(), answers=[status(410)])
    made.test()
    before = eventually(lambda: (shown := made.get())["disabled_reason"] and not shown["pending"] and shown)
    for wrong in (
        {"url": "ftp://x", "events": ["game.started"]},
        {"events": []},
        {"url": " "},
        {"secret": "x"},
    ):
        made.owner.patch(made.path, wrong, 422)
    assert made.owner.patch(made.path, {}) == before
    assert made.owner.patch(made.path, {"url": before["url"]}) == before | {"disabled_reason": None}


def test_a_delivery_under_way_undoes_no_change(hook_server, hook):
    may_answer = threading.Event()

    def gone_in_the_end(receiver, output):
        may_answer.wait(TIMEOUT)
        status(410)(receiver, output)

    made = hook(hook_server.register(), answers=[gone_in_the_end, status(204)])
    made.test()
    made.receiver.wait_for("webhook.test")
    made.owner.patch(made.path, {"events": ["game.finished"]})
    secret = rotate(made, overlap_seconds=0)["secret"]
    may_answer.set()
    eventually(lambda: made.get()["disabled_reason"] == "gone")
    assert made.get()["events"] == ["game.finished"]
    assert secrets_that_verify(made, [made.made["secret"], secret]) == [secret]
