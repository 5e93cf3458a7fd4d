"""`mookao tournament demo`."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import click

from mookao.cli.client import connect, register, url_option
from mookao.cli.lab.verify import verify
from mookao.cli.options import ruleset_option
from mookao.cli.organiser.demo_server import demo_server
from mookao.cli.organiser.target import TOKEN_OPTIONS, Target
from mookao.cli.terminal import printable
from mookao.cli.tournament.display import save_archive, watch

_FIELD = {
    "greedy": ("Mućka", "Krasula", "Łaciata", "Malina", "Jagoda", "Kalina"),
    "random": ("Burek", "Mruczek", "Azor", "Filemon", "Reksio", "Puszek"),
}


@click.command()
@ruleset_option
@click.option(
    "--archive", type=click.Path(dir_okay=False, path_type=Path), help="Keep the archive in this file."
)
@url_option
@TOKEN_OPTIONS["tournament"]
def demo(ruleset: str, archive: Path | None, url: str | None, token: str | None) -> None:
    """Run a whole tournament among house bots, and verify its archive.

    With no --url, and no server at the default one, it starts a temporary server.
    """
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mookao-demo-")))
        url, token = stack.enter_context(demo_server(url, token))
        client = connect(url, token) if token else register(url, "Demo organiser")
        made = client.create_tournament("Demo", ruleset, 4, rounds=5, games_per_table=16, listed=True)
        cup = Target("tournament", made["id"], client)
        for bot, names in _FIELD.items():
            for name in names:
                client.add_entrant(cup.id, bot=bot, name=f"{name} ({bot})")
        click.echo(f"Watch it at {printable(cup.page)}")
        client.start_tournament(cup.id)
        digest, archive = watch(cup)["digest"], archive or folder / "archive.json"
        save_archive(cup, archive)
        with archive.open("rb") as file:
            click.get_current_context().invoke(verify, file=file, digest=digest)
