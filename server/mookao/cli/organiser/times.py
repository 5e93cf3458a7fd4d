"""Deadlines as people type and read them: in this machine's time zone."""

from datetime import date, datetime, time
from typing import Any

import click

from mookao.json_values import quote


class Deadline(click.ParamType[str]):
    """Becomes what the API takes. A date alone is the end of that day."""

    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        text = value.strip()
        if text.lower() in ("", "never"):
            return ""
        try:
            is_day = len(text) == len("2027-01-31")
            moment = (
                datetime.combine(date.fromisoformat(text), time(23, 59, 59))
                if is_day
                else datetime.fromisoformat(text)
            )
            return moment.astimezone().isoformat()
        except (ValueError, OverflowError, OSError):
            self.fail(
                f'{quote(text)} is not a time such as "2027-01-31 20:00", a date, or never.', param, ctx
            )


def local_time(timestamp: str) -> str:
    return datetime.fromisoformat(timestamp).astimezone().strftime("%Y-%m-%d %H:%M %Z")
