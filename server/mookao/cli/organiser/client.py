"""A caller that works on one tournament, club or ladder, and the tokens that `create` keeps for it."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, ClassVar, Self

import click
import requests

from mookao.cli.client import ServerClient, url_option
from mookao.cli.files import new_file
from mookao.cli.terminal import printable
from mookao.csv_out import Delimiter
from mookao.json_values import Json, quote
from mookao_sdk.routes.base import DEFAULT_URL

Command = Callable[..., Any]


class OrganiserClient(ServerClient):
    kind: ClassVar[str]  # as its command, its routes and its links name it

    def __init__(self, url: str, token: str | None = None, its_id: str = "") -> None:
        super().__init__(url, token)
        self.id = its_id

    @classmethod
    def token_option(cls, command: Command) -> Command:
        about = f"Give {cls.whose_token} token, if `create` didn't keep one."
        return click.option("--token", envvar="MOOKAO_TOKEN", show_envvar=True, help=about)(command)

    @classmethod
    def passed_to(cls, command: Command) -> Command:
        """Gives a command its client, from the id, the options, and what `create` saved."""

        @click.argument("id_or_link", metavar="ID")
        @url_option
        @cls.token_option
        @wraps(command)
        def run_with_client(id_or_link: str, url: str | None, token: str | None, **more: Any) -> None:
            command(cls.find(id_or_link, url, token), **more)

        return run_with_client

    @classmethod
    def find(cls, id_or_link: str, url: str | None, token: str | None) -> Self:
        its_id = cls.read_id(id_or_link)
        kept = cls.load_saved(its_id)
        client = cls(url or (kept.url if kept else DEFAULT_URL), token, its_id)
        # A token goes only to the server that gave it.
        return kept if kept and not client.token and kept.url == client.url else client

    @classmethod
    def read_id(cls, text: str) -> str:
        """From the id itself, or a link to its page."""
        pattern = rf"(?:.*[?&]{cls.kind}=)?({cls.kind[0]}[0-9]{{1,3}}_[a-z2-7]{{20}})(?:[&#].*)?"
        if not (match := re.fullmatch(pattern, text.strip())):
            raise click.ClickException(f"{quote(text.partition('#')[0])} is not a {cls.kind}'s id.")
        return match[1]

    @classmethod
    def load_saved(cls, its_id: str) -> Self | None:
        try:
            kept = json.loads((cls._folder() / f"{its_id}.json").read_bytes())
            return cls(str(kept["url"]), str(kept["token"]), its_id)
        except (OSError, ValueError, LookupError, TypeError):
            return None

    @classmethod
    def all_saved(cls, url: str | None) -> list[Self]:
        """Newest first; with a `url`, only that server's."""
        paths = sorted(cls._folder().glob("*.json"), key=lambda path: -path.stat().st_mtime)
        kept = filter(None, (cls.load_saved(path.stem) for path in paths))
        return [client for client in kept if url is None or cls(url).url == client.url]

    @classmethod
    def _folder(cls) -> Path:
        return _saved_tokens_folder() / f"{cls.kind}s"

    @cached_property
    def public_url(self) -> str:
        """For links that are passed on: this computer may know the server as 127.0.0.1."""
        with suppress(click.ClickException):
            return str(self.read(super().send("GET", "/healthz")).get("public_url") or self.url).rstrip("/")
        return self.url

    @property
    def page(self) -> str:
        return f"{self.public_url}/?{self.kind}={self.id}"

    def send(self, method: str, path: str, **options: Any) -> requests.Response:
        """A `path` that doesn't start with /v1 is within the tournament, club or ladder."""
        path = path if path.startswith("/v1") else f"/v1/{self.kind}s/{self.id}{path}"
        return super().send(method, path, **options)

    def create(self, settings: Json) -> Json:
        made = self.ask("POST", f"/v1/{self.kind}s", json=settings)
        self.id = self.read_id(made["id"])
        return made

    @contextmanager
    def deleting_on_failure(self) -> Iterator[None]:
        """For one that was just created."""
        try:
            yield
        except click.ClickException:
            with suppress(click.ClickException):
                self.send("DELETE", "")
            raise

    def save_token(self) -> Path:
        path = self._folder() / f"{self.id}.json"
        with new_file(path, secret=True) as file:
            kept = {"url": self.url, "token": self.token, "join_link": f"{self.page}#token={self.token}"}
            file.write(json.dumps(kept, indent=2).encode() + b"\n")
        return path

    def save_standings(self, path: Path, delimiter: Delimiter, is_in_club: bool) -> None:
        query = {"format": "csv", "delimiter": "semicolon" if delimiter == ";" else "comma"}
        sheet = self.send("GET", "/standings", params=query).content
        with new_file(path) as file:
            file.write(sheet)
        click.echo(f"Saved the standings in {printable(path)}")
        if is_in_club and b"external_id" not in sheet.partition(b"\n")[0]:
            click.echo("Warning: They have no external_id: that needs an admin's --token.", err=True)

    def replace_token_of(self, name: str, player_id: str) -> None:
        """Prints the new one. If the old one was the caller's own, its kept copies are replaced too."""
        token = self.ask("POST", f"/v1/players/{player_id}/token")["token"]
        for line in (f"For {name} alone:", f"Token: {token}", f"Join link: {self.page}#token={token}"):
            click.echo(printable(line))
        if self.token and self.token_owner == player_id:
            _replace_saved(self.token, token)

    def hint(self, action: str) -> str:
        """A command that can be pasted."""
        return printable(f"{program()} {self.kind} {action} {self.id}{self.where()}")

    def where(self) -> str:
        """The flag that another command needs to find this server."""
        is_known = self.url == DEFAULT_URL or self.load_saved(self.id)
        return "" if is_known else f" --url {shlex.quote(self.url)}"


def program() -> str:
    return os.environ.get("MOOKAO_COMMAND", "mookao")


def _saved_tokens_folder() -> Path:
    return Path(click.get_app_dir("mookao"))


def _replace_saved(old: str, new: str) -> None:
    for path in _saved_tokens_folder().glob("*/*.json"):
        try:
            if old.encode() in (kept := path.read_bytes()):
                path.write_bytes(kept.replace(old.encode(), new.encode()))
                click.echo(f"It is your own, and is now kept in {printable(path)}")
        except OSError as error:
            click.echo(f"Can't update {printable(path)}: {error.strerror}.", err=True)
