"""How starting fails."""

import sys


class CannotStart(Exception):
    """A command can't start. The message is for the operator."""


def refuse_on_windows() -> None:
    """gunicorn, the supervisor and the private Redis all need Unix."""
    if sys.platform == "win32":
        raise CannotStart("The server doesn't run on Windows itself: use WSL or Docker (see docs/bots.md).")
