"""What a server offers."""

from typing import Any, NotRequired, TypedDict


class Option(TypedDict):
    name: str
    type: str
    default: Any
    description: str
    minimum: int | None
    maximum: int | None
    choices: list[str] | None


class Ruleset(TypedDict):
    name: str
    title: str
    min_seats: int
    max_seats: int
    options: list[Option]
    presets: dict[str, dict[str, Any]]
    cards: list[str]


class Guide(TypedDict):
    markdown: str


class Bot(TypedDict):
    name: str
    description: str


class Health(TypedDict):
    status: str
    version: str
    public_url: NotRequired[str]
    workers: NotRequired[int]  # from `get_readiness`
    history: NotRequired[str]  # likewise: "ok", "read_only", "away" or "off"
    redis: NotRequired[str]  # likewise: "ok" or "evicts"
