"""The base of every route's method: one request with its retries, and the pages of a list."""

import copy
import json
import os
import uuid
from collections.abc import Callable, Container, Iterator, Mapping
from functools import partial
from typing import Any, Self
from urllib.parse import quote, urlencode

from mookao_sdk.errors import ApiError, MookaoError, RateLimited, Unreachable
from mookao_sdk.retries import Retries
from mookao_sdk.values import encodable
from mookao_sdk.wire import Wire

DEFAULT_URL = "http://127.0.0.1:8000"
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=encodable).encode


class Routes:
    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        timeout: float = 20,
        retry_seconds: float = 30,
    ) -> None:
        """`url` and `token` default to MOOKAO_URL and MOOKAO_TOKEN; `token=""` is nobody.

        `timeout` is for each attempt, on top of any `wait`. A request that fails in a way that may pass is
        tried again for `retry_seconds`.
        """
        if not (0 < timeout <= 86_400 and retry_seconds >= 0):
            raise ValueError("timeout must be above 0 and at most a day, and retry_seconds 0 or more.")
        self._wire = Wire(
            url or os.environ.get("MOOKAO_URL") or DEFAULT_URL,
            os.environ.get("MOOKAO_TOKEN", "") if token is None else token,
        )
        self.timeout, self.retry_seconds = timeout, retry_seconds
        self._act_as: str | None = None

    @property
    def url(self) -> str:
        return self._wire.url

    @property
    def token(self) -> str:
        return self._wire.token

    def act_as(self, player_id: str) -> Self:
        """Returns a client for one of your managed players. It shares this one's token and connections."""
        acting = copy.copy(self)
        acting._act_as = segment(player_id)
        return acting

    def close(self) -> None:
        self._wire.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.url}{f' as {self._act_as}' if self._act_as else ''}>"

    def _with(self, *, retry_seconds: float, timeout: float | None = None) -> Self:
        other = copy.copy(self)
        other.retry_seconds, other.timeout = retry_seconds, timeout or self.timeout
        return other

    def _request(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | bytes | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        wait: float = 0,
        repeatable: bool = True,
        done_if: Container[int] = (),
        stream: bool = False,
    ) -> Any:
        """Sends a request, without the fields that are None, and tries again while that may help.

        Unless `repeatable`, it is never sent again once it may have arrived. `done_if` are the statuses which
        mean, on a repeat, that an earlier attempt did the job: the answer is then None.
        """
        headers = {**(headers or {}), **({"Act-As": self._act_as} if self._act_as else {})}
        if asked := _given(query or {}):
            words = {name: str(value).lower() for name, value in asked.items() if isinstance(value, bool)}
            path += "?" + urlencode(asked | words)
        if isinstance(body, Mapping):
            body, headers["Content-Type"] = as_json(body), "application/json"
        attempt = partial(self._wire.send, method, path, headers, body, self.timeout + max(0, wait), stream)
        return self._retried(attempt, repeatable, done_if)

    def _retried(
        self, attempt: Callable[[], Any], repeatable: bool = True, done_if: Container[int] = ()
    ) -> Any:
        retries, may_have_arrived = Retries(self.retry_seconds), False
        while True:
            try:
                return attempt()
            except MookaoError as error:
                if may_have_arrived and isinstance(error, ApiError) and error.status in done_if:
                    return None
                may_have_arrived |= _may_have_arrived(error)
                if isinstance(error, Unreachable):
                    error.may_have_arrived = may_have_arrived
                if not self.retry_seconds or (may_have_arrived and not repeatable):
                    raise
                retries.wait_or_raise(error, self._wire.has_answered)

    def _create(self, path: str, body: Mapping[str, Any], key: str | None = None, **options: Any) -> Any:
        return self._request("POST", path, body, headers=once(key), **options)

    def _items(self, path: str, wait: float = 0, **query: Any) -> Iterator[Any]:
        """Yields every item of every page. The first page is fetched now, so that a refusal is raised now."""

        def follow(page: Any) -> Iterator[Any]:
            yield from page["items"]
            while page["next_cursor"]:
                page = self._request("GET", path, query=query | {"cursor": page["next_cursor"]})
                yield from page["items"]

        return follow(self._request("GET", path, query=query | {"wait": wait or None}, wait=wait))


def once(key: str | None) -> dict[str, str]:
    """Returns the header that makes the server do a request once, however often it is sent."""
    # Quoted, since a caller's key may be any text and a header may not.
    return {"Idempotency-Key": uuid.uuid4().hex if key is None else quote(key, safe=":/@")}


def segment(name: str | int) -> str:
    """Quotes an id as one part of a path, so that no id can lead to another route."""
    if not isinstance(name, str | int):
        raise TypeError(f'An id is a string, such as game["id"], not a {type(name).__name__}.')
    if name in ("", ".", ".."):
        raise ValueError(f"{name!r} is not an id.")
    return quote(str(name), safe="", errors="replace")


def as_json(fields: Mapping[str, Any]) -> bytes:
    """Leaves out the fields that are None."""
    return _encode(_given(fields)).encode()


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _may_have_arrived(error: MookaoError) -> bool:
    return error.may_have_arrived if isinstance(error, Unreachable) else not isinstance(error, RateLimited)
