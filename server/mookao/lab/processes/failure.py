"""A bot's fault."""

import re
from functools import cached_property

_PLACE = re.compile(r'File ".{1,500}", line \d+')
_ERROR_LINE = re.compile(r"^[\w.]*(Error|Exception)\b|: (error:|not found|No such file)")


class BotFailed(Exception):
    """`what` follows the bot's name in a sentence. `trace` is the bot's own traceback, if it has one.

    `cause` names the kind of fault, where `what` has details that differ each time.
    """

    def __init__(self, what: str, trace: str = "", has_ended: bool = False, cause: str = "") -> None:
        super().__init__(what, trace)
        self.what, self.trace, self.has_ended, self.cause = what, trace, has_ended, cause

    @cached_property
    def kind(self) -> str:
        """The same each time that one mistake in the bot shows."""
        places = [] if self.has_ended else _PLACE.findall(self.trace)  # a hang is caught anywhere in its loop
        return self.cause or " ".join([self.what.partition("{")[0], *places])

    def summary(self) -> str:
        """In one line."""
        errors = [line[:200] for line in self.trace.splitlines() if _ERROR_LINE.search(line)]
        error = errors[-1] if errors else ""
        if self.what == f"raised {error.partition(':')[0]}.":
            return f"It raised {error}"
        return f"It {self.what} {error}".strip()


def illegal_move(chosen: object, reason: str, detail: str) -> BotFailed:
    return BotFailed(f"played {chosen!r:.300}, which is illegal ({reason}): {detail}", cause=reason)


def not_a_move(chosen: object, detail: str) -> BotFailed:
    return BotFailed(f"returned {chosen!r:.300}, which is not a move. {detail}", cause="shape")
