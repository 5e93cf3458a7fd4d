"""Idempotency-Key: a repeated request makes nothing new, and gets the first answer.

The key reserves a deduplication id, from which the new thing's id is derived. So a request that died
half-way, or is still running, and its repeat both make the same thing.
"""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from flask import Response, request

from mookao.api.http import context
from mookao.api.http.body import parse_json, read_body
from mookao.clock import now_ms
from mookao.json_values import encode_json
from mookao.pacing import paced
from mookao.service.problems import Problem, invalid
from mookao.store import idempotency
from mookao.store.errors import StoreError
from mookao.store.idempotency import IdempotentRequest
from mookao.store.ids import new_dedup_id

MAX_KEY_LENGTH = 255
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])*)"')
_SHOWN_ONCE = frozenset({"token", "secret", "join_link"})


def answer_once(key: str, caller_id: str, view: Callable[[], Response]) -> Response:
    sent, key = key, _unquoted(key)
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        raise invalid(f"Idempotency-Key must have 1 to {MAX_KEY_LENGTH} characters.")
    db = context.backend().db
    slot = db.keys.idempotent_request(caller_id, request.path, key)
    # Data of an earlier release has a quoted key with its quotes.
    if sent != key and idempotency.load(db, old := db.keys.idempotent_request(caller_id, request.path, sent)):
        slot = old
    fresh = IdempotentRequest(_fingerprint(), new_dedup_id(), now_ms() + idempotency.KEPT_FOR_MS)
    stored = None
    while stored is None:
        stored = idempotency.save(db, slot, fresh) or idempotency.load(db, slot)
    first, revision = stored
    if first.fingerprint != fresh.fingerprint:
        raise Problem(422, "idempotency_key_reused", "This Idempotency-Key was used for a different request.")
    if first.status is not None:
        headers = {"Idempotent-Replayed": "true"} | ({"Location": first.location} if first.location else {})
        return Response(first.body, first.status, headers, content_type="application/json")
    context.state().dedup_id = first.dedup_id
    try:
        response = view()
    except Problem as problem:
        if first is fresh and problem.status < 500:
            # Nothing was made, so the key is free for a corrected request.
            idempotency.discard(db, slot, revision)
        raise
    if response.mimetype == "application/json":
        first.status, first.location = response.status_code, response.location
        first.body = _without_secrets(response.get_data())
        with suppress(StoreError):  # the deduplication id is enough for a repeat
            idempotency.save(db, slot, first, revision)
    return response


def _unquoted(key: str) -> str:
    """Reads a key, which the draft standard puts in quotes (RFC 8941), and most clients send bare."""
    match = _QUOTED.fullmatch(key)
    return re.sub(r"\\(.)", r"\1", match[1]) if match else key


def _fingerprint() -> bytes:
    body = read_body()
    if request.is_json:
        with suppress(Problem, RecursionError):
            body = msgspec.json.encode(parse_json(body), order="sorted")
    return hashlib.sha256(request.query_string + b" " + body).digest()[:16]


def _without_secrets(body: bytes) -> bytes:
    def blank(value: Any) -> Any:
        if isinstance(value, list):
            return [blank(item) for item in paced(value)]
        if isinstance(value, dict):
            kept = {name: item if name == "metadata" else blank(item) for name, item in value.items()}
            return kept | dict.fromkeys(_SHOWN_ONCE & value.keys())
        return value

    has_secrets = any(f'"{name}":'.encode() in body for name in _SHOWN_ONCE)
    return encode_json(blank(msgspec.json.decode(body))) if has_secrets else body
