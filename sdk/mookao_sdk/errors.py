"""What can go wrong, as classes to catch."""

from collections.abc import Mapping
from typing import Any

from mookao_sdk.types import Hand

# The code of an answer that didn't come from a MooKao server: a proxy's error page, say.
NOT_THE_API = "not_the_api"
# The code of an answer that refuses to open a WebSocket.
NO_WEBSOCKETS = "no_websockets"


class MookaoError(Exception):
    """The base of all the SDK's errors."""

    url = ""  # of the server that was asked
    had_token = True  # whether the request had one


class Unreachable(MookaoError):
    """No answer came in time. Unless `may_have_arrived`, the request certainly changed nothing.

    `reason` is "no_answer", "insecure" if TLS failed, or "broke_off" if only a part of the answer came.
    """

    def __init__(self, message: str, may_have_arrived: bool = True, reason: str = "no_answer") -> None:
        super().__init__(message)
        self.may_have_arrived, self.reason = may_have_arrived, reason


class ApiError(MookaoError):
    """A refusal. `code` is stable, `detail` is for people, and `problem` is the whole document."""

    def __init__(self, problem: Mapping[str, Any], retry_after: float | None = None) -> None:
        super().__init__(problem, retry_after)
        self.problem = dict(problem)
        self.status: int = problem["status"]
        self.code: str = problem["code"]
        self.detail: str = problem["detail"]
        self.reason: str | None = problem.get("reason")
        self.retry_after = retry_after

    def __str__(self) -> str:
        return printable(f"{self.detail} ({self.reason or self.code})")


class InvalidRequest(ApiError):
    """Malformed: a wrong type, an unknown field, a value out of range."""


class IllegalMove(ApiError):
    """Well formed, but against the rules, as `reason` says. The turn token is still good."""


class Unauthorized(ApiError):
    """The token is missing, or belongs to no player."""


class Forbidden(ApiError):
    """The seat, game, player or tournament is not the caller's."""


class NotFound(ApiError):
    """There is no such thing, or it has expired."""


class Conflict(ApiError):
    """The request is not possible now, as with a move in a game that is over."""


class StaleTurn(Conflict):
    """The turn token was used for another move, or has timed out."""

    @property
    def hand(self) -> Hand:
        """The seat's Hand as it is now."""
        hand: Hand = self.problem["hand"]
        return hand


class RateLimited(ApiError):
    """A limit or quota. `retry_after` is in seconds."""


class ServerError(ApiError):
    """The server, or a proxy in front of it, can't answer now."""


_BY_CODE = {"illegal_move": IllegalMove, "stale_turn_token": StaleTurn}
_BY_STATUS = {
    **dict.fromkeys((400, 413, 415, 422), InvalidRequest),
    401: Unauthorized,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    429: RateLimited,
}


def error_for(problem: Mapping[str, Any], retry_after: float | None = None) -> ApiError:
    status = problem["status"]
    kind = _BY_CODE.get(problem["code"]) or _BY_STATUS.get(status, ServerError if status >= 500 else ApiError)
    return kind(problem, retry_after)


def printable(text: object) -> str:
    """Spells out control characters, so that other people's text can't steer a terminal or forge a log."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(text))
