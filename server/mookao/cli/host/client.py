"""How the host talks to its server, and what it says when that fails."""

import threading
import time
import traceback

import click

from mookao.cli.client import NotFound, Refused
from mookao.cli.club.client import ClubClient
from mookao.cli.terminal import printable
from mookao.lab.processes.failure import BotFailed
from mookao.rules.errors import InvalidInput

RETRY_SECONDS = 0.5
_REPEAT_AFTER_SECONDS = 60


class HostClient(ClubClient):
    whose_token = "the club's host token, or an admin's"

    def __init__(self, url: str, token: str | None = None, its_id: str = "") -> None:
        super().__init__(url, token, its_id)
        self.has_stopped = threading.Event()
        self._said_at: dict[str, float] = {}

    def become_host(self) -> None:
        if self.token_owner != self.id:
            self.token = self.ask("POST", "/host-token")["token"]

    def fetch(self, submission_id: str) -> bytes:
        try:
            return self.send("GET", f"/submissions/{submission_id}/file").content
        except NotFound:
            raise BotFailed("has been deleted.") from None

    def note_trouble(self, error: Exception) -> None:
        """Says each kind once a minute, and pauses before the caller tries again."""
        is_foreseen = isinstance(error, click.ClickException | OSError | InvalidInput | BotFailed)
        text, now = printable(error), time.monotonic()
        self._said_at = {
            said: at for said, at in self._said_at.copy().items() if at + _REPEAT_AFTER_SECONDS > now
        }
        if text not in self._said_at and not self.has_stopped.is_set():
            self._said_at[text] = now
            say(f"{text} Trying again." if is_foreseen else "".join(traceback.format_exception(error)))
        self.has_stopped.wait(RETRY_SECONDS)


def is_final(error: Exception) -> bool:
    """The host's token has been ended, or another host has taken over."""
    return isinstance(error, Refused) and (error.status == 401 or error.code == "host_replaced")


def say(text: str) -> None:
    click.echo(f"{time.strftime('%H:%M:%S')} {text}")
