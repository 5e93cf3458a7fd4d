"""Webhooks, and the log of their deliveries."""

from flask import Response
from marshmallow import fields, validate

from mookao.api.games import examples
from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import (
    Answer,
    Bounded,
    Choice,
    PageQuery,
    Request,
    Text,
    Whole,
    about,
    one_of_so_far,
    page_of,
    timestamp,
)
from mookao.api.http.responses import created
from mookao.api.notices import notice_data
from mookao.json_values import Json
from mookao.service.notices import EVENTS
from mookao.service.webhooks import subscriptions
from mookao.service.webhooks.addresses import MAX_URL_LENGTH
from mookao.service.webhooks.messages import TEST
from mookao.service.webhooks.retries import DISABLED_REASONS
from mookao.service.webhooks.sending import OUTCOMES

blueprint = Blueprint("webhooks", "Being told when something happens.", "/v1/webhooks")

_MAX_EVENTS = 64


def _url(required: bool) -> Text:
    return Text(
        MAX_URL_LENGTH, required=required, metadata=about("An https:// or http:// URL on a public address.")
    )


def _events(required: bool) -> Bounded:
    events = Bounded(Choice(EVENTS), _MAX_EVENTS, required=required)
    events.validators.append(validate.Length(min=1, error="Must name at least one event."))
    return events


class NewWebhook(Request):
    url = _url(required=True)
    events = _events(required=True)


class WebhookChanges(Request):
    url = _url(required=False)
    events = _events(required=False)


class SecretRotation(Request):
    overlap_seconds = Whole(
        0,
        7 * 86_400,
        load_default=86_400,
        metadata=about("How long the old secret signs too. 0 ends it now."),
    )


class WebhookSchema(Answer):
    id = fields.String()
    url = fields.String()
    events = fields.List(one_of_so_far(EVENTS))
    created_at = timestamp()
    disabled_reason = one_of_so_far(
        DISABLED_REASONS,
        "Null while it works. A test that gets through, or setting `url`, enables it again.",
        allow_none=True,
    )
    old_secret_expires_at = timestamp("Until then, a secret that was rotated out signs too.", allow_none=True)
    pending = fields.Integer(metadata=about("Deliveries that wait."))
    dropped = fields.Integer(metadata=about("Events that found its backlog full."))


class WebhookWithSecretSchema(WebhookSchema):
    secret = fields.String(allow_none=True, metadata=about("Shown once: null in a repeated answer."))


class DeliveryAttemptSchema(Answer):
    at = timestamp()
    duration_ms = fields.Integer()
    outcome = one_of_so_far(OUTCOMES)
    status_code = fields.Integer(allow_none=True, metadata=about("The receiver's, if it answered."))


class DeliverySchema(Answer):
    id = fields.String(metadata=about("Its `webhook-id` header, which is the same in every attempt."))
    type = one_of_so_far([*EVENTS, TEST])
    timestamp = timestamp("When the event happened.")
    game_id = fields.String(allow_none=True)
    status = one_of_so_far(("pending", "delivered", "failed", "cancelled"))
    next_attempt_at = fields.DateTime(allow_none=True, metadata=about("When a retry is due."))
    attempts = fields.List(fields.Nested(DeliveryAttemptSchema))


class WebhookMessageSchema(Answer):
    type = one_of_so_far([*EVENTS, TEST])
    timestamp = timestamp("When the event happened.")
    data = notice_data("type", [*EVENTS, TEST])


_NEW = {"url": "https://bot.example/hooks/mookao", "events": ["turn.started", "game.finished"]}
_AT = examples.GAME["created_at"]
_WEBHOOK = {"id": "w_nbxw623tmfzgkztvnyqq", **_NEW, "created_at": _AT}
_WEBHOOK |= {"disabled_reason": None, "old_secret_expires_at": None, "pending": 0, "dropped": 0}
_TEST = {"id": "msg_orsxg5demvwgs5tfoj4q", "type": TEST, "timestamp": _AT, "game_id": None}
_TEST |= {"status": "pending", "next_attempt_at": None, "attempts": []}
_ATTEMPT = {"at": _AT, "duration_ms": 48, "outcome": "delivered", "status_code": 204}
_CALLBACK = {
    "summary": "A delivery, signed by the Standard Webhooks spec",
    "security": [],
    "parameters": [
        {"name": f"webhook-{name}", "in": "header", "required": True, "schema": {"type": "string"}}
        for name in ("id", "timestamp", "signature")
    ],
    "requestBody": {"content": {"application/json": {"schema": WebhookMessageSchema()}}},
    "responses": {
        "2XX": {"description": "Delivered. Anything else is tried again."},
        "410": {"description": "Disables the webhook."},
    },
}


@blueprint.post("")
@blueprint.access("player", errors=(429,), idempotent=True)
@blueprint.doc(callbacks={"delivery": {"{$request.body#/url}": {"post": _CALLBACK}}})
@blueprint.arguments(NewWebhook(), example=_NEW)
@blueprint.answers(201, WebhookWithSecretSchema(), example=_WEBHOOK | {"secret": f"whsec_{'A' * 43}="})
def create_webhook(new: Json) -> Response:
    """Create a webhook

    It hears of the games, tournaments, ladders and clubs that the caller or its managed players made or are
    in. Keep the secret: it is shown once.

    A delivery succeeds with any 2xx within 15 s; redirects aren't followed. One that fails is retried 11
    times over three days, from 1 s to 36 h apart, and `Retry-After` is heeded for up to an hour. A 410, or
    three days without a success, disables the webhook. Up to 10,000 deliveries can wait, and beyond 5,000 no
    turn, or change of a tournament, ladder or club, is added.

    The `url` must lead to a public address, and the server connects to the very address that it checked.
    """
    made = subscriptions.create(context.backend(), context.player(), context.dedup_id(), **new)
    return created(made, f"/v1/webhooks/{made['id']}")


@blueprint.get("")
@blueprint.access("player")
@blueprint.arguments(PageQuery(), location="query")
@blueprint.answers(200, page_of(WebhookSchema), example={"items": [_WEBHOOK], "next_cursor": None})
def list_webhooks(query: Json) -> Json:
    """List the caller's webhooks"""
    return subscriptions.list_own(context.backend(), context.player(), query.get("cursor"), query["limit"])


@blueprint.get("/<webhook_id>")
@blueprint.access("player")
@blueprint.answers(200, WebhookSchema(), example=_WEBHOOK)
def get_webhook(webhook_id: str) -> Json:
    """Get one of the caller's webhooks"""
    return subscriptions.get(context.backend(), context.player(), webhook_id)


@blueprint.patch("/<webhook_id>")
@blueprint.access("player", errors=(429,))
@blueprint.arguments(WebhookChanges(), example={"events": ["game.finished"]})
@blueprint.answers(200, WebhookSchema())
def update_webhook(changes: Json, webhook_id: str) -> Json:
    """Change a webhook's URL or events

    It keeps its secret and its log. The deliveries that wait go to a new URL at once, and those of events
    that it no longer wants are cancelled. Setting `url`, even to the same one, enables it again.
    """
    return subscriptions.update(context.backend(), context.player(), webhook_id, **changes)


@blueprint.post("/<webhook_id>/secret")
@blueprint.access("player", errors=(409, 429), idempotent=True)
@blueprint.arguments(SecretRotation(), required=False, example={"overlap_seconds": 3600})
@blueprint.answers(200, WebhookWithSecretSchema())
def rotate_webhook_secret(rotation: Json, webhook_id: str) -> Json:
    """Give a webhook a new secret

    During the overlap, `webhook-signature` has a signature for each secret, with spaces between them, so
    the receiver can change over at any moment.

    Up to five old secrets can overlap. After a leak, an `overlap_seconds` of 0 ends them all at once.
    """
    return subscriptions.rotate_secret(context.backend(), context.player(), webhook_id, **rotation)


@blueprint.delete("/<webhook_id>")
@blueprint.access("player")
@blueprint.answers(204)
def delete_webhook(webhook_id: str) -> None:
    """Delete a webhook

    Its log goes with it, and so do the deliveries that wait.
    """
    subscriptions.delete(context.backend(), context.player(), webhook_id)


@blueprint.get("/<webhook_id>/deliveries")
@blueprint.access("player")
@blueprint.arguments(PageQuery(), location="query")
@blueprint.answers(
    200,
    page_of(DeliverySchema),
    example={"items": [_TEST | {"status": "delivered", "attempts": [_ATTEMPT]}], "next_cursor": None},
)
def list_deliveries(query: Json, webhook_id: str) -> Json:
    """List a webhook's deliveries

    Newest first: all that wait, and the last 1,000 that are settled.
    """
    return subscriptions.list_deliveries(
        context.backend(), context.player(), webhook_id, query.get("cursor"), query["limit"]
    )


@blueprint.post("/<webhook_id>/test")
@blueprint.access("player", errors=(429,), idempotent=True)
@blueprint.answers(202, DeliverySchema(), example=_TEST)
def send_test_delivery(webhook_id: str) -> Json:
    """Send a test delivery

    It goes before any backlog, and is tried once. The log of deliveries then says how it went.
    """
    return subscriptions.send_test(context.backend(), context.player(), webhook_id, context.dedup_id())
