"""How `mookao tournament` talks to a server, and remembers the organiser's token."""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

import click
import requests

from mookao.cli.client import DEFAULT_URL, ServerBusy, ServerClient, url_option
from mookao.cli.files import new_file
from mookao.cli.terminal import printable
from mookao.competition.names import name_key
from mookao.json_values import Json, quote

Command = Callable[..., Any]

_ID = re.compile(r"(?:.*[?&]tournament=)?(t[0-9]{1,3}_[a-z2-7]{20})(?:[&#].*)?")
_MOST_TRIES = 60


class TournamentClient(ServerClient):
    """A caller, and the tournament that it is working on."""

    whose_token = "the organiser's"

    def __init__(self, url: str, token: str | None = None, tournament_id: str = "") -> None:
        super().__init__(url, token)
        self.id = tournament_id

    @property
    def page(self) -> str:
        return f"{self.url}/?tournament={self.id}"

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        """A `path` that doesn't start with /v1 is within the tournament."""
        path = path if path.startswith("/v1") else f"/v1/tournaments/{self.id}{path}"
        for _ in range(_MOST_TRIES if path.endswith("/archive") else 0):
            with suppress(ServerBusy):  # it is being sealed
                return super().send(method, path, **options)
            time.sleep(2)
        return super().send(method, path, **options)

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

    def open_tournament(self, settings: Json) -> None:
        self.id = read_id(self.ask("POST", "/v1/tournaments", json=settings)["id"])

    def save_token(self) -> Path:
        path = saved_tokens_folder() / f"{self.id}.json"
        with new_file(path, secret=True) as file:
            kept = {"url": self.url, "token": self.token, "join_link": f"{self.page}#token={self.token}"}
            file.write(json.dumps(kept, indent=2).encode() + b"\n")
        return path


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
