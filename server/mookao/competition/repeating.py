"""Says when a weekly tournament is next held: at the same local time, whatever the clocks do."""

from datetime import datetime, timedelta
from functools import cache
from typing import Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Struct
from msgspec.structs import replace

from mookao.json_values import Json, quote
from mookao.rules.errors import InvalidInput

_WEEK = timedelta(weeks=1)


class Repeat(Struct, frozen=True):
    """It keeps the time on the wall, so that a start which had to differ from that moves no later one."""

    every: Literal["week"]
    time_zone: str
    local_time: str  # in ISO 8601, with no offset

    @classmethod
    def starting(cls, starts_at: int, every: Literal["week"], time_zone: str) -> Self:
        local = datetime.fromtimestamp(starts_at / 1000, zone_named(time_zone))
        return cls(every, time_zone, local.replace(tzinfo=None).isoformat())

    @property
    def starts_at(self) -> int:
        """As in a calendar, a time that the clocks skip is an hour later, and a doubled one is the first."""
        local = datetime.fromisoformat(self.local_time).replace(tzinfo=ZoneInfo(self.time_zone))
        return round(local.timestamp() * 1000)

    def next_after(self, moment: int) -> Self:
        """Returns the first later week whose start is after that moment."""
        later = self
        while later is self or later.starts_at <= moment:
            later = replace(later, local_time=(datetime.fromisoformat(later.local_time) + _WEEK).isoformat())
        return later


def show_repeat(repeat: Repeat | None) -> Json | None:
    return {"every": repeat.every, "time_zone": repeat.time_zone} if repeat else None


def zone_named(name: str) -> ZoneInfo:
    """Takes only a listed name, since zoneinfo would look for a file by any other."""
    if name not in _zone_names():
        raise InvalidInput(f"time_zone: {quote(name)} is not a time zone, such as Europe/Warsaw or UTC.")
    return ZoneInfo(name)


@cache
def _zone_names() -> set[str]:
    return available_timezones() - {"localtime"}  # which differs from one machine to the next
