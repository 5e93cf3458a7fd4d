"""Shares a worker among the people whose games are due, so that nobody waits behind another's hundreds."""

import time
from collections import defaultdict, deque
from itertools import count

from mookao.clock import now_ms
from mookao.rules.game import Game
from mookao.service.backend import Backend
from mookao.store.ids import partition_of
from mookao.store.keys import Schedule
from mookao.store.redis import schedules

_MOST_SEEN = 20_000  # of each partition's due games
_REFRESH_SECONDS = 0.05  # a game that falls due behind a backlog goes unseen for this long
_MOST_REMEMBERED = 50_000


class FairShare:
    """Takes due games from each owner in turn, and each owner's in the order in which they fell due."""

    def __init__(self, schedule: Schedule, at_once: int, lease_ms: int) -> None:
        self.schedule = schedule
        self._at_once = at_once
        self._lease_ms = lease_ms
        self._owners: dict[str, str] = {}  # by game
        self._queues: dict[str, deque[str]] = {}  # by owner
        self._served: dict[str, int] = {}  # by owner: greater is later
        self._turns = count(1)
        self._refresh_at = 0.0

    def claim(self, backend: Backend) -> list[str]:
        if not self._queues or time.monotonic() > self._refresh_at:
            self._refresh(backend)
        by_partition = defaultdict(list)
        for game_id in self._pick():
            by_partition[partition_of(game_id) or 0].append(game_id)
        return schedules.claim_these(backend.db, self.schedule, by_partition, now_ms(), self._lease_ms)

    def seconds_until_due(self, backend: Backend) -> float:
        return 0 if self._queues else schedules.seconds_until_due(backend.db, self.schedule)

    def _refresh(self, backend: Backend) -> None:
        due = schedules.all_due(backend.db, self.schedule, now_ms(), _MOST_SEEN)
        if len(self._owners) > _MOST_REMEMBERED:
            self._owners = {game_id: self._owners[game_id] for game_id in due if game_id in self._owners}
            self._served.clear()
        if len(due) > self._at_once:  # else all are taken at once, whoever's they are
            unknown = backend.games.load_many(game_id for game_id in due if game_id not in self._owners)
            self._owners |= {game.id: _owner_of(game) for game in unknown.values()}
        self._queues = defaultdict(deque)
        for game_id in due:
            self._queues[self._owners.get(game_id, "")].append(game_id)
        self._refresh_at = time.monotonic() + _REFRESH_SECONDS

    def _pick(self) -> list[str]:
        owners = deque(sorted(self._queues, key=lambda owner: self._served.get(owner, 0)))
        picked: list[str] = []
        while owners and len(picked) < self._at_once:
            owner = owners.popleft()
            picked.append(self._queues[owner].popleft())
            self._served[owner] = next(self._turns)
            if self._queues[owner]:
                owners.append(owner)
            else:
                del self._queues[owner]
        return picked


def _owner_of(game: Game) -> str:
    """Returns whose share a game uses. Managed players use their owner's, so making more gains nothing."""
    settings = game.settings
    maker = settings.creator_owner_id or settings.creator_id
    return settings.tournament_id or maker or settings.club_id or "matchmaking"
