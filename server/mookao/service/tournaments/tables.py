"""Keeping the tables busy. A game is first arranged in the tournament, and only then made."""

import json

from mookao.competition.ratings import Contender, may_be_rated
from mookao.competition.rounds import seat_order
from mookao.rules.game import Seat, new_game
from mookao.service import limits
from mookao.service.backend import Backend, now_ms
from mookao.service.changes import change_games, draft_new, save_new
from mookao.service.games import game_id_for, secret_seed
from mookao.service.house import answer_inline
from mookao.service.problems import Problem
from mookao.service.tournaments.ledger import change
from mookao.store import counters, tournaments
from mookao.store.game_commit import Draft
from mookao.store.ids import new_ticket
from mookao.store.tournament_commit import Ledger
from mookao.store.tournament_state import Chore, Entrant, Fixture, Table, TableId, Tournament

_AT_ONCE = 64


def keep_busy(backend: Backend, tournament: Tournament) -> None:
    """One short step. If Redis is nearly full, no game is started, and the lease brings it back."""
    if not tournament.chores and _has_room(backend):
        tournament = change(backend, tournament.id, lambda ledger: arrange_games(backend, ledger))
    if tournament.chores:
        do_chores(backend, tournament)


def arrange_games(backend: Backend, ledger: Ledger) -> Tournament:
    tournament = ledger.tournament
    if tournament.status != "running":
        return tournament
    if not tournament.ready:
        if tournament.postponed and not tournament.games_live:
            ledger.add_ready(tournament.postponed.pop(0))
        return tournament
    ready = tournaments.ready_tables(backend.db, tournament.id, _AT_ONCE)
    tables = ledger.tables(ready)
    entrants = tournaments.entrants(
        backend.db, tournament.id, (e for t in tables.values() for e in t.entrants)
    )
    most_live = min(backend.config.max_live_games, tournament.games_live + _AT_ONCE)
    filled = 0
    for table_id in ready:
        present = [entrant for entrant in tables[table_id].entrants if entrants[entrant].left is None]
        if not _fill(backend, ledger, table_id, tables[table_id], present, most_live):
            break
        filled += 1
    ledger.take_ready(filled)
    return tournament


def do_chores(backend: Backend, tournament: Tournament) -> None:
    """Making and stopping a game can each be done twice, and in either order."""
    chores = tournaments.chores(backend.db, tournament.id, _AT_ONCE)
    fixtures = tournaments.fixtures(backend.db, tournament.id, {chore.game_id for chore in chores})
    entrants = tournaments.entrants(
        backend.db, tournament.id, (e for f in fixtures.values() for e in f.entrants)
    )
    stopped = {chore.game_id for chore in chores if chore.stop}

    def stop(draft: Draft) -> None:
        if not draft.game.is_over:
            draft.abort()

    def draft_of(chore: Chore) -> Draft:
        draft = _deal(tournament, chore.game_id, [entrants[e] for e in fixtures[chore.game_id].entrants])
        (stop if chore.game_id in stopped else answer_inline)(draft)
        return draft

    def tick_off(ledger: Ledger) -> None:
        if ledger.tournament.chores_done == tournament.chores_done:  # else another worker was quicker
            ledger.take_chores(len(chores))

    change_games(backend, stopped, stop)  # before any replay begins
    there_already = save_new(backend, list(map(draft_of, {c.game_id: c for c in chores}.values())))
    change_games(backend, stopped & there_already, stop)
    change(backend, tournament.id, tick_off)


def _fill(
    backend: Backend, ledger: Ledger, table_id: TableId, table: Table, present: list[str], most_live: int
) -> bool:
    """False if the table has room for more games than may be started now."""
    tournament, options = ledger.tournament, ledger.tournament.options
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
        game_id, seats = game_id_for(backend, new_ticket()), seat_order(present, number - 1)
        ledger.add_fixture(Fixture(game_id, tournament.games_arranged, table_id, number, seats, replaces))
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
    draft = draft_new(game)
    for number, entrant in enumerate(seated):
        draft.seat(
            number, Seat(entrant.player_id, owner_id=entrant.owner_id, bot=entrant.bot, label=entrant.label)
        )
    return draft


def _has_room(backend: Backend) -> bool:
    backend.memory_used = counters.memory_used(backend.db)
    try:
        limits.check_room(backend)
    except Problem:
        return False
    return True
