"""A client and bot runner for MooKao servers. `mookao_sdk.types` has the rest of the JSON's types."""

from mookao_sdk.async_client import AsyncClient
from mookao_sdk.client import Client
from mookao_sdk.errors import (
    ApiError,
    Conflict,
    Forbidden,
    IllegalMove,
    InvalidRequest,
    MookaoError,
    NotFound,
    RateLimited,
    ServerError,
    StaleTurn,
    Unauthorized,
    Unreachable,
)
from mookao_sdk.routes.rosters import RosterItems
from mookao_sdk.types import Event, Game, Hand, Move, Player, Result, Table
from mookao_sdk.version import __version__

__all__ = [
    "ApiError",
    "AsyncClient",
    "Client",
    "Conflict",
    "Event",
    "Forbidden",
    "Game",
    "Hand",
    "IllegalMove",
    "InvalidRequest",
    "MookaoError",
    "Move",
    "NotFound",
    "Player",
    "RateLimited",
    "Result",
    "RosterItems",
    "ServerError",
    "StaleTurn",
    "Table",
    "Unauthorized",
    "Unreachable",
    "__version__",
]
