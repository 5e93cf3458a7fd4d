"""Bots that are handed in, and the work of the host that plays them."""

from typing import TypedDict

from mookao_sdk.types.ladders import Ladder
from mookao_sdk.types.rosters import ApiWarning


class BotSubmission(TypedDict):
    id: str
    player_id: str
    version: str
    file_name: str | None
    status: str  # checking, failed, active or replaced
    ladder_ids: list[str]  # the running ladders on which it is in play
    size: int
    log: str  # of its check
    created_at: str
    checked_at: str | None
    handed_in_by: str | None  # the admin who handed it in for its author, or None if the author did
    late: bool  # whether it was sent after its author's deadline, as that now stands
    warnings: list[ApiWarning]


class NewBotLog(TypedDict):
    game_id: str
    seat: int
    text: str


class BotLog(NewBotLog):
    submission_id: str


class LogsTaken(TypedDict):
    refused: list[str]  # games' ids


class HostToken(TypedDict):
    token: str


class HostWork(TypedDict):
    to_check: list[str]  # submissions' ids
    active: list[str]
    ladders: list[Ladder]
    to_enter: dict[str, list[str]]  # by ladder
