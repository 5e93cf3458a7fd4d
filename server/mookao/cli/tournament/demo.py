"""`mookao tournament demo`."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click

from mookao.cli.client import DEFAULT_URL, ServerUnavailable, url_option
from mookao.cli.lab.verify import verify
from mookao.cli.options import ruleset_option
from mookao.cli.terminal import printable
from mookao.cli.tournament.client import TournamentClient, token_option
from mookao.cli.tournament.display import save_archive, watch
from mookao.runtime.children import spawn, stop_all

_FIELD = {
    "greedy": ("Mućka", "Krasula", "Łaciata", "Malina", "Jagoda", "Kalina"),
    "random": ("Burek", "Mruczek", "Azor", "Filemon", "Reksio", "Puszek"),
}
_SETTINGS = {"name": "Demo", "table_size": 4, "rounds": 5, "games_per_table": 16, "listed": True}
_STOP_SECONDS = 20


@click.command()
@ruleset_option
@click.option(
    "--archive", type=click.Path(dir_okay=False, path_type=Path), help="Keep the archive in this file."
)
@url_option
@token_option
def demo(ruleset: str, archive: Path | None, url: str | None, token: str | None) -> None:
    """Run a whole tournament among house bots, and verify its archive.

    With no --url, and no server at the default one, it starts a temporary server.
    """
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mookao-demo-")))
        client = TournamentClient(url or DEFAULT_URL, token)
        if not url and not _answers(client):
            click.echo("No server is running, so here is a temporary one.")
            client = TournamentClient(stack.enter_context(_temporary_server(folder / "data")))
        if not client.token:
            client.register("Demo organiser")
        client.create(_SETTINGS | {"ruleset": ruleset})
        for bot, names in _FIELD.items():
            for name in names:
                client.ask("POST", "/entrants", json={"bot": bot, "name": f"{name} ({bot})"})
        click.echo(f"Watch it at {printable(client.page)}")
        client.ask("POST", "/start")
        digest, archive = watch(client)["digest"], archive or folder / "archive.json"
        save_archive(client, archive)
        with archive.open("rb") as file:
            click.get_current_context().invoke(verify, file=file, digest=digest)


def _answers(client: TournamentClient) -> bool:
    with suppress(ServerUnavailable):
        return bool(client.ask("GET", "/v1/bots"))
    return False


@contextmanager
def _temporary_server(folder: Path) -> Iterator[str]:
    """Its URL. None of the user's settings reach it, or it might open their real data."""
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("MOOKAO_", "REDIS_URL"))
    }
    command = [
        sys.executable,
        "-P",
        "-m",
        "mookao",
        "serve",
        "--port=0",
        "--workers=1",
        f"--data-dir={folder}",
    ]
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that it is stopped too
    with spawn(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as server:
        try:
            found = (re.search(rb"running at (http://\S+)", line) for line in server.stdout or ())
            if (match := next(filter(None, found), None)) is None:
                raise click.ClickException("The temporary server didn't start; the lines above say why.")
            yield match[1].decode()
        finally:
            stop_all([server], _STOP_SECONDS)
