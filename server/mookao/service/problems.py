"""A Problem says why a request is refused. `api/spec.py` lists the codes, which never change."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from mookao.json_values import Json, quote
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.store.errors import (
    Damaged,
    HistoryUnavailable,
    NewerFormat,
    StoreContended,
    StoreError,
    StoreFaulty,
    StoreFull,
)


class Problem(Exception):
    def __init__(
        self, status: int, code: str, detail: str, *, retry_after: float | None = None, **more: Any
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.retry_after = None if retry_after is None else max(1, math.ceil(retry_after))
        self.more = more

    def as_json(self) -> Json:
        return {"status": self.status, "code": self.code, "detail": self.detail, **self.more}


def unauthorized(detail: str) -> Problem:
    return Problem(401, "unauthorized", detail)


def no_token() -> Problem:
    return unauthorized(
        "Send a player's token: Authorization: Bearer <token>, or in a live connection's hello."
    )


def forbidden(detail: str) -> Problem:
    return Problem(403, "forbidden", detail)


def not_found(what: str, name: object) -> Problem:
    return Problem(404, "not_found", f"There is no {what} {quote(name)}.")


def invalid(detail: str) -> Problem:
    return Problem(422, "invalid_request", detail)


@contextmanager
def refusing_invalid_input() -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise invalid(str(error)) from None


def refuse_several(given: Sequence[str]) -> None:
    """Refuses a request that gives more than one of some fields that exclude each other."""
    if len(given) > 1:
        raise invalid(f"Give {given[0]} or {given[1]}, not both.")


def illegal(refusal: IllegalMove) -> Problem:
    return Problem(422, "illegal_move", refusal.detail, reason=refusal.reason)


def damaged(game_id: str) -> Problem:
    detail = f"What is stored of the game {game_id} is damaged. Its players or the operator can abort it."
    return Problem(409, "game_damaged", detail)


def storage_problem(error: StoreError) -> Problem:
    """Returns the answer to a store's failure, without its cause, which may name keys and hosts."""
    if isinstance(error, Damaged):
        detail = "Something that this request needs is damaged in storage. The server's log names it."
        return Problem(409, "damaged", detail)
    if isinstance(error, StoreFull):
        return Problem(503, "storage_full", "The server's storage is full. Nothing changed.", retry_after=30)
    if isinstance(error, StoreContended):
        detail = "Too many requests are changing the same thing. Nothing changed, so try again."
        return Problem(503, "contended", detail, retry_after=1)
    if isinstance(error, HistoryUnavailable):
        detail = "The server can't reach its database of ended games. Live games go on. Try again soon."
        return Problem(503, "unavailable", detail, retry_after=2)
    if isinstance(error, NewerFormat):
        return Problem(503, "unavailable", str(error), retry_after=60)
    if isinstance(error, StoreFaulty):
        detail = "The server's storage refused a command. The server's log tells its operator why."
        return Problem(503, "storage_fault", detail, retry_after=10)
    return Problem(503, "unavailable", "The server can't reach its storage. Try again soon.", retry_after=1)
