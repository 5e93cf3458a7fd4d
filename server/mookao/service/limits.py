"""Enforces rates and quotas on registering and creating. A move is never limited."""

from collections.abc import Callable

from mookao.service.backend import Backend
from mookao.service.problems import Problem, storage_problem
from mookao.store import rate_limits
from mookao.store.errors import StoreFull
from mookao.store.games import lists
from mookao.store.players import Player

_HOUR_MS = 3_600_000
_QUOTA_RETRY_SECONDS = 60


def spend(backend: Backend, what: str, who: str, per_hour: int, amount: int = 1) -> None:
    """Counts towards an hourly limit. `what` is a plural for the message; `who` is an id or an address."""
    if not backend.config.rate_limits:
        return
    if wait_ms := rate_limits.spend(backend.db, what.replace(" ", "-"), who, amount, per_hour, _HOUR_MS):
        raise Problem(
            429, "rate_limited", f"The limit is {per_hour} {what} an hour.", retry_after=wait_ms / 1000
        )


def check_quota(backend: Backend, what: str, most: int, count: Callable[[], int]) -> None:
    if backend.config.rate_limits and count() >= most:
        detail = f"You have reached the limit of {most} {what}."
        raise Problem(429, "quota_exceeded", detail, retry_after=_QUOTA_RETRY_SECONDS)


def check_room(backend: Backend) -> None:
    """Refuses to make anything new while Redis is nearly full."""
    if backend.memory.is_nearly_full:
        raise storage_problem(StoreFull())


def check_live_games(backend: Backend, player: Player) -> None:
    most = backend.config.max_live_games
    check_quota(backend, "live games", most, lambda: lists.count_live(backend.db, player.id))


def allow_new_game(backend: Backend, player: Player) -> None:
    check_room(backend)
    check_live_games(backend, player)
    # An owner answers for its players, or making more of them would lift the limit.
    spend(backend, "new games", player.answerable_id, backend.config.games_per_hour)
