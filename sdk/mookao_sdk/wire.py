"""One attempt at one request: the only code that speaks HTTP."""

import json
import os
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from mookao_sdk.bridge import raise_if_cancelled
from mookao_sdk.errors import NOT_THE_API, ApiError, MookaoError, Unreachable, error_for, printable
from mookao_sdk.interrupts import interruptibly
from mookao_sdk.version import __version__

_BROKEN = (requests.RequestException, urllib3.exceptions.HTTPError, OSError)
JSON_LINES = "application/x-ndjson"
BYTES = "application/octet-stream"
USER_AGENT = f"mookao-sdk/{__version__}"
_CONNECTIONS_KEPT = 128
_CONNECT_SECONDS = 3.1  # just over the time after which TCP sends a lost first packet again


class Wire:
    """A server's address, a token and a pool of connections. Threads may share it.

    It uses an adapter and no Session: so .netrc can't replace the token, a redirect can't turn a POST into
    a GET, and the environment is read only once.
    """

    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = _checked_url(url), token.strip()
        if not (self.token.isascii() and self.token.isprintable()):
            raise ValueError("That is not a token: it has characters that no token has. Copy it again.")
        self.has_answered = self.is_replacing_token = False
        self._proxies = requests.utils.get_environ_proxies(self.url)
        self._verify = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True
        self._open()

    def _open(self) -> None:
        self._pid, self._adapter = os.getpid(), HTTPAdapter(pool_maxsize=_CONNECTIONS_KEPT)

    def close(self) -> None:
        self._adapter.close()

    def proxy(self) -> str | None:
        """The proxy that requests go through, for the live connection to take too."""
        proxy = requests.utils.select_proxy(self.url, self._proxies)
        return requests.utils.prepend_scheme_if_needed(proxy, "http") if proxy else None

    def tls_context(self) -> ssl.SSLContext:
        """It trusts the certificates that requests trust."""
        trusted = self._verify if isinstance(self._verify, str) else requests.utils.DEFAULT_CA_BUNDLE_PATH
        if os.path.isdir(trusted):
            return ssl.create_default_context(capath=trusted)
        return ssl.create_default_context(cafile=trusted)

    def no_answer(self, why: object, may_have_arrived: bool = True, reason: str = "no_answer") -> Unreachable:
        unreachable = Unreachable(printable(f"No answer from {self.url}: {why}"), may_have_arrived, reason)
        unreachable.url = self.url
        return unreachable

    def send(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        body: bytes | None,
        timeout: float,
        stream: bool,
    ) -> Any:
        """Returns the answer's JSON, text or bytes, or None for 204. With `stream`, it returns its chunks."""
        raise_if_cancelled()
        if self._pid != os.getpid():
            self._open()  # after a fork, the parent's connections are not ours to use
        headers = {"User-Agent": USER_AGENT, **headers}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        request = requests.PreparedRequest()
        request.method, request.url = method, self.url + path
        request.prepare_headers(headers)
        request.prepare_body(body, None)
        timeouts = (min(timeout, _CONNECT_SECONDS), timeout)

        def exchange() -> Any:
            response = self._adapter.send(request, True, timeouts, self._verify, None, self._proxies)
            return self._read(response, headers.get("Accept", "application/json"), stream)

        try:
            answer = interruptibly(exchange)
        except _BROKEN as error:
            raise self._unreachable(error) from None
        except MookaoError as error:
            error.url, error.had_token = self.url, bool(self.token)
            raise
        self.has_answered = True
        raise_if_cancelled()
        return answer

    def _read(self, response: requests.Response, wanted: str, stream: bool) -> Any:
        status, media_type = response.status_code, response.headers.get("Content-Type", "").partition(";")[0]
        if status == 200 and media_type == wanted and stream:
            return _one_by_one(self._chunks(response))
        content = response.content
        if status == 204:
            return None
        if status == 200 and media_type == wanted == BYTES:
            return content
        with suppress(ValueError):
            if status < 300 and media_type == wanted:
                return json.loads(content) if wanted == "application/json" else content.decode()
            if media_type == "application/problem+json":
                match json.loads(content):
                    case {"code": str(), "detail": str()} as problem:
                        self.has_answered = True
                        raise error_for(problem | {"status": status}, _retry_after(response))
        raise self._not_the_api(response)

    def _chunks(self, response: requests.Response) -> Iterator[bytes]:
        with response:
            try:
                # iter_content waits for the end of a stream that a proxy sends without chunks.
                if read := getattr(response.raw, "read1", None):
                    chunks = iter(lambda: read(1 << 16, decode_content=True), b"")
                else:
                    chunks = response.iter_content(None)
                for chunk in chunks:
                    raise_if_cancelled()
                    yield chunk
            except _BROKEN as error:
                raise self._unreachable(error, "broke_off") from None

    def _not_the_api(self, response: requests.Response) -> ApiError:
        moved = response.headers.get("Location") if response.is_redirect else None
        what = f"redirects to {moved}: use that address" if moved else "didn't answer as a MooKao server does"
        detail = f"{self.url} {what} (HTTP {response.status_code})."
        problem = {"status": response.status_code, "code": NOT_THE_API, "detail": detail}
        return error_for(problem, _retry_after(response))

    def _unreachable(self, error: BaseException, reason: str = "no_answer") -> Unreachable:
        causes = [error]
        while cause := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(cause)
            if isinstance(cause, OSError) and not isinstance(cause, requests.RequestException):
                break  # anything earlier is the caller's own business
        # urllib3 counts a refused connection and an unknown name among its connect time-outs.
        never_left = any(isinstance(cause, urllib3.exceptions.ConnectTimeoutError) for cause in causes)
        why = getattr(causes[-1], "strerror", None) or str(causes[-1])
        reason = "insecure" if isinstance(error, requests.exceptions.SSLError) else reason
        return self.no_answer(why, not never_left, reason)


def _one_by_one(chunks: Iterator[bytes]) -> Iterator[bytes]:
    while (chunk := interruptibly(lambda: next(chunks, None))) is not None:
        yield chunk


def _checked_url(url: str) -> str:
    url = url.strip().rstrip("/")
    with suppress(ValueError):
        parts = urlsplit(url)
        has_extras = parts.query or parts.fragment or "@" in parts.netloc
        if parts.scheme in ("http", "https") and not has_extras:
            return str(requests.Request("GET", url).prepare().url).rstrip("/")
    # Not quoted: it may be the token, given in the wrong place.
    raise ValueError(
        "That is not a server's URL, which must look like http://127.0.0.1:8000, with no password or query."
    )


def _retry_after(response: requests.Response) -> float | None:
    text = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        seconds = float(text) if text.isdecimal() else parsedate_to_datetime(text).timestamp() - time.time()
        return max(0.0, seconds)
    return None
