"""`mookao`: finds the command that was asked for."""

import io
import sys
from pkgutil import resolve_name

import click

from mookao import __version__

# Imported only when used: the lab starts without Flask, and gevent must patch before Redis is imported.
COMMANDS = {
    "serve": "mookao.cli.serve:serve",
    "web": "mookao.cli.serve:web",
    "worker": "mookao.cli.serve:worker",
    "openapi": "mookao.cli.openapi:openapi",
    "arena": "mookao.cli.arena:arena",
    "compare": "mookao.cli.compare:compare",
    "play": "mookao.cli.play:play",
    "replay": "mookao.cli.replay:replay",
    "tournament": "mookao.cli.tournament:tournament",
    "verify": "mookao.cli.verify:verify",
    "backup": "mookao.cli.backup:backup",
    "restore": "mookao.cli.backup:restore",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="mookao")
def main() -> None:
    """A server, a bot lab and a tournament desk for the card games MooKao and Makao."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may have letters that the locale lacks
