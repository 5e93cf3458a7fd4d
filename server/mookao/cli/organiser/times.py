"""Deadlines as people type and read them: in this machine's time zone."""

from datetime import date, datetime, time

import click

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


def local_time(timestamp: str) -> str:
    return datetime.fromisoformat(timestamp).astimezone().strftime("%Y-%m-%d %H:%M %Z")
