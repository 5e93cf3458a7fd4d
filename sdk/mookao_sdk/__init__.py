"""A client and bot runner for MooKao servers. `mookao_sdk.types` has the rest of the JSON's types."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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
from mookao_sdk.types import Event, Game, Hand, Move, Player, Result, Table
from mookao_sdk.version import __version__

# These are imported at their first use, so that running a bot offline loads neither requests nor asyncio.
_MODULES = {
    "AsyncClient": "async_client",
    "AsyncLive": "async_client",
    "Client": "client",
    "Live": "live.connection",
    "RosterItems": "routes.rosters",
}

if TYPE_CHECKING:
    from mookao_sdk.async_client import AsyncClient, AsyncLive
    from mookao_sdk.client import Client
    from mookao_sdk.live.connection import Live
    from mookao_sdk.routes.rosters import RosterItems
else:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES})


__all__ = [
    "ApiError",
    "AsyncClient",
    "AsyncLive",
    "Client",
    "Conflict",
    "Event",
    "Forbidden",
    "Game",
    "Hand",
    "IllegalMove",
    "InvalidRequest",
    "Live",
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
