"""Keeping the tables busy. A game is first arranged in the tournament, and only then made."""

import json
from functools import partial

from mookao.clock import now_ms
from mookao.competition.ratings import Contender, may_be_rated
from mookao.competition.rounds import seat_order
from mookao.rules.draft import Draft
from mookao.rules.game import Seat, new_game
from mookao.service import limits
from mookao.service.backend import Backend
from mookao.service.games.house_bots import answer_inline
from mookao.service.games.lifecycle import game_id_for, secret_seed
from mookao.service.tournaments.changes import change, change_once
from mookao.store.ids import new_dedup_id
from mookao.store.redis.commit import Stored
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Fixture, GameTask, Table, TableId, Tournament

_AT_ONCE = 64


def arrange_games(backend: Backend, stored: Stored[Tournament]) -> None:
    """If Redis is nearly full, no game is started, and the tournament is due again when its lease ends."""
    if not limits.measure_memory(backend):
        change_once(backend, stored, partial(_fill_ready_tables, backend))


def queue_replay(backend: Backend, draft: TournamentDraft) -> None:
    """A table of an earlier round replays its void game alone, since its entrants sit at other tables too."""
    draft.add_ready(draft.tournament.postponed.pop(0))


def run_game_tasks(backend: Backend, stored: Stored[Tournament]) -> None:
    """Making and stopping a game can each be done twice, and in either order."""
    tournament = stored.value
    tasks = queries.tasks(backend.db, tournament.id, _AT_ONCE)
    fixtures = queries.fixtures(backend.db, tournament.id, {task.game_id for task in tasks})
    entrants = queries.entrants(backend.db, tournament.id, (e for f in fixtures.values() for e in f.entrants))
    stopped = {task.game_id for task in tasks if task.stop}

    def stop(draft: Draft) -> None:
        if not draft.game.is_over:
            draft.abort()

    def draft_of(task: GameTask) -> Draft:
        draft = _deal(tournament, task.game_id, [entrants[e] for e in fixtures[task.game_id].entrants])
        (stop if task.game_id in stopped else answer_inline)(draft)
        return draft

    def mark_done(draft: TournamentDraft) -> None:
        if draft.tournament.tasks_done == tournament.tasks_done:  # else another worker was quicker
            draft.take_tasks(len(tasks))

    backend.games.change_many(stopped, stop, live_only=True)  # before any replay begins
    for game_id in filter(backend.games.is_damaged, stopped):
        backend.games.delete(game_id)  # an aborted game takes its place
    there_already = backend.games.add(list(map(draft_of, {c.game_id: c for c in tasks}.values())))
    backend.games.change_many(stopped & there_already, stop, live_only=True)
    change(backend, tournament.id, mark_done)


def _fill_ready_tables(backend: Backend, draft: TournamentDraft) -> None:
    tournament = draft.tournament
    ready = queries.ready_tables(backend.db, tournament.id, _AT_ONCE)
    tables = draft.tables(ready)
    entrants = queries.entrants(backend.db, tournament.id, (e for t in tables.values() for e in t.entrants))
    most_live = min(backend.config.max_live_games, tournament.games_live + _AT_ONCE)
    filled = 0
    for table_id in ready:
        present = [entrant for entrant in tables[table_id].entrants if entrants[entrant].left is None]
        if not _fill(backend, draft, table_id, tables[table_id], present, most_live):
            break
        filled += 1
    draft.take_ready(filled)


def _fill(
    backend: Backend,
    draft: TournamentDraft,
    table_id: TableId,
    table: Table,
    present: list[str],
    most_live: int,
) -> bool:
    """False if the table has room for more games than may be started now."""
    tournament, options = draft.tournament, draft.tournament.options
    if len(present) < 2:
        tournament.games_unstarted -= len(table.replays) + options.games_per_table - table.started
        table.replays, table.started = [], options.games_per_table
    while table.live < options.parallel_games and (table.replays or table.started < options.games_per_table):
        if tournament.games_live >= most_live:
            return False
        replaces: str | None = None
        if table.replays:
            number, replaces = table.replays.pop(0)
        else:
            number = table.started = table.started + 1
        table.live += 1
        tournament.games_unstarted -= 1
        game_id, seats = game_id_for(backend, new_dedup_id()), seat_order(present, number - 1)
        draft.add_fixture(Fixture(game_id, tournament.games_arranged, table_id, number, seats, replaces))
    return True


def _deal(tournament: Tournament, game_id: str, seated: list[Entrant]) -> Draft:
    options = tournament.options
    contenders = [Contender(entrant.player_id, entrant.behind) for entrant in seated]
    game = new_game(
        game_id,
        options.ruleset,
        len(seated),
        secret_seed(),
        now_ms(),
        rules=json.loads(options.rules),
        turn_ms=options.turn_ms,
        max_timeouts=options.max_timeouts,
        first_seat=0,  # the seats rotate, so everyone starts as often
        tournament_id=tournament.id,
        rated=may_be_rated(contenders, arranged=options.rated, fixed_deal=False),
    )
    draft = Draft.new(game)
    for number, entrant in enumerate(seated):
        draft.seat(
            number, Seat(entrant.player_id, owner_id=entrant.owner_id, bot=entrant.bot, label=entrant.label)
        )
    return draft
