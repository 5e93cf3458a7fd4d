"""What the live connection sends."""

from typing import Literal, NotRequired, TypedDict

from mookao_sdk.types.games import Event, Hand, Result, Seat, Table


class LiveFollowing(TypedDict):
    type: Literal["following"]
    topic: str
    finished_cursor: NotRequired[str]


class LiveTurns(TypedDict):
    type: Literal["turns"]
    turns: list[Hand]


class LiveFinished(TypedDict):
    type: Literal["finished"]
    finished: list[Hand]
    finished_cursor: str


class LiveGameState(TypedDict):
    status: str
    version: int
    seats: list[Seat]
    table: Table | None
    result: Result | None
    hands: list[Hand]  # of your own seats


class LiveEvents(TypedDict):
    type: Literal["events"]
    game_id: str
    events: list[Event]
    state: NotRequired[LiveGameState]  # if you asked for it, once you are up to date


class WebhookData(TypedDict, total=False):
    """What a notice holds, here as in a webhook."""

    game_id: str
    seq: int
    seats: list[Seat]
    metadata: dict[str, str]
    ruleset: str
    tournament_id: str | None
    seat: int
    player_id: str | None
    deadline: str
    has_drawn: bool
    result: Result | None
    digest: str | None
    next_game_id: str
    name: str
    status: str
    round: int
    club_id: str | None
    ladder_id: str
    submission_id: str
    pool_id: str
    starts_at: str | None
    cancel_reason: str | None
    webhook_id: str


class LiveNotice(TypedDict):
    type: Literal["notice"]
    topic: str
    event: str  # such as challenge.created
    data: WebhookData


# The other messages are answers, which `Live`'s methods return or raise.
LiveMessage = LiveFollowing | LiveTurns | LiveFinished | LiveEvents | LiveNotice
