"""What the host prints."""

import threading
import time
import traceback

import click

from mookao.cli.client import explain
from mookao.cli.terminal import printable
from mookao.lab.hosting.bot import HostTrouble
from mookao.rules.errors import InvalidInput
from mookao_sdk import MookaoError

_RETRY_SECONDS = 0.5
_REPEAT_AFTER_SECONDS = 60


def say(text: str) -> None:
    click.echo(f"{time.strftime('%H:%M:%S')} {text}")


class Troubles:
    """The host's own errors, after which it tries again."""

    def __init__(self) -> None:
        self.has_stopped = threading.Event()
        self._said_at: dict[str, float] = {}

    def note(self, error: Exception) -> None:
        """Says each kind once a minute, and pauses before the caller tries again."""
        text, now = explain(error) if isinstance(error, MookaoError) else printable(error), time.monotonic()
        self._said_at = {
            said: at for said, at in self._said_at.copy().items() if at + _REPEAT_AFTER_SECONDS > now
        }
        if text not in self._said_at and not self.has_stopped.is_set():
            self._said_at[text] = now
            is_foreseen = isinstance(error, MookaoError | OSError | InvalidInput | HostTrouble)
            say(f"{text} Trying again." if is_foreseen else "".join(traceback.format_exception(error)))
        self.has_stopped.wait(_RETRY_SECONDS)
