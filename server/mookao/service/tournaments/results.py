"""Counts a game that has ended, and takes a void one back out."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from mookao.competition.tally import Tally, table_tallies
from mookao.pacing import paced, paced_chunks
from mookao.rules.counting import counted_result
from mookao.rules.events import TimedOut
from mookao.rules.game import Game
from mookao.service import ratings
from mookao.service.backend import Backend
from mookao.service.tournaments.changes import change, take_out
from mookao.store.errors import StoreDown
from mookao.store.keys import Stream
from mookao.store.redis import queues
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Fixture, GameTask, Void

Timeouts = dict[str, list[int]]  # by game, and then by seat. A game with none is left out.

_AT_ONCE = 100

log = logging.getLogger(__name__)


def take_results(backend: Backend) -> float:
    """Rates and counts the games that have ended. Doing either twice changes nothing."""
    queue = queues.Queue(backend.db, Stream.RESULTS)
    items = queue.take(_AT_ONCE)
    ended, failed = backend.games.load_available({item.content.decode() for item in items})
    groups = defaultdict(list)
    for game in sorted(ended.values(), key=lambda game: game.ended_at or 0):
        groups[game.settings.tournament_id or game.id].append(game)
    for group in groups.values():
        try:
            _take(backend, group)
        except StoreDown:
            raise
        except Exception:  # it comes round again, and holds up no other tournament
            log.exception("A result could not be counted", extra={"game": group[0].id})
            failed |= {game.id for game in group}
    queue.finish([item for item in items if item.content.decode() not in failed])
    return 0 if items else math.inf


def count(ended: Sequence[Game], timeouts: Timeouts, draft: TournamentDraft) -> None:
    fixtures = draft.fixtures(game.id for game in ended)
    tables = draft.tables(fixture.table for fixture in fixtures.values())
    draft.entrants(entrant for table in tables.values() for entrant in table.entrants)
    for game in ended:
        fixture = fixtures.get(game.id)
        if fixture is None or not fixture.is_live or game.ended_at is None:
            continue
        _free_table(draft, fixture)
        if game.status == "finished":
            fixture.ended_at = game.ended_at
            fixture.places, fixture.forfeits, put_last = counted_result(game)
            fixture.put_last = put_last if any(put_last) else []
            fixture.faults = [seat.faults for seat in game.seats] if game.has_faults else []
            fixture.timeouts = timeouts.get(game.id, [])
            for entrant, forfeited in _add_up(draft, fixture, 1):
                _note_attendance(draft, entrant, forfeited, fixture, game.started_at or 0)
        elif _needs_replay(draft, fixture):
            void(
                draft,
                fixture,
                Void("It was aborted, and a knockout needs its result.", draft.now, replay=True),
            )


def count_old_timeouts(backend: Backend, tournament_id: str) -> None:
    """Adds time-outs, once, to the tallies of a tournament that an earlier release counted without them."""

    def add(found: Timeouts, draft: TournamentDraft) -> None:
        for fixture in draft.fixtures(found).values():
            if not (fixture.timeouts or fixture.void):
                _add_up(draft, fixture, -1)
                fixture.timeouts = found[fixture.game_id]
                _add_up(draft, fixture, 1)

    counted = [f.game_id for f in queries.all_fixtures(backend.db, tournament_id) if f.places]
    for some in paced_chunks(counted, _AT_ONCE):
        if found := _timeouts(backend, backend.games.load_many(some).values()):
            change(backend, tournament_id, partial(add, found))
    change(backend, tournament_id, lambda draft: setattr(draft.tournament, "has_timeouts", True))


def void(draft: TournamentDraft, fixture: Fixture, why: Void) -> None:
    tournament = draft.tournament
    fixture.void = why
    draft.add_void(fixture.game_id)
    if fixture.is_live:
        _free_table(draft, fixture)
        draft.add_task(GameTask(fixture.game_id, stop=True))
    elif fixture.places:
        for entrant, forfeited in _add_up(draft, fixture, -1):
            if forfeited and fixture.ended_at >= entrant.last_played_at and entrant.id not in fixture.excused:
                entrant.forfeits_in_a_row = max(0, entrant.forfeits_in_a_row - 1)
    if why.replay:
        draft.tables([fixture.table])[fixture.table].replays.append((fixture.number, fixture.game_id))
        tournament.games_unstarted += 1
        if fixture.table[0] == tournament.round:
            draft.add_ready(fixture.table)
        else:  # its entrants sit at other tables just now
            tournament.postponed.append(fixture.table)


def entrants_at(draft: TournamentDraft, fixture: Fixture) -> list[Entrant]:
    """Returns all who were paired at the game's table, whether they are still there or not."""
    return list(draft.entrants(draft.tables([fixture.table])[fixture.table].entrants).values())


def _needs_replay(draft: TournamentDraft, aborted: Fixture) -> bool:
    """A knockout replays an aborted game, or whoever aborted it could have had lots decide who goes on."""
    is_knockout = draft.tournament.is_open and draft.tournament.options.format == "knockout"
    return is_knockout and sum(entrant.left is None for entrant in entrants_at(draft, aborted)) > 1


def _take(backend: Backend, ended: list[Game]) -> None:
    for game in ended:
        ratings.rate(backend, game)
    tournament_id = ended[0].settings.tournament_id
    if tournament_id and queries.load(backend.db, tournament_id):
        for some in paced_chunks(ended, _AT_ONCE):
            change(backend, tournament_id, partial(count, some, _timeouts(backend, some)))


def _timeouts(backend: Backend, games: Iterable[Game]) -> Timeouts:
    found = {}
    for game in paced(game for game in games if any(seat.has_timed_out for seat in game.seats)):
        [log] = backend.games.read_events([(game.id, 1, game.version)])
        seats = [logged.event.seat for logged in log if isinstance(logged.event, TimedOut)]
        found[game.id] = list(map(seats.count, range(len(game.seats))))
    return found


def _free_table(draft: TournamentDraft, fixture: Fixture) -> None:
    table = draft.tables([fixture.table])[fixture.table]
    table.live -= 1
    draft.end_fixture(fixture)
    if table.replays or table.started < draft.tournament.options.games_per_table:
        draft.add_ready(fixture.table)


def _add_up(draft: TournamentDraft, fixture: Fixture, sign: int) -> list[tuple[Entrant, bool]]:
    """Adds a game to the tallies, or with -1 takes it out. Returns each entrant, and if it forfeited."""
    seated = list(draft.entrants(fixture.entrants).values())
    draft.tournament.games_counted += sign
    is_knockout = draft.tournament.options.format == "knockout"  # where one who has left is out anyway
    table = seated if is_knockout else entrants_at(draft, fixture)
    tallies = table_tallies(
        [entrant.id for entrant in table],
        fixture.entrants,
        fixture.places,
        fixture.forfeits,
        fixture.put_last,
    )
    for what, by_seat in (("faults", fixture.faults), ("timeouts", fixture.timeouts)):
        for entrant_id, number in zip(fixture.entrants, by_seat, strict=False):
            tallies[entrant_id] += Tally({what: number})
    for entrant in table:
        added = tallies[entrant.id] if sign > 0 else -tallies[entrant.id]
        entrant.counts = dict((Tally(entrant.counts) + added).counts)
        if is_knockout:
            entrant.round_counts = dict((Tally(entrant.round_counts) + added).counts)
    return list(zip(seated, fixture.forfeits, strict=True))


def _note_attendance(
    draft: TournamentDraft, entrant: Entrant, forfeited: bool, fixture: Fixture, started_at: int
) -> None:
    if not forfeited:
        entrant.forfeits_in_a_row, entrant.last_played_at = 0, fixture.ended_at
        return
    if started_at < entrant.last_forfeit_at:  # games that ran at the same time are one absence
        fixture.excused.append(entrant.id)
        return
    entrant.forfeits_in_a_row, entrant.last_forfeit_at = entrant.forfeits_in_a_row + 1, fixture.ended_at
    if entrant.left is None and entrant.forfeits_in_a_row >= draft.tournament.options.drop_after_forfeits:
        take_out(draft, entrant, "dropped")
