"""`mookao host`"""

import signal
import threading
from contextlib import suppress
from pathlib import Path

import click

from mookao.cli import options
from mookao.cli.client import url_option
from mookao.cli.host.client import HostClient, say
from mookao.cli.host.duties import Duties
from mookao.cli.host.turns import Turns
from mookao.cli.terminal import printable
from mookao.competition.ladder_seating import MOST_HOSTED_GAMES
from mookao.lab.hosting.bot import MOST_GAMES
from mookao.lab.hosting.bots import Bots
from mookao.lab.hosting.launcher import Launcher
from mookao.lab.pool import usable_cores
from mookao.lab.processes.interpreter import other_python, this_python
from mookao.lab.processes.running import running_bots
from mookao.lab.processes.sandbox import NoSandbox
from mookao.rules.errors import InvalidInput


@click.command()
@click.option("--club", "club_id", required=True, metavar="ID", help="The club whose submissions it plays.")
@url_option
@HostClient.token_option
@click.option(
    "--jobs",
    type=click.IntRange(1, options.MAX_JOBS),
    default=min(usable_cores(), options.MAX_JOBS),
    show_default="all cores",
    help="Slow bots that think at once.",
)
@click.option(
    "--max-games",
    type=click.IntRange(1, MOST_HOSTED_GAMES),
    help=f"Ladder games to play at once.  [default: {MOST_GAMES} for each job]",
)
@click.option(
    "--python",
    "python_name",
    metavar="PATH",
    help="The Python or virtual environment whose packages bots may import.  [default: this one]",
)
@options.load_seconds_option
@options.memory_option
@options.share_option
@options.no_sandbox_option
def host(
    club_id: str,
    url: str | None,
    token: str | None,
    jobs: int,
    max_games: int | None,
    python_name: str | None,
    load_seconds: float,
    memory: int,
    share: tuple[Path, ...],
    no_sandbox: bool,
) -> None:
    """Check and play the bots that a club's members hand in, each in a sandbox.

    It enters them on the club's ladders, and plays them there and in its tournaments, until Ctrl-C. It can
    run on any machine that reaches the server. From an admin's token it makes a new host token.
    """
    client = HostClient.find(club_id, url, token)
    try:
        python = other_python(python_name) if python_name else this_python()
        with running_bots(python, memory, not no_sandbox, share) as running:
            client.become_host()
            bots = Bots(Launcher(running, python, load_seconds), jobs, client.fetch, client.note_trouble)
            _serve(client, bots, jobs, max_games or MOST_GAMES * jobs)
    except InvalidInput as refusal:
        raise click.ClickException(printable(refusal)) from None
    except NoSandbox as why:
        raise options.no_sandbox_here(why) from None
    say("Stopped. The games under way wait for the next host.")


def _serve(client: HostClient, bots: Bots, jobs: int, max_games: int) -> None:
    turns = Turns(client, bots)
    duties = Duties(client, bots, turns.logs, jobs, max_games)
    work = duties.begin()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            counts = f"Active submissions: {len(work['active']):,}. Ladders: {len(work['ladders'])}."
            say(f"Hosting the club {client.id} at {printable(client.url)}. {counts} Ctrl-C stops.")
            threading.Thread(target=turns.run, name="mookao-turns", daemon=True).start()
            duties.run()
    finally:
        client.has_stopped.set()  # first, so that no bot's ending is sent as its fault
        bots.close()
        duties.end()
