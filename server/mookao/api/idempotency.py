"""Idempotency-Key: a repeated request makes nothing new, and gets the first answer.

The key reserves a ticket, from which the new thing's id is made. So a request that died half-way, or is
still running, and its repeat both make the same thing.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from flask import Response, request

from mookao.api import context
from mookao.api.body import parse_json, read_body
from mookao.service.backend import now_ms
from mookao.service.problems import Problem, invalid
from mookao.store import receipts
from mookao.store.errors import StoreAway
from mookao.store.ids import new_ticket
from mookao.store.receipts import Receipt

MAX_KEY_LENGTH = 255
_SHOWN_ONCE = frozenset({"token", "secret", "join_link"})


def answer_once(key: str, caller_id: str, body_limit: int, view: Callable[[], Response]) -> Response:
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        raise invalid(f"Idempotency-Key must have 1 to {MAX_KEY_LENGTH} characters.")
    db = context.backend().db
    slot = receipts.receipt_key(db, caller_id, request.path, key)
    fresh = Receipt(_fingerprint(body_limit), new_ticket(), now_ms() + receipts.KEPT_FOR_MS)
    stored = None
    while stored is None:
        stored = receipts.save(db, slot, fresh) or receipts.load(db, slot)
    receipt, trail = stored
    if receipt.fingerprint != fresh.fingerprint:
        raise Problem(422, "idempotency_key_reused", "This Idempotency-Key was used for a different request.")
    if receipt.status is not None:
        headers = {"Idempotent-Replayed": "true"} | (
            {"Location": receipt.location} if receipt.location else {}
        )
        return Response(receipt.body, receipt.status, headers, content_type="application/json")
    request.environ[context.TICKET] = receipt.ticket
    try:
        response = view()
    except Problem as problem:
        if receipt is fresh and problem.status < 500:
            receipts.discard(db, slot, trail)  # nothing was made, so the key is free for a corrected request
        raise
    if response.mimetype == "application/json":
        receipt.status, receipt.location = response.status_code, response.location
        receipt.body = _without_secrets(response.get_data())
        with suppress(StoreAway):  # the ticket is enough for a repeat
            receipts.save(db, slot, receipt, trail)
    return response


def _fingerprint(body_limit: int) -> bytes:
    body = read_body(request, body_limit)
    if request.is_json:
        with suppress(Problem, RecursionError):
            body = msgspec.json.encode(parse_json(body), order="sorted")
    return hashlib.sha256(request.query_string + b" " + body).digest()[:16]


def _without_secrets(body: bytes) -> bytes:
    def blank(value: Any) -> Any:
        if isinstance(value, list):
            return [blank(item) for item in value]
        if isinstance(value, dict):
            kept = {name: item if name == "metadata" else blank(item) for name, item in value.items()}
            return kept | dict.fromkeys(_SHOWN_ONCE & value.keys())
        return value

    has_secrets = any(f'"{name}":'.encode() in body for name in _SHOWN_ONCE)
    return context.encode_json(blank(msgspec.json.decode(body))) if has_secrets else body
