"""Times as people type and read them: in this machine's time zone, unless they name another."""

from datetime import UTC, date, datetime, time

import click

from mookao.competition.repeating import zone_named
from mookao.json_values import quote


def read_deadline(given: str) -> str:
    """Returns the time as the API takes it. A date alone is the end of that day."""
    text = given.strip()
    if text.lower() in ("", "never"):
        return ""
    try:
        if len(text) == len("2027-01-31"):
            return datetime.combine(date.fromisoformat(text), time(23, 59, 59)).astimezone().isoformat()
        return datetime.fromisoformat(text).astimezone().isoformat()
    except (ValueError, OverflowError, OSError):
        raise click.BadParameter(
            f'{quote(text)} is not a time such as "2027-01-31 20:00", a date, or never.'
        ) from None


def read_start(given: str, time_zone: str | None) -> str:
    """Returns a start as the API takes it. It needs a time of day, and one that the clocks don't skip."""
    text, zone = given.strip(), zone_named(time_zone) if time_zone else None
    if text.lower() in ("", "never"):
        return ""
    try:
        typed = datetime.fromisoformat(text)
        moment = typed.replace(tzinfo=typed.tzinfo or zone).astimezone(UTC).astimezone(zone)
    except (ValueError, OverflowError, OSError):
        typed = None
    if typed is None or len(text) <= len("2027-01-31"):
        raise click.BadParameter(f'{quote(text)} is not a time such as "2027-01-31 20:00", or never.')
    if typed.tzinfo is None and moment.replace(tzinfo=None) != typed:
        raise click.BadParameter(f"There is no {quote(text)}, since the clocks go forward then.")
    return moment.isoformat()


def local_time(timestamp: str, time_zone: str | None = None) -> str:
    zone = zone_named(time_zone) if time_zone else None
    return datetime.fromisoformat(timestamp).astimezone(zone).strftime("%Y-%m-%d %H:%M %Z")
