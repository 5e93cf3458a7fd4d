"""`mookao`: finds the command that was asked for."""

import gc
import io
import sys
from pkgutil import resolve_name
from typing import Any

import click

from mookao import __version__
from mookao.rules.errors import InvalidInput
from mookao.runtime.errors import CannotStart
from mookao_sdk.errors import MookaoError, printable

# Imported only when used: the lab starts without Flask, and gevent must patch before Redis is imported.
COMMANDS = {
    "serve": "mookao.cli.serve:serve",
    "web": "mookao.cli.serve:web",
    "worker": "mookao.cli.serve:worker",
    "openapi": "mookao.cli.openapi:openapi",
    "arena": "mookao.cli.lab.arena:arena",
    "compare": "mookao.cli.lab.compare:compare",
    "league": "mookao.cli.lab.league:league",
    "grade": "mookao.cli.grade.command:grade",
    "play": "mookao.cli.lab.play:play",
    "replay": "mookao.cli.lab.replay:replay",
    "review": "mookao.cli.lab.review:review",
    "tournament": "mookao.cli.tournament.commands:tournament",
    "club": "mookao.cli.club.commands:club",
    "ladder": "mookao.cli.ladder.commands:ladder",
    "pool": "mookao.cli.pool:pool",
    "host": "mookao.cli.host.command:host",
    "verify": "mookao.cli.lab.verify:verify",
    "export": "mookao.cli.export:export",
    "backup": "mookao.cli.backup:backup",
    "restore": "mookao.cli.backup:restore",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CannotStart as error:
            raise click.ClickException(str(error)) from None
        except InvalidInput as error:
            lines = (error, *getattr(error, "__notes__", ()))
            raise click.ClickException("\n".join(map(printable, lines))) from None
        except MemoryError:
            pass  # said below, once the exception has let go of all that filled the memory
        except MookaoError as error:
            from mookao.cli.client import explain  # which a command that can fail so has imported already

            raise click.ClickException(explain(error)) from None
        raise click.ClickException(
            "There is not enough memory for this. Raise the limit, or use a larger machine."
        )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="mookao")
def main() -> None:
    """A server, a bot lab and an organiser's tools for the card games MooKao and Makao."""
    # Imports and batches of moves both make thousands of objects, and hardly any garbage in cycles.
    gc.set_threshold(20_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may have letters that the locale lacks
