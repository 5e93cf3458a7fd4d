"""The API's JSON as TypedDicts, named as in the OpenAPI document. At run time they are plain dicts."""

from mookao_sdk.types.catalogue import Bot, Health, Option, Ruleset
from mookao_sdk.types.games import (
    Event,
    Game,
    GameSettings,
    Hand,
    LoggedMove,
    Move,
    Pending,
    Record,
    RecordSeat,
    Result,
    Seat,
    Setup,
    Table,
)
from mookao_sdk.types.moves import BatchMove, DryRun, FieldError, MoveMade, MoveResult, Turns
from mookao_sdk.types.players import Player, PlayerWithToken, Rating

__all__ = [
    "BatchMove",
    "Bot",
    "DryRun",
    "Event",
    "FieldError",
    "Game",
    "GameSettings",
    "Hand",
    "Health",
    "LoggedMove",
    "Move",
    "MoveMade",
    "MoveResult",
    "Option",
    "Pending",
    "Player",
    "PlayerWithToken",
    "Rating",
    "Record",
    "RecordSeat",
    "Result",
    "Ruleset",
    "Seat",
    "Setup",
    "Table",
    "Turns",
]
