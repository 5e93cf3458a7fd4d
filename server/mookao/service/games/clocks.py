"""Handles what falls due in a game: a time-out, a house bot's move, or the end of waiting for players."""

from collections.abc import Callable, Collection
from copy import deepcopy
from functools import cache, partial
from typing import TypeVar

from mookao.bots.house import bot_due_at, bot_to_move
from mookao.clock import now_ms
from mookao.rules.draft import Draft
from mookao.rules.game import Game
from mookao.service import hosting, uptime
from mookao.service.backend import Backend
from mookao.service.games.fair_share import FairShare
from mookao.service.games.house_bots import play_quick_bots, play_safely
from mookao.service.players.presence import unseat_the_absent
from mookao.service.server_clock import LEAST_JUMP_MS
from mookao.store import heartbeat, players
from mookao.store.errors import StoreContended, StoreDown
from mookao.store.heartbeat import Heartbeat, Outages
from mookao.store.keys import Schedule

T = TypeVar("T")

# Small enough that a round of bots' moves holds up a clock for some tens of milliseconds.
_GAMES_AT_ONCE = 32
_BOT_MOVES_AT_ONCE = 16
_LEASE_MS = 1000
_THINKING_LEASE_MS = 5000
_LEAST_WAIT_FOR_HOST_MS = 10_000
_LADDER_WAITS_FOR_HOST_MS = 60_000


class Clocks:
    """This job of the worker times seats out, plays quick house bots, and aborts games that never start."""

    def __init__(self) -> None:
        self._due = FairShare(Schedule.GAMES, _GAMES_AT_ONCE, _LEASE_MS)

    def run(self, backend: Backend) -> float:
        """Handles some games that are due, and returns the seconds until the next is."""
        heartbeat.read(backend.db)  # learns of new partitions
        claimed, now = self._due.claim(backend), now_ms()
        last_beat = cache(lambda: uptime.web_seen_after(backend, now))
        settled = _change_each(backend, Schedule.GAMES, claimed, partial(_settle, backend, now, last_beat))
        for deadline in filter(None, settled.values()):
            backend.meter.observe("clock_lateness_seconds", "timeout", (now_ms() - deadline) / 1000)
        return self._due.seconds_until_due(backend)


class SlowBots:
    """This job of the worker plays the house bots that think for long, one move at a time."""

    def __init__(self) -> None:
        self._due = FairShare(Schedule.SLOW_BOTS, 1, _THINKING_LEASE_MS)

    def run(self, backend: Backend) -> float:
        heartbeat.read(backend.db)
        _change_each(backend, Schedule.SLOW_BOTS, self._due.claim(backend), partial(_think, backend))
        return self._due.seconds_until_due(backend)


def set_clocks(backend: Backend, game_ids: Collection[str], order: int, stop: bool) -> None:
    """Stops or resumes clocks. A tournament numbers each `order`, so that a late one undoes no newer one."""

    def follow(draft: Draft) -> None:
        game = draft.game
        if game.status != "playing" or game.clock_order >= order:
            return
        game.clock_order = order
        draft.touch()
        if stop and not game.clock_stopped_at:
            if (deadline := _fair_deadline(game, last_beat.outages)) > game.deadline:
                draft.reset_clock(deadline)
            draft.stop_clock()
        elif game.clock_stopped_at and not stop:
            draft.resume_clock()

    last_beat = heartbeat.read(backend.db)
    backend.games.change_many(game_ids, follow, live_only=True)


def check_before_move(backend: Backend, draft: Draft) -> None:
    """Does the worker's job for a seat that has a time for the whole game, just before it moves.

    Otherwise it would be charged for an outage, or could play on with no time left by outrunning the worker.
    """
    game = draft.game
    if game.clock_stopped_at:
        return
    deadline = _fair_deadline(game, backend.heartbeat.outages_since(game.clock_started_at))
    if deadline <= draft.now:
        draft.time_out()
    elif deadline > game.deadline:
        draft.reset_clock(deadline)


def _settle(backend: Backend, now: int, last_beat: Callable[[], Heartbeat], draft: Draft) -> int | None:
    """Does what is due in a game. Returns the deadline that was missed, if a seat was timed out."""
    game = draft.game
    _restart_if_begun_in_future(draft)
    if game.status == "waiting" and (game.expires_at or 0) <= draft.now:
        draft.abort()
    elif game.status == "waiting":
        unseat_the_absent(backend, draft)
    elif bot_to_move(game):
        if _must_wait_for_room(backend, game):
            return None
        play_quick_bots(draft, _BOT_MOVES_AT_ONCE)
    elif game.status == "playing" and game.deadline <= now and not game.clock_stopped_at:
        return _end_turn(backend, draft, last_beat())
    if not game.is_over:
        draft.touch()  # puts it back where it belongs in the schedule
    return None


def _restart_if_begun_in_future(draft: Draft) -> None:
    """After the server's clock was put back, the seat to move gets one whole turn, and not an hour more."""
    game = draft.game
    if (
        game.status == "playing"
        and not game.clock_stopped_at
        and game.clock_started_at > draft.now + LEAST_JUMP_MS
    ):
        draft.reset_clock(draft.now + game.turn_ms)
        game.turn_began_at = None


def _fair_deadline(game: Game, outages: Outages) -> int:
    return max(game.deadline, uptime.fair_deadline(game.clock_started_at, game.turn_ms, outages))


def _end_turn(backend: Backend, draft: Draft, last_beat: Heartbeat) -> int | None:
    deadline = _fair_deadline(draft.game, last_beat.outages)
    if deadline > draft.now:
        draft.reset_clock(deadline)
    elif last_beat.seen_at >= deadline:  # with no heartbeat since, an outage may be under way
        if draft.was_to_move and draft.was_to_move.host_id:
            _wait_for_host(backend, draft, last_beat)
            return None
        draft.time_out()
        if (seat := draft.was_to_move) and seat.standing_in and seat.owner_id:
            holder = players.load(backend.db, seat.player_id or "")
            seat.is_managed_bot = holder is not None and holder.kind == "bot"
        return deadline
    return None


def _wait_for_host(backend: Backend, draft: Draft, last_beat: Heartbeat) -> None:
    """Extends a hosted seat's turn: the host times its bots itself, so lateness is not the bot's fault."""
    game = draft.game
    host = hosting.last_check_in(backend, game.settings.club_id or "")
    gone_at = uptime.fair_deadline(host.seen_at if host else 0, _LADDER_WAITS_FOR_HOST_MS, last_beat.outages)
    cannot_start = host and draft.was_to_move and draft.was_to_move.submission_id in host.cannot_start
    if game.settings.ladder_id and (gone_at <= draft.now or cannot_start):
        draft.abort()
    else:  # each wait doubles, so that a long one adds few events
        draft.reset_clock(draft.now + max(draft.now - game.clock_started_at, _LEAST_WAIT_FOR_HOST_MS))


def _think(backend: Backend, draft: Draft) -> None:
    bot = bot_to_move(draft.game)
    _restart_if_begun_in_future(draft)
    if _must_wait_for_room(backend, draft.game):
        return
    if bot and bot.slow and bot_due_at(draft.game) <= draft.now:
        # The time spent thinking must not come off the next seat's clock.
        trial = Draft(deepcopy(draft.game), draft.revision, draft.now)
        play_safely(trial, bot)
        draft.now = now_ms()
        draft.house_move(trial.moves[0].move)
        play_quick_bots(draft, _BOT_MOVES_AT_ONCE)
    if not draft.game.is_over:
        draft.touch()


def _must_wait_for_room(backend: Backend, game: Game) -> bool:
    """House bots alone would fill Redis's reserve in seconds, and it is kept for games with players."""
    active = [game.seats[seat] for seat in game.position.active_seats()] if game.position else []
    has_players = any(seat.player_id and not seat.standing_in for seat in active)
    return not has_players and backend.memory.check_nearly_full()


def _change_each(
    backend: Backend, schedule: Schedule, game_ids: list[str], judge: Callable[[Draft], T]
) -> dict[str, T]:
    """Changes each game. One that fails is set aside for a minute, and holds up no other."""
    try:
        results = backend.games.change_many(game_ids, judge, live_only=True)
    except (StoreDown, StoreContended):
        raise
    except Exception as error:
        if len(game_ids) > 1:
            alone = (_change_each(backend, schedule, [game_id], judge) for game_id in game_ids)
            return {game_id: result for results in alone for game_id, result in results.items()}
        results = {}
        backend.games.note_damage(game_ids[0], type(error).__name__)  # its text may name cards
    backend.games.unschedule(schedule, set(game_ids) - results.keys())
    return results
