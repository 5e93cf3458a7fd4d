"""The SDK's client as the commands use it, and its errors in the commands' words."""

from collections.abc import Callable
from typing import Any

import click

from mookao.cli.terminal import printable
from mookao_sdk.client import Client
from mookao_sdk.errors import NOT_THE_API, ApiError, MookaoError, Unreachable
from mookao_sdk.routes.base import DEFAULT_URL

Command = Callable[..., Any]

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
