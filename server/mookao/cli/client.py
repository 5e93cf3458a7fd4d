"""The SDK's client as the commands use it, and its errors in the commands' words."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click
import requests

from mookao.cli.terminal import printable
from mookao.json_values import Json, quote
from mookao_sdk.client import Client
from mookao_sdk.errors import NOT_THE_API, ApiError, MookaoError, Unreachable
from mookao_sdk.routes.base import DEFAULT_URL

Command = Callable[..., Any]

_TIMEOUTS = (5, 120)
_TIMEOUT_SECONDS = 120
_UNREACHABLE = {
    "no_answer": "Can't reach {}. Is `mookao serve` running there?",
    "insecure": "Can't make a secure connection to {}.",
    "broke_off": "{} broke off before the end. Try again.",
}

url_option = click.option(
    "--url", envvar="MOOKAO_URL", show_envvar=True, help=f"The server.  [default: {DEFAULT_URL}]"
)


def token_option(whose: str, about: str | None = None) -> Callable[[Command], Command]:
    """Makes `--token`. `whose`, such as "the organiser's", is for the message when a token is missing."""

    def remember(ctx: click.Context, param: click.Parameter, token: str | None) -> str | None:
        ctx.meta["whose_token"] = whose
        return token

    about = about or f"Give {whose} token, if `create` didn't keep one."
    return click.option("--token", envvar="MOOKAO_TOKEN", show_envvar=True, callback=remember, help=about)


def connect(url: str | None, token: str | None) -> Client:
    """Makes a client that tries each request once, since a person is waiting for the command."""
    url = url or DEFAULT_URL
    try:
        url = url if "://" in url else f"http://{url}"
        return Client(url, token or "", timeout=_TIMEOUT_SECONDS, retry_seconds=0)
    except ValueError as error:
        raise click.ClickException(str(error)) from None


def register(url: str | None, name: str) -> Client:
    """Makes a new player, and returns its client."""
    return connect(url, connect(url, None).create_player(name)["token"])


def explain(error: MookaoError) -> str:
    """Says in one line what went wrong. `mookao` does this for any SDK error that a command lets through."""
    if not isinstance(error, ApiError):
        text = _UNREACHABLE[error.reason].format(error.url) if isinstance(error, Unreachable) else str(error)
    elif error.status > 501:
        why = "" if error.code == NOT_THE_API else f" {error.detail}"
        text = f"{error.url} can't serve just now ({error.status}).{why}"
    elif error.status == 401 and not error.had_token:
        whose = click.get_current_context().meta.get("whose_token", "a")
        text = f"This needs {whose} token: give --token, or set MOOKAO_TOKEN."
    elif error.code == NOT_THE_API and not 300 <= error.status < 400:  # a redirect's detail says where to
        text = f"What answers at {error.url} is not a MooKao server."
    else:
        text = error.detail
    return printable(text)


class ServerUnavailable(click.ClickException):
    """The server can't be reached, or can't serve just now."""


class ServerBusy(ServerUnavailable):
    """It answered, and asks to be tried again."""


class Refused(click.ClickException):
    def __init__(self, detail: str, status: int, code: str) -> None:
        super().__init__(detail)
        self.status, self.code = status, code


class NotFound(Refused):
    """The server has no such thing."""


class ServerClient:
    """One caller of one server."""

    whose_token = "a player's or the operator's"

    def __init__(self, url: str, token: str | None = None) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self.token = token.strip() if token else None
        self._warned: set[str] = set()
        self._session = requests.Session()
        self._session.auth = self._authorise  # a header alone would give way to .netrc
        if self.token and not (self.token.isascii() and self.token.isprintable()):
            raise click.ClickException("That is not a token: it has characters that no token has.")

    @property
    def token_owner(self) -> str:
        """The id of the player or club that its token names."""
        return (self.token or "").partition(".")[0]

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        headers = {"Idempotency-Key": secrets.token_hex(16)} if method == "POST" else {}
        with self.network_errors():
            answer = self._session.request(
                method, self.url + path, headers=headers, timeout=_TIMEOUTS, **options
            )
        if answer.status_code >= 400:
            raise self._refusal(answer)
        return answer

    def ask(self, method: str, path: str, **options: Any) -> Json:
        return self.read(self.send(method, path, **options))

    def read(self, response: requests.Response) -> Json:
        """Prints the warnings that a change is answered with, each of them once."""
        answer = None
        with suppress(ValueError):
            answer = response.json()
        if not isinstance(answer, dict):
            raise self.not_our_server()
        for warning in answer.get("warnings", ()) if response.request.method != "GET" else ():
            if warning["code"] not in self._warned:
                self._warned.add(warning["code"])
                click.echo(f"Warning: {printable(warning['detail'])}", err=True)
        return answer

    def items(self, path: str, **query: object) -> Iterator[Json]:
        while True:
            page = self.ask("GET", path, params=query)
            yield from page["items"]
            if page["next_cursor"] is None:
                return
            query["cursor"] = page["next_cursor"]

    def register(self, name: str) -> None:
        self.token = self.ask("POST", "/v1/players", json={"name": name})["token"]

    @contextmanager
    def network_errors(self) -> Iterator[None]:
        try:
            yield
        except ValueError:
            raise click.ClickException(f"{quote(self.url)} is not a server's URL.") from None
        except requests.exceptions.SSLError:
            raise click.ClickException(f"Can't make a secure connection to {printable(self.url)}.") from None
        except requests.exceptions.ChunkedEncodingError:
            raise ServerUnavailable(f"{printable(self.url)} broke off before the end. Try again.") from None
        except requests.RequestException:
            raise ServerUnavailable(
                f"Can't reach {printable(self.url)}. Is `mookao serve` running there?"
            ) from None

    def not_our_server(self) -> click.ClickException:
        return click.ClickException(f"What answers at {printable(self.url)} is not a MooKao server.")

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.token:
            request.headers["Authorization"] = f"Bearer {self.token}"
        return request

    def _refusal(self, answer: requests.Response) -> click.ClickException:
        detail, code = None, ""
        with suppress(ValueError, LookupError, TypeError):
            detail = printable(answer.json()["detail"])
            code = answer.json()["code"]
        if answer.status_code > 501:
            why = f" {detail}" if detail else ""
            return ServerBusy(f"{printable(self.url)} can't serve just now ({answer.status_code}).{why}")
        if answer.status_code == 401 and not self.token:
            return click.ClickException(
                f"This needs {self.whose_token} token: give --token, or set MOOKAO_TOKEN."
            )
        refusal = NotFound if answer.status_code == 404 else Refused
        return refusal(detail, answer.status_code, code) if detail else self.not_our_server()
