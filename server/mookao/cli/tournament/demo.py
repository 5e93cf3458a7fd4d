"""`mookao tournament demo`."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import click

from mookao.cli.client import url_option
from mookao.cli.lab.verify import verify
from mookao.cli.options import ruleset_option
from mookao.cli.organiser.demo_server import demo_server
from mookao.cli.terminal import printable
from mookao.cli.tournament.client import TournamentClient, token_option
from mookao.cli.tournament.display import save_archive, watch

_FIELD = {
    "greedy": ("Mućka", "Krasula", "Łaciata", "Malina", "Jagoda", "Kalina"),
    "random": ("Burek", "Mruczek", "Azor", "Filemon", "Reksio", "Puszek"),
}
_SETTINGS = {"name": "Demo", "table_size": 4, "rounds": 5, "games_per_table": 16, "listed": True}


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
        client = TournamentClient(*stack.enter_context(demo_server(url, token)))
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
