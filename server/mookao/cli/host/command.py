"""`mookao host`"""

import logging
import signal
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial

import click

from mookao.cli import options
from mookao.cli.client import connect, token_option, url_option
from mookao.cli.host.check_ins import CheckIns
from mookao.cli.host.messages import Troubles, say
from mookao.cli.host.turns import Logs, take_turns
from mookao.cli.lab.limits import limits_options
from mookao.cli.organiser.target import Target, find
from mookao.cli.terminal import printable
from mookao.competition.ladder_seating import MOST_HOSTED_GAMES
from mookao.lab.hosting.bot import MOST_GAMES
from mookao.lab.hosting.bots import HostedBots
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.running import Limits, running_bots
from mookao.lab.workers import usable_cores
from mookao.runtime.children import stop_with_parent
from mookao_sdk import NotFound
from mookao_sdk.bots.faults import BotFailed
from mookao_sdk.bridge import start_thread

_CHECK_IN_SECONDS = 0.5


@click.command()
@click.option("--club", "club_id", required=True, metavar="ID", help="The club whose submissions it plays.")
@url_option
@token_option("the club's host token, or an admin's")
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
@limits_options
def host(
    club_id: str,
    url: str | None,
    token: str | None,
    jobs: int,
    max_games: int | None,
    limits: Limits,
) -> None:
    """Check and play the bots that a club's members hand in, each in a sandbox.

    It enters them on the club's ladders, and plays them there and in its tournaments, until Ctrl-C. It can
    run on any machine that reaches the server. From an admin's token it makes a new host token.

    A quick bot gets up to 16 games at once, and a slow one 1. Games that are stuck behind a bot that has
    begun to hang don't count towards --max-games.
    """
    stop_with_parent(signal.SIGTERM)  # if `serve` has started it
    club = find("club", club_id, url, token)
    with reaping() as run, running_bots(run, limits) as running:
        if not club.client.token.startswith(f"{club.id}."):
            club.client = connect(club.client.url, club.client.create_host_token(club.id)["token"])
        _serve(club, HostedBots(running, jobs, partial(_fetch, club)), jobs, max_games or MOST_GAMES * jobs)
    say("Stopped. The games under way wait for the next host.")


def _fetch(club: Target, submission_id: str) -> bytes:
    try:
        return club.client.get_submission_file(club.id, submission_id)
    except NotFound:
        raise BotFailed("has been deleted.") from None


def _serve(club: Target, bots: HostedBots, jobs: int, max_games: int) -> None:
    def play() -> None:
        try:
            take_turns(club.client, bots, logs, troubles.note)
        except BaseException as error:
            playing.set_exception(error)

    logs, troubles, playing = Logs(), Troubles(), Future[None]()
    check_ins = CheckIns(club, bots, logs.to_send, troubles, jobs, max_games)
    work = check_ins.begin()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")  # for the SDK's runner
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            counts = f"Active submissions: {len(work['active']):,}. Ladders: {len(work['ladders'])}."
            say(f"Hosting the club {club.id} at {printable(club.client.url)}. {counts} Ctrl-C stops.")
            start_thread(play, "mookao-turns")
            while not playing.done():
                check_ins.again()
                wait([playing], _CHECK_IN_SECONDS)
            playing.result()
    finally:
        troubles.has_stopped.set()
        bots.running.pool.end_all()
        check_ins.end()
