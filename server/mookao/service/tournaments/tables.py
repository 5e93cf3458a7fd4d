"""Keeps a tournament's tables busy. A game is first arranged in the tournament, and only then made."""

from collections.abc import Collection
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from mookao.clock import now_ms
from mookao.competition.rounds import seat_order
from mookao.rules.draft import Draft
from mookao.rules.game import Seat, new_game
from mookao.rules.registry import stored_options
from mookao.service import hosting
from mookao.service.backend import Backend
from mookao.service.capacity import Capacity, PlayerTaken
from mookao.service.games import clocks
from mookao.service.games.house_bots import answer_inline
from mookao.service.games.lifecycle import game_id_for, secret_seed
from mookao.service.games.live import abort_games, abort_unless_over
from mookao.service.tournaments import rating
from mookao.service.tournaments.changes import change, change_once
from mookao.store import players
from mookao.store.ids import new_dedup_id
from mookao.store.redis.commit import Stored
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Fixture, GameTask, Table, TableId, Tournament

_AT_ONCE = 64
_BUSY_PLAYERS_WAIT_MS = 500


class _Filled(Enum):
    DONE = auto()
    PLAYERS_BUSY = auto()  # with `max_games` in other events, whose ends this one doesn't hear of
    NO_MORE_NOW = auto()  # the tournament may start no more games in this step


def arrange_games(backend: Backend, stored: Stored[Tournament]) -> None:
    """If Redis is nearly full, no game is started, and the tournament is due again when its lease ends."""
    if not backend.memory.check_nearly_full():
        with suppress(PlayerTaken):  # it is due again then too
            change_once(backend, stored, partial(_fill_ready_tables, backend))


def queue_replay(backend: Backend, draft: TournamentDraft) -> None:
    """A table of an earlier round replays its void game alone, since its entrants sit at other tables too."""
    draft.add_ready(draft.tournament.postponed.pop(0))


def reopen_table(draft: TournamentDraft, entrant_id: str) -> None:
    """Gives the table of an entrant who is back in the last round the games that it had given up."""
    tournament = draft.tournament
    [paired] = queries.rounds(draft.db, tournament.id, tournament.round, tournament.round)
    own = [(tournament.round, n) for n, table in enumerate(paired.tables, 1) if entrant_id in table]
    for table_id, table in draft.tables(own).items():
        if table.undealt:
            tournament.games_unstarted += table.undealt
            table.started, table.undealt = table.started - table.undealt, 0
            draft.add_ready(table_id)


def run_game_tasks(backend: Backend, stored: Stored[Tournament]) -> None:
    """Makes and stops the queued games. Each can be done twice, and in either order."""
    tournament = stored.value
    # Later tasks may be for a later order to the clocks than this copy of the tournament knows.
    tasks = queries.tasks(backend.db, tournament.id, min(_AT_ONCE, tournament.tasks))
    fixtures = queries.fixtures(backend.db, tournament.id, {task.game_id for task in tasks})
    entrants = queries.entrants(backend.db, tournament.id, (e for f in fixtures.values() for e in f.entrants))
    stopped = {task.game_id for task in tasks if task.stop}
    hosted = hosting.hosted(backend, tournament.club_id, (entrant.player_id for entrant in entrants.values()))

    def draft_of(task: GameTask) -> Draft:
        seated = [entrants[e] for e in fixtures[task.game_id].entrants]
        draft = _deal(tournament, task.game_id, seated, hosted, rating.pool_for(backend, tournament, seated))
        (abort_unless_over if task.game_id in stopped else answer_inline)(draft)
        return draft

    def mark_done(draft: TournamentDraft) -> None:
        if draft.tournament.tasks_done == tournament.tasks_done:  # else another worker was quicker
            draft.take_tasks(len(tasks))

    abort_games(backend, stopped)  # This comes before any replay begins.
    there_already = backend.games.add(list(map(draft_of, {c.game_id: c for c in tasks}.values())))
    abort_games(backend, stopped & there_already)
    set_clocks(backend, tournament, fixtures.keys() - stopped)
    change(backend, tournament.id, mark_done)


def set_clocks(backend: Backend, tournament: Tournament, game_ids: Collection[str]) -> None:
    if tournament.clock_orders:
        clocks.set_clocks(backend, game_ids, tournament.clock_orders, tournament.is_clock_stopped)


def _fill_ready_tables(backend: Backend, draft: TournamentDraft) -> None:
    tournament = draft.tournament
    ready = queries.ready_tables(backend.db, tournament.id, _AT_ONCE)
    tables = draft.tables(ready)
    entrants = queries.entrants(backend.db, tournament.id, (e for t in tables.values() for e in t.entrants))
    people = players.load_many(backend.db, (entrant.player_id for entrant in entrants.values()))
    most = {player.id: player.max_games for player in people.values() if player.max_games}
    hosted = hosting.hosted(backend, tournament.club_id, most)
    capacity = Capacity(backend, tournament.id, {key: most[key] for key in most.keys() - hosted})
    most_live = min(backend.config.max_live_games, tournament.games_live + _AT_ONCE)
    arranged_before, filled, waiting = tournament.games_arranged, 0, []
    for table_id in ready:
        present = [entrants[e] for e in tables[table_id].entrants if entrants[e].left is None]
        outcome = _fill(backend, draft, table_id, present, capacity, most_live)
        if outcome is _Filled.NO_MORE_NOW:
            break
        filled += 1
        waiting += [table_id] * (outcome is _Filled.PLAYERS_BUSY)
    capacity.save()
    draft.take_ready(filled)
    for table_id in dict.fromkeys(waiting):
        draft.add_ready(table_id)
    if waiting and tournament.games_arranged == arranged_before:
        tournament.arrange_at = draft.now + _BUSY_PLAYERS_WAIT_MS


def _fill(
    backend: Backend,
    draft: TournamentDraft,
    table_id: TableId,
    present: list[Entrant],
    capacity: Capacity,
    most_live: int,
) -> _Filled:
    tournament, options = draft.tournament, draft.tournament.options
    table = draft.tables([table_id])[table_id]
    in_round = [entrant for entrant in present if entrant.can_sit_in(tournament, table_id[0])]
    _give_up_unplayable(tournament, table, len(present), len(in_round))
    while table.live < options.parallel_games and (table.replays or table.started < options.games_per_table):
        if tournament.games_live >= most_live:
            return _Filled.NO_MORE_NOW
        game_id, seated = game_id_for(backend, new_dedup_id()), present if table.replays else in_round
        if not capacity.take((entrant.player_id for entrant in seated), game_id):
            return _Filled.DONE if table.live else _Filled.PLAYERS_BUSY
        replaces: str | None = None
        if table.replays:
            number, replaces = table.replays.pop(0)
        else:
            number = table.started = table.started + 1
        table.live += 1
        tournament.games_unstarted -= 1
        seats = seat_order([entrant.id for entrant in seated], number - 1)
        draft.add_fixture(Fixture(game_id, tournament.games_arranged, table_id, number, seats, replaces))
    return _Filled.DONE


def _give_up_unplayable(tournament: Tournament, table: Table, for_replays: int, for_round: int) -> None:
    if for_replays < 2:
        tournament.games_unstarted -= len(table.replays)
        table.replays = []
    if for_round < 2:
        undealt = tournament.options.games_per_table - table.started
        tournament.games_unstarted -= undealt
        table.started, table.undealt = table.started + undealt, table.undealt + undealt


def _deal(
    tournament: Tournament, game_id: str, seated: list[Entrant], hosted: dict[str, str], pool_id: str | None
) -> Draft:
    options = tournament.options
    game = new_game(
        game_id,
        options.ruleset,
        len(seated),
        secret_seed(),
        now_ms(),
        rules=stored_options(options.ruleset, options.rules),
        turn_ms=options.turn_ms,
        max_timeouts=options.max_timeouts,
        pace_ms=options.pace_ms,
        stand_in=options.stand_in,
        metadata=options.metadata,
        first_seat=0,  # the seats rotate, so everyone starts as often
        tournament_id=tournament.id,
        club_id=tournament.club_id,
        rated=pool_id is not None,
        pool_id=pool_id,
    )
    game.clock_order = tournament.clock_orders - tournament.is_clock_stopped
    draft = Draft.new(game)
    for number, entrant in enumerate(seated):
        seat = Seat(entrant.player_id, owner_id=entrant.owner_id, bot=entrant.bot, label=entrant.label)
        draft.seat(number, hosting.with_host(seat, tournament.club_id, hosted.get(entrant.player_id or "")))
    return draft
