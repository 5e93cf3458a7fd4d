"""The operator's settings. Each is read from `MOOKAO_<NAME>`; docs/operating.md explains them."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any
from urllib.parse import quote, urlsplit

_YES, _NO = ("1", "on", "true", "yes", "open"), ("0", "off", "false", "no", "closed")
_FRAME_ANCESTOR = r"\*|self|'self'|https?://(\*\.)?[a-z\d-]+(\.[a-z\d-]+)*(:(\d{1,5}|\*))?"
DEFAULT_DATA_DIR = "mookao-data"
NO_HISTORY = (
    "There is no database, so history, stats and clubs are off. To have them, set MOOKAO_DATABASE_URL."
)


class BadSetting(ValueError):
    pass


def _setting(default: Any, low: float = 1, high: float = 1e9) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Config:
    redis_url: str = field(default="", repr=False)
    database_url: str = field(default="", repr=False)
    lost_history: str = ""
    redis_prefix: str = "mookao"
    partitions: int = _setting(0, 0, 256)  # 0: one on one Redis, 16 on a cluster
    redis_max_mb: int = _setting(0, 0)  # the private Redis's `maxmemory`; 0 is none
    admin_token: str = field(default="", repr=False)
    public_url: str = ""
    keep_days: float = _setting(0.0, 1e-5, 36500)  # 0: a year with a database, and else 30 days
    start_within_hours: float = _setting(24.0, 1e-5, 8760)

    registration: bool = True
    rate_limits: bool = True
    registrations_per_hour: int = _setting(300)
    managed_players_per_hour: int = _setting(2000)
    games_per_hour: int = _setting(5000)
    tournaments_per_hour: int = _setting(30)
    clubs_per_hour: int = _setting(30)
    max_managed_players: int = _setting(20_000)
    max_live_games: int = _setting(2000)
    max_live_tournaments: int = _setting(20)
    max_clubs: int = _setting(100)
    max_club_members: int = _setting(20_000)
    max_submissions_mb: int = _setting(2000)  # of one club
    max_webhooks: int = _setting(10)
    max_waiters_each: int = _setting(1100)
    max_waiters: int = _setting(12_000)

    client_timeout_seconds: float = _setting(30.0, 1, 120)

    trusted_proxies: int = _setting(0, 0, 10)
    cors_origins: str = "*"
    frame_ancestors: str = ""  # as Content-Security-Policy takes them
    webhooks_allow_private: bool = False
    access_log: bool = False

    @property
    def public_path(self) -> str:
        """Returns the public URL's path, such as `/cards`, which may be empty."""
        return urlsplit(self.public_url).path

    @property
    def keep_ms(self) -> int:
        return round((self.keep_days or (365 if self.database_url else 30)) * 86_400_000)

    @property
    def start_within_ms(self) -> int:
        return round(self.start_within_hours * 3_600_000)


def read_config(environ: Mapping[str, str] = os.environ) -> Config:
    values: dict[str, Any] = {"redis_url": environ.get("REDIS_URL", "").strip()}
    for setting in fields(Config):
        name = f"MOOKAO_{setting.name.upper()}"
        if text := environ.get(name, "").strip():
            values[setting.name] = _read(name, text, setting.type, setting.metadata.get("range", (0, 0)))
    values["public_url"] = _read_public_url(values.get("public_url", ""))
    values["frame_ancestors"] = _read_frame_ancestors(values.get("frame_ancestors", ""))
    config = Config(**values)
    if not re.fullmatch(r"[\w.:-]{1,64}", config.redis_prefix, re.ASCII):
        raise BadSetting("MOOKAO_REDIS_PREFIX must be at most 64 letters, digits and the marks _ . : -")
    if config.redis_url:
        _check_redis_url(config.redis_url)
    if config.database_url and not re.match(
        r"postgres(ql)?://|sqlite:///(?!:memory:|$|\?)", config.database_url
    ):
        raise BadSetting(
            "The database URL must start with postgresql://, postgres://, or sqlite:/// and a file's path."
        )
    return config


def _read_public_url(text: str) -> str:
    """Checks the URL, and returns it with no slash at its end."""
    if not text:
        return ""
    match = re.fullmatch(r"(https?://[^\s/\\?#@]+)((?:/(?!\.\.?(?:/|$))[^/\\?#]+)*)/*", text, re.IGNORECASE)
    with suppress(ValueError):
        if match and urlsplit(text).port != 0:
            return match[1] + quote(match[2], safe="/%:@!$&()*+,;=")
    raise BadSetting(
        "MOOKAO_PUBLIC_URL must look like https://example.org or https://example.org/cards, "
        "with no password or query."
    )


def _read_frame_ancestors(text: str) -> str:
    origins = [origin.rstrip("/") for origin in text.replace(",", " ").split()]
    if origins in (["none"], ["'none'"]):
        return ""
    for origin in origins:
        if not re.fullmatch(_FRAME_ANCESTOR, origin, re.IGNORECASE | re.ASCII):
            raise BadSetting(
                "MOOKAO_FRAME_ANCESTORS takes origins, such as https://example.org or https://*.example.org, "
                f"in ASCII and with no path; or self, or *. {origin!r} is none of those."
            )
    return " ".join("'self'" if origin.lower() == "self" else origin for origin in origins)


def _check_redis_url(url: str) -> None:
    """Refuses a bad URL without quoting it, since it may hold a password."""
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise BadSetting("The Redis URL must start with redis://, rediss:// or unix://.")
    try:
        _ = urlsplit(url).port
    except ValueError:
        raise BadSetting(
            "The Redis URL has a bad host or port. Percent-encode marks in its password."
        ) from None


def _read(name: str, text: str, kind: Any, bounds: tuple[float, float]) -> Any:
    if kind is str:
        return text
    if kind is bool:
        if text.lower() not in _YES + _NO:
            raise BadSetting(f"{name} must be on or off, not {text!r}.")
        return text.lower() in _YES
    low, high = bounds
    with suppress(ValueError):
        if low <= kind(text) <= high:
            return kind(text)
    whole = "whole " if kind is int else ""
    raise BadSetting(f"{name} must be a {whole}number from {low:g} to {high:,.0f}, not {text!r}.")
