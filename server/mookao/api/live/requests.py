"""Reads what a client sends on a live connection, within limits."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import marshmallow as ma

from mookao.api.games.turns import MAX_BATCH, read_usual_move
from mookao.api.http.body import parse_json, problem_from
from mookao.api.live.schemas import REQUESTS, is_request_id
from mookao.api.live.socket import WebSocket
from mookao.json_values import Json, quote
from mookao.pacing import paced
from mookao.service.problems import Problem, invalid

MOST_AT_ONCE = 2000  # of frames that hold no move
PER_SECOND = 100
_FIELDS_OF_MOVES = frozenset(("type", "id", "moves"))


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
    if sent.keys() == _FIELDS_OF_MOVES and sent["type"] == "moves" and (usual := _read_usual_moves(sent)):
        return usual
    concerns = {name: sent[name] for name in ("topic", "id") if is_request_id(sent.get(name))}
    if not isinstance(concerns.get("topic", ""), str):
        del concerns["topic"]
    kind = sent.get("type")
    if not (isinstance(kind, str) and kind in REQUESTS):
        return Received(problem_from({"type": [f"Must be one of: {', '.join(REQUESTS)}."]}), concerns)
    try:
        return Received(REQUESTS[kind].load(sent), concerns)
    except ma.ValidationError as error:
        return Received(problem_from(error.messages), concerns)


def _read_usual_moves(sent: Json) -> Received | None:
    if type(sent["moves"]) is not list or len(sent["moves"]) > MAX_BATCH or not is_request_id(sent["id"]):
        return None
    moves = list(map(read_usual_move, sent["moves"]))
    return None if None in moves else Received(sent | {"moves": moves}, {"id": sent["id"]})
