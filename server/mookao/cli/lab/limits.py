"""The flags for running other people's bots, which `league`, `grade` and `host` share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from mookao.cli.options import load_seconds_option
from mookao.json_values import Json
from mookao.lab.processes.interpreter import other_python, this_python
from mookao.lab.processes.running import Limits


def limits_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command those flags, and passes it their `limits`."""

    @load_seconds_option
    @click.option(
        "--memory", type=click.IntRange(128, 1 << 20), default=1024, metavar="MB", help="For each bot."
    )
    @click.option(
        "--python",
        metavar="PATH",
        help="The Python or virtual environment whose packages bots may import.  [default: this one]",
    )
    @click.option(
        "--share",
        multiple=True,
        type=click.Path(exists=True, path_type=Path),
        help="A file or folder that every bot may read in the sandbox.",
    )
    @click.option("--no-sandbox", is_flag=True, help="Run the bots with all your own rights.")
    @wraps(command)
    def run(**given: Any) -> None:
        command(limits=pop_limits(given), **given)

    return run


def pop_limits(given: Json) -> Limits:
    python = other_python(name) if (name := given.pop("python")) else this_python()
    is_sandboxed = not given.pop("no_sandbox")
    return Limits(python, given.pop("load_seconds"), given.pop("memory"), is_sandboxed, given.pop("share"))
