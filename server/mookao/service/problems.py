"""Why a request is refused. docs/api.md lists the codes: programs rely on them, so they never change."""

import math
from typing import Any

from mookao.rules.errors import IllegalMove, Json, quote
from mookao.store.errors import NewerFormat, StoreAway, StoreFull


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


def forbidden(detail: str) -> Problem:
    return Problem(403, "forbidden", detail)


def not_found(what: str, name: object) -> Problem:
    return Problem(404, "not_found", f"There is no {what} {quote(name)}.")


def invalid(detail: str) -> Problem:
    return Problem(422, "invalid_request", detail)


def illegal(refusal: IllegalMove) -> Problem:
    return Problem(422, "illegal_move", refusal.detail, reason=refusal.reason)


def unavailable(error: StoreAway) -> Problem:
    if isinstance(error, StoreFull):
        return Problem(503, "storage_full", "The server's storage is full. Nothing changed.", retry_after=30)
    if isinstance(error, NewerFormat):
        return Problem(503, "unavailable", str(error), retry_after=60)
    return Problem(503, "unavailable", "The server can't reach its storage. Try again soon.", retry_after=1)
