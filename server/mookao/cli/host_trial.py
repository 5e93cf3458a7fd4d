"""Tries what a host needs, for `serve --host-bots`. It is a process apart, so the server loads no lab."""

import sys

import click

from mookao.cli.host.command import host
from mookao.cli.lab.limits import pop_limits
from mookao.lab.processes.reaper import reaping
from mookao.lab.processes.running import running_bots
from mookao.lab.processes.sandbox import NoSandbox
from mookao.rules.errors import InvalidInput

_SERVERS_OWN = ("--club", "--url", "--token", "--no-sandbox")


def _try_out(flags: list[str]) -> None:
    if refused := [name for flag in flags if (name := flag.partition("=")[0]) in _SERVERS_OWN]:
        raise InvalidInput(f"--host-flags can't have {refused[0]}.")
    given = host.make_context("host", ["--club=any", *flags], help_option_names=[]).params
    with reaping() as run, running_bots(run, pop_limits(given)):
        pass


if __name__ == "__main__":
    try:
        _try_out(sys.argv[1:])
    except click.UsageError as error:
        sys.exit(f"In --host-flags: {error.format_message()}")
    except InvalidInput as error:
        # The lab's advice to do without the sandbox doesn't hold for a server.
        why = error.cause if isinstance(error, NoSandbox) else str(error)
        sys.exit("\n".join([why, *getattr(error, "__notes__", ())]))
