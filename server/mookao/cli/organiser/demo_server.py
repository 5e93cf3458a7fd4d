"""The server that a demo runs on: the user's, or a temporary one."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from mookao.cli.client import connect
from mookao.runtime.children import spawn, stop_all
from mookao.runtime.errors import refuse_on_windows
from mookao_sdk import Client, ServerError, Unreachable
from mookao_sdk.routes.base import DEFAULT_URL

_STOP_SECONDS = 20


@contextmanager
def demo_server(url: str | None, token: str | None) -> Iterator[tuple[str, str | None]]:
    """Yields the server's URL, and the token if that is good there."""
    if url or _answers(connect(DEFAULT_URL, token)):
        yield url or DEFAULT_URL, token
        return
    refuse_on_windows()
    click.echo("No server is running, so here is a temporary one.")
    with (
        tempfile.TemporaryDirectory(prefix="mookao-demo-") as folder,
        _temporary_server(Path(folder) / "data") as own,
    ):
        yield own, None


def _answers(client: Client) -> bool:
    with suppress(Unreachable, ServerError):
        return any(client.list_bots())
    return False


@contextmanager
def _temporary_server(folder: Path) -> Iterator[str]:
    """Yields its URL. None of the user's settings reach it, or it might open their real data."""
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
