"""How `mookao tournament` talks to a server, and remembers the organiser's token."""

import json
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any

import click
import requests

from mookao.cli.files import new_file
from mookao.cli.terminal import printable
from mookao.competition.names import name_key
from mookao.json_values import Json, quote

Command = Callable[..., Any]

DEFAULT_URL = "http://127.0.0.1:8000"
_TIMEOUTS = (5, 120)  # to connect, and for the next bytes of an answer
_ID = re.compile(r"(?:.*[?&]tournament=)?(t[0-9]{1,3}_[a-z2-7]{20})(?:[&#].*)?")
_MOST_TRIES = 60


class ServerUnavailable(click.ClickException):
    """The server can't be reached, or can't serve just now."""


class TournamentClient:
    """One caller of one server, and the tournament that it is working on."""

    def __init__(self, url: str, token: str | None = None, tournament_id: str = "") -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self.token = token.strip() if token else None
        self.id = tournament_id
        self._session = requests.Session()
        self._session.auth = self._authorise  # a header alone would give way to .netrc
        if self.token and not (self.token.isascii() and self.token.isprintable()):
            raise click.ClickException("That is not a token: it has characters that no token has.")

    @property
    def page(self) -> str:
        return f"{self.url}/?tournament={self.id}"

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        """A `path` that doesn't start with /v1 is within the tournament."""
        url = self.url + (path if path.startswith("/v1") else f"/v1/tournaments/{self.id}{path}")
        headers = {"Idempotency-Key": secrets.token_hex(16)} if method == "POST" else {}
        for _ in range(_MOST_TRIES):
            with self.network_errors():
                answer = self._session.request(method, url, headers=headers, timeout=_TIMEOUTS, **options)
            if answer.status_code != 503 or not path.endswith("/archive"):
                break
            time.sleep(2)  # it is being sealed
        if answer.status_code >= 400:
            raise self._refusal(answer)
        return answer

    def ask(self, method: str, path: str, **options: Any) -> Json:
        with suppress(ValueError):
            if isinstance(answer := self.send(method, path, **options).json(), dict):
                return answer
        raise self._not_our_server()

    def items(self, path: str, **query: object) -> Iterator[Json]:
        while True:
            page = self.ask("GET", path, params=query)
            yield from page["items"]
            if page["next_cursor"] is None:
                return
            query["cursor"] = page["next_cursor"]

    def entrant(self, wanted: str) -> Json:
        """By its id, or its name in any letter case."""
        found = [
            e
            for e in self.items("/entrants")
            if wanted == e["id"] or name_key(wanted) == name_key(e["name"] or "")
        ]
        found = [entrant for entrant in found if entrant["status"] != "withdrawn"] or found
        if not found:
            raise click.ClickException(f"There is no entrant {quote(wanted)}.")
        if len(found) > 1:
            ids = printable(", ".join(entrant["id"] for entrant in found))
            raise click.ClickException(f"Several entrants are called {quote(wanted)}. Give one's id: {ids}")
        return found[0]

    def register(self, name: str) -> None:
        self.token = self.ask("POST", "/v1/players", json={"name": name})["token"]

    def open_tournament(self, settings: Json) -> None:
        self.id = read_id(self.ask("POST", "/v1/tournaments", json=settings)["id"])

    def save_token(self) -> Path:
        path = saved_tokens_folder() / f"{self.id}.json"
        with new_file(path, secret=True) as file:
            kept = {"url": self.url, "token": self.token, "join_link": f"{self.page}#token={self.token}"}
            file.write(json.dumps(kept, indent=2).encode() + b"\n")
        return path

    @contextmanager
    def network_errors(self) -> Iterator[None]:
        try:
            yield
        except ValueError:
            raise click.ClickException(f"{quote(self.url)} is not a server's URL.") from None
        except requests.exceptions.SSLError:
            raise click.ClickException(f"Can't make a secure connection to {printable(self.url)}.") from None
        except requests.RequestException:
            raise ServerUnavailable(
                f"Can't reach {printable(self.url)}. Is `mookao serve` running there?"
            ) from None

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.token:
            request.headers["Authorization"] = f"Bearer {self.token}"
        return request

    def _refusal(self, answer: requests.Response) -> click.ClickException:
        if answer.status_code > 500:
            return ServerUnavailable(f"{printable(self.url)} can't serve just now ({answer.status_code}).")
        if answer.status_code == 401 and not self.token:
            return click.ClickException(
                "This needs the organiser's token: give --token, or set MOOKAO_TOKEN."
            )
        try:
            return click.ClickException(printable(answer.json()["detail"]))
        except (ValueError, LookupError, TypeError):
            return self._not_our_server()

    def _not_our_server(self) -> click.ClickException:
        return click.ClickException(f"What answers at {printable(self.url)} is not a MooKao server.")


url_option = click.option(
    "--url", envvar="MOOKAO_URL", show_envvar=True, help=f"The server.  [default: {DEFAULT_URL}]"
)
token_option = click.option(
    "--token",
    envvar="MOOKAO_TOKEN",
    show_envvar=True,
    help="The organiser's token, if `create` didn't keep one.",
)


def with_client(command: Command) -> Command:
    """Gives a command its client, from the tournament's id, the options, and what `create` saved."""

    @click.argument("tournament_id", metavar="ID")
    @url_option
    @token_option
    @wraps(command)
    def run_with_client(tournament_id: str, url: str | None, token: str | None, **more: Any) -> None:
        kept = load_saved(read_id(tournament_id))
        client = TournamentClient(url or (kept.url if kept else DEFAULT_URL), token, read_id(tournament_id))
        if (
            kept and not client.token and kept.url == client.url
        ):  # a token goes only to the server that gave it
            client.token = kept.token
        command(client, **more)

    return run_with_client


def read_id(text: str) -> str:
    """From the id itself, or a link to the tournament."""
    if not (match := _ID.fullmatch(text.strip())):
        raise click.ClickException(f"{quote(text.partition('#')[0])} is not a tournament's id.")
    return match[1]


def saved_tokens_folder() -> Path:
    return Path(click.get_app_dir("mookao")) / "tournaments"


def load_saved(tournament_id: str) -> TournamentClient | None:
    try:
        kept = json.loads((saved_tokens_folder() / f"{tournament_id}.json").read_bytes())
        return TournamentClient(str(kept["url"]), str(kept["token"]), tournament_id)
    except (OSError, ValueError, LookupError, TypeError):
        return None
