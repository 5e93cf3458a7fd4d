"""What falls due in a game: a time-out, a house bot's move, or the end of waiting for players."""

import math
from collections.abc import Container
from copy import deepcopy
from functools import cache

from mookao.bots.house import bot_to_move
from mookao.service import presence
from mookao.service.backend import Backend, now_ms
from mookao.service.changes import bot_due_at, change_games
from mookao.service.house import play_quick_bots, play_safely
from mookao.store import due, heartbeat
from mookao.store.game_commit import Draft

# Small enough that a round of bots' moves holds up a clock for some tens of milliseconds.
_GAMES_AT_ONCE = 32
_BOT_MOVES_AT_ONCE = 16
_LEASE_MS = 1000
_THINKING_LEASE_MS = 5000
# After an outage, clients need a moment to notice that the server is back.
RECONNECT_MS = 5000


def run_clocks(backend: Backend) -> float:
    """One round of all that is quick and due. Returns the seconds until the next is."""
    heartbeat.read(backend.db)  # learns of new partitions
    now = now_ms()
    earliest = due.next_due(backend.db, due.QUICK)
    for partition in (partition for partition, at in earliest.items() if at <= now):
        _settle(backend, partition)
    return _until(earliest)


def run_slow_bots(backend: Backend) -> float:
    """One move in each partition. Returns the seconds until the next is due."""

    def think(draft: Draft) -> None:
        bot = bot_to_move(draft.game)
        if bot and bot.slow and bot_due_at(draft.game) <= draft.now:
            # The time spent thinking must not come off the next seat's clock.
            trial = Draft(deepcopy(draft.game), draft.trail, draft.now)
            play_safely(trial, bot)
            draft.now = now_ms()
            draft.move(trial.moves[0].seat, trial.moves[0].move)
            play_quick_bots(draft, _BOT_MOVES_AT_ONCE)
        draft.edited = not draft.game.is_over

    heartbeat.read(backend.db)
    earliest = due.next_due(backend.db, due.SLOW)
    for partition in (partition for partition, at in earliest.items() if at <= now_ms()):
        claimed = due.claim(backend.db, partition, due.SLOW, now_ms(), 1, _THINKING_LEASE_MS)
        _forget_vanished(backend, partition, due.SLOW, claimed, change_games(backend, claimed, think))
    return _until(earliest)


def _settle(backend: Backend, partition: int) -> None:
    now = now_ms()
    pulse = cache(lambda: presence.web_seen_after(backend, now))

    def change(draft: Draft) -> int | None:
        """Returns the deadline, if it timed a seat out."""
        game, deadline = draft.game, draft.game.deadline
        if game.status == "waiting" and (game.expires_at or 0) <= draft.now:
            draft.abort()
        elif bot_to_move(game):
            play_quick_bots(draft, _BOT_MOVES_AT_ONCE)
        elif game.status == "playing" and deadline <= now:
            if pulse().seen_at < deadline:
                return None  # nobody could have moved; its lease brings it back
            afresh = pulse().up_since + RECONNECT_MS + game.settings.turn_ms
            if game.clock_started_at < pulse().up_since and afresh > draft.now:
                draft.reset_clock(afresh)
                return None
            draft.time_out()
            return deadline
        draft.edited = not game.is_over  # puts it back where it belongs in the index
        return None

    claimed = due.claim(backend.db, partition, due.QUICK, now, _GAMES_AT_ONCE, _LEASE_MS)
    settled = change_games(backend, claimed, change)
    _forget_vanished(backend, partition, due.QUICK, claimed, settled)
    for deadline in filter(None, settled.values()):
        backend.meter.observe("clock_lateness_seconds", "timeout", (now_ms() - deadline) / 1000)


def _forget_vanished(
    backend: Backend, partition: int, index: str, claimed: list[str], found: Container[str]
) -> None:
    if vanished := [game_id for game_id in claimed if game_id not in found]:
        due.forget(backend.db, partition, index, vanished)


def _until(earliest: dict[int, int]) -> float:
    return (min(earliest.values()) - now_ms()) / 1000 if earliest else math.inf
