"""The tournament, club or ladder that a command works on, and the tokens that `create` keeps for it."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, Literal

import click

from mookao.cli.client import Command, connect, token_option, url_option
from mookao.cli.files import new_file
from mookao.cli.program import program
from mookao.cli.terminal import printable
from mookao.json_values import quote
from mookao_sdk import Client, MookaoError
from mookao_sdk.routes.base import DEFAULT_URL
from mookao_sdk.types import ApiWarning, Club

Kind = Literal["tournament", "club", "ladder"]

NO_HOST = "host_offline"  # the code of a tournament's warning

TOKEN_OPTIONS = {
    "tournament": token_option("the organiser's"),
    "club": token_option("an admin's or a member's"),
    "ladder": token_option("a club admin's or member's"),
}


@dataclass
class Target:
    """A tournament, club or ladder, with the client that reaches it."""

    kind: Kind
    id: str
    client: Client
    _warned: set[str] = field(default_factory=set)

    @cached_property
    def public_url(self) -> str:
        """The server's address for links that are passed on: this computer may know it as 127.0.0.1."""
        with suppress(MookaoError):
            return self.client.get_health().get("public_url", self.client.url).rstrip("/")
        return self.client.url

    @property
    def page(self) -> str:
        return f"{self.public_url}/?{self.kind}={self.id}"

    @property
    def url_flag(self) -> str:
        """The flag that another command needs to find this server, if it needs one."""
        kept = _load_saved(self.kind, self.id)
        is_known = self.client.url == (kept.client.url if kept else DEFAULT_URL)
        return "" if is_known else f" --url {shlex.quote(self.client.url)}"

    def hint(self, action: str) -> str:
        """Returns a command that can be pasted."""
        return printable(f"{program()} {self.kind} {action} {self.id}{self.url_flag}")

    def warn(self, warnings: Iterable[ApiWarning]) -> None:
        """Prints the warnings that a change was answered with, but none of them twice."""
        for warning in warnings:
            if warning["code"] == NO_HOST:
                self.warn_if_no_host()  # which says more, to a member
            self._warn_once(warning["code"], warning["detail"])

    def warn_if_no_host(self) -> None:
        """Says so, once, if its club's bots are waiting and no host is running; and how to start one."""
        with suppress(MookaoError):  # The command has done its job, which may have been to delete this.
            if NO_HOST not in self._warned and (club_id := self._club_id()):
                club = self.client.get_club(club_id)
                if club.get("needs_host"):
                    advice = Target("club", club_id, self.client).how_to_host(club)
                    self._warn_once(
                        NO_HOST, f"No host is running, so the bots of {club['name']} wait. {advice}"
                    )

    def how_to_host(self, club: Club) -> str:
        """Says how this club's bots get played, with a command that can be pasted."""
        if club.get("host_here"):
            return f"The server hosts them, when its operator runs it as: {program()} serve --host-bots"
        is_admin = club["role"] == "admin" and not club["suspended"]
        found = find("club", self.id, self.client.url, os.environ.get("MOOKAO_TOKEN"))
        token_flag = (
            "" if is_admin and found.client.token == self.client.token else " --token AN_ADMINS_TOKEN"
        )
        command = f"{program()} host --club {self.id}{self.url_flag}{token_flag}"
        return f"{'To play them, run' if is_admin else 'To play them, an admin runs'}: {command}"

    def _club_id(self) -> str | None:
        """A tournament that has ended has no more to do with its club's host."""
        if self.kind == "tournament":
            tournament = self.client.get_tournament(self.id)
            return None if tournament["ended_at"] else tournament["club_id"]
        return self.client.get_ladder(self.id)["club_id"] if self.kind == "ladder" else self.id

    def _warn_once(self, code: str, text: str) -> None:
        if code not in self._warned:
            self._warned.add(code)
            click.echo(f"Warning: {printable(text)}", err=True)

    @contextmanager
    def undone_on_failure(self, undo: Callable[[str], None]) -> Iterator[None]:
        """If the block fails, calls `undo` with the id, so that a failed `create` leaves nothing behind."""
        try:
            yield
        except (click.ClickException, MookaoError):
            with suppress(MookaoError):
                undo(self.id)
            raise

    def save_token(self) -> Path:
        path, token = _saved_folder() / f"{self.kind}s" / f"{self.id}.json", self.client.token
        kept = {"url": self.client.url, "token": token, "join_link": f"{self.page}#token={token}"}
        with new_file(path, secret=True) as file:
            file.write(json.dumps(kept, indent=2).encode() + b"\n")
        return path

    def replace_token_of(self, name: str, player_id: str) -> None:
        """Prints a player's new token. If the old one was the caller's own, its kept copies change too."""
        own = self.client.token
        token = self.client.replace_token(player_id)["token"]
        for line in (f"For {name} alone:", f"Token: {token}", f"Join link: {self.page}#token={token}"):
            click.echo(printable(line))
        if self.client.token != own:
            _replace_saved(own, self.client.token)


def with_target(kind: Kind) -> Callable[[Command], Command]:
    """Makes a decorator that gives a command ID, --url and --token, and passes it their Target.

    Every such command ends by saying so if bots are waiting for a host.
    """

    def decorate(command: Command) -> Command:
        @click.argument("id_or_link", metavar="ID")
        @url_option
        @TOKEN_OPTIONS[kind]
        @wraps(command)
        def run(id_or_link: str, url: str | None, token: str | None, **more: Any) -> None:
            target = find(kind, id_or_link, url, token)
            command(target, **more)
            target.warn_if_no_host()

        return run

    return decorate


with_tournament, with_club, with_ladder = (
    with_target("tournament"),
    with_target("club"),
    with_target("ladder"),
)


def find(kind: Kind, id_or_link: str, url: str | None, token: str | None) -> Target:
    """Takes a missing `url` or `token` from what `create` kept.

    A ladder uses what was kept for its club, and a weekly tournament that for the first of its series.
    """
    its_id = _read_id(kind, id_or_link)
    kept = _load_saved(kind, its_id)
    client = connect(url or (kept.client.url if kept else None), token)
    if client.token:
        return Target(kind, its_id, client)
    # A token goes only to the server that gave it.
    if kept and kept.client.url == client.url:
        return kept
    if kind == "ladder" and (club := saved_club_of(lambda at: at.get_ladder(its_id)["club_id"], url)):
        return Target(kind, its_id, club.client)
    if kind == "tournament" and (first := _first_of_series(its_id, url)):
        return Target(kind, its_id, first.client)
    return Target(kind, its_id, client)


def all_saved(kind: Kind, url: str | None) -> list[Target]:
    """Returns those whose token is kept here, newest first. With a `url`, it returns only that server's."""
    paths = sorted(_saved_folder().glob(f"{kind}s/*.json"), key=lambda path: -path.stat().st_mtime)
    kept = filter(None, (_load_saved(kind, path.stem) for path in paths))
    return [one for one in kept if not url or connect(url, None).url == one.client.url]


def saved_club_of(ask: Callable[[Client], str | None], url: str | None) -> Target | None:
    """Finds a kept token that reaches a club's ladder or pool. `ask` gives that club's id."""
    reaching = None
    for club in all_saved("club", url):
        with suppress(MookaoError):
            if (club_id := ask(club.client)) == club.id:
                return club
            reaching = reaching or (club if club_id else None)  # its player belongs to that club too
    return reaching


def _first_of_series(tournament_id: str, url: str | None) -> Target | None:
    kept = {(one.client.url, one.id): one for one in all_saved("tournament", url)}
    for server in dict.fromkeys(server for server, _ in kept):
        with suppress(MookaoError):
            return kept.get((server, connect(server, None).get_tournament(tournament_id)["series_id"] or ""))
    return None


def _read_id(kind: Kind, id_or_link: str) -> str:
    pattern = rf"(?:.*[?&]{kind}=)?({kind[0]}[0-9]{{1,3}}_[a-z2-7]{{20}})(?:[&#].*)?"
    if not (match := re.fullmatch(pattern, id_or_link.strip())):
        raise click.ClickException(f"{quote(id_or_link.partition('#')[0])} is not a {kind}'s id.")
    return match[1]


def _saved_folder() -> Path:
    return Path(click.get_app_dir("mookao"))


def _load_saved(kind: Kind, its_id: str) -> Target | None:
    try:
        kept = json.loads((_saved_folder() / f"{kind}s" / f"{its_id}.json").read_bytes())
        return Target(kind, its_id, connect(str(kept["url"]), str(kept["token"])))
    except (OSError, ValueError, LookupError, TypeError, click.ClickException):
        return None


def _replace_saved(old: str, new: str) -> None:
    for path in _saved_folder().glob("*/*.json"):
        try:
            if old.encode() in (kept := path.read_bytes()):
                path.write_bytes(kept.replace(old.encode(), new.encode()))
                click.echo(f"It is your own, and is now kept in {printable(path)}")
        except OSError as error:
            click.echo(f"Can't update {printable(path)}: {error.strerror}.", err=True)
