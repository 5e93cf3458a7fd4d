"""`mookao club host-here`, which is the operator's."""

import os
import sys
import time
from pathlib import Path

import click

from mookao.cli.client import connect, url_option
from mookao.cli.organiser.target import Target, find
from mookao.cli.serve import data_dir_option
from mookao.cli.terminal import printable

_START_SECONDS = 60
_POLL_SECONDS = 0.25


@click.command("host-here")
@click.argument("id_or_link", metavar="ID")
@click.option("--off", is_flag=True, help="Stop. The club's games then wait for an admin's own host.")
@url_option
@click.option(
    "--token",
    envvar="MOOKAO_ADMIN_TOKEN",
    show_envvar=True,
    help="The operator's, if the server doesn't keep one in --data-dir.",
)
@data_dir_option
def host_here(id_or_link: str, off: bool, url: str | None, token: str | None, data_dir: Path) -> None:
    """Have the server itself check and play the club's bots, in place of an admin's `mookao host`.

    It is for the operator of a server that runs with --host-bots.
    """
    if not token:
        url, token = _kept_for(url, data_dir)
    club = find("club", id_or_link, url, token)
    name = printable(club.client.update_club(club.id, host_here=not off)["name"])
    if off:
        click.echo(f"The server doesn't host the bots of {name}.")
        club.warn_if_no_host()
    else:
        _wait_for_host(club)
        click.echo(f"The server hosts the bots of {name}, and will whenever it runs with --host-bots.")


def _kept_for(url: str | None, data_dir: Path) -> tuple[str | None, str]:
    """Returns the address and the token. A kept token goes only to the server that keeps it."""
    if sys.platform != "win32":
        from mookao.runtime.operator_token import find_token

        if (kept := find_token(data_dir)) and (not url or connect(url, None).url in kept.urls):
            return kept.urls[0], kept.token
    if token := os.environ.get("MOOKAO_TOKEN"):
        return url, token
    server = f"server at {printable(connect(url, None).url)}" if url else "running server"
    raise click.ClickException(
        f"This needs the operator's token, and no {server} keeps one in {printable(data_dir)} that you can "
        "read. Start `serve --host-bots`, and give its --data-dir if it has one; or set MOOKAO_ADMIN_TOKEN."
    )


def _wait_for_host(club: Target) -> None:
    give_up_at = time.monotonic() + _START_SECONDS
    while not club.client.get_club(club.id)["host_online"]:
        if time.monotonic() > give_up_at:
            raise click.ClickException("It is allowed, but its host hasn't started. See the server's log.")
        time.sleep(_POLL_SECONDS)
