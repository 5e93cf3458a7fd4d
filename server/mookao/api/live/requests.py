"""Reads what a client sends on a live connection, within limits."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import marshmallow as ma

from mookao.api.http.body import parse_json, problem_from
from mookao.api.live.schemas import MAX_TOPIC_LENGTH, REQUESTS, is_request_id
from mookao.api.live.socket import WebSocket
from mookao.json_values import Json, quote
from mookao.pacing import paced
from mookao.service.problems import Problem, invalid

MOST_AT_ONCE = 2000  # of frames that hold no move
PER_SECOND = 100


class Received(NamedTuple):
    asked: Json | Problem
    concerns: Json  # its `topic` or `id`, for a refusal to name


class RequestReader:
    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._allowance, self._counted_at = float(MOST_AT_ONCE), time.monotonic()

    def read(self) -> Iterator[Received]:
        """Yields the requests that have arrived."""
        for text in paced(self._socket.receive()):
            received = None if text is None else _parse(text)
            is_move = received and isinstance(received.asked, dict) and received.asked.get("moves")
            if not (is_move or self._is_allowed()):
                time.sleep(1 / PER_SECOND / 2)  # so that a flood is held back, and costs little
                detail = f"The limit is {PER_SECOND} messages a second, apart from moves."
                received = received and received._replace(
                    asked=Problem(429, "rate_limited", detail, retry_after=1)
                )
            if received:
                yield received

    def _is_allowed(self) -> bool:
        now = time.monotonic()
        allowance = min(MOST_AT_ONCE, self._allowance + (now - self._counted_at) * PER_SECOND)
        self._allowance, self._counted_at = allowance - (allowance >= 1), now
        return allowance >= 1


def _parse(text: bytes) -> Received:
    try:
        sent = parse_json(text)
    except Problem as problem:
        return Received(problem, {})
    if not isinstance(sent, dict):
        return Received(invalid(f"A message must be a JSON object, not {quote(sent)}."), {})
    concerns: Json = {"topic": sent["topic"][:MAX_TOPIC_LENGTH]} if isinstance(sent.get("topic"), str) else {}
    if is_request_id(sent.get("id")):
        concerns["id"] = sent["id"]
    kind = sent.get("type")
    if not (isinstance(kind, str) and kind in REQUESTS):
        return Received(problem_from({"type": [f"Must be one of: {', '.join(REQUESTS)}."]}), concerns)
    try:
        return Received(REQUESTS[kind].load(sent), concerns)
    except ma.ValidationError as error:
        return Received(problem_from(error.messages), concerns)
