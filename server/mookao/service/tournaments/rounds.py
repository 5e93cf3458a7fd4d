"""Between two rounds: pair the next, pause for the organiser, or close the tournament."""

from mookao.competition.pairing import next_field, next_round, tables_ahead
from mookao.service.backend import Backend
from mookao.service.tournaments.ledger import tallies_of
from mookao.service.tournaments.organising import hold
from mookao.store import tournaments
from mookao.store.tournament_commit import Ledger
from mookao.store.tournament_state import Entrant, Stage, Tournament


def advance(backend: Backend, ledger: Ledger) -> None:
    """It may compute for some seconds."""
    tournament, settings = ledger.tournament, ledger.tournament.settings
    entrants = tournaments.all_entrants(backend.db, tournament.id)
    history = tournaments.rounds(backend.db, tournament.id, 1, tournament.round)
    so_far = (settings, [e.id for e in entrants if e.left is None], history, *tallies_of(entrants))
    field = next_field(*so_far)
    if len(field) > 1 and not (tournament.options.auto_advance or tournament.may_pair):
        hold(backend, ledger)
        return
    paired = next_round(*so_far)
    if settings.format == "knockout":
        _eliminate(ledger, entrants, field, has_next_round=paired is not None)
    if paired is None:
        tournament.stage, tournament.ended_at, tournament.tables_ahead = Stage.CLOSED, ledger.now, []
    else:
        _plan(tournament, len(field), len(paired.tables))
        ledger.add_round(paired)


def _plan(tournament: Tournament, field: int, tables: int) -> None:
    tournament.may_pair = False
    tournament.games_unstarted = tables * tournament.options.games_per_table
    tournament.tables_ahead = tables_ahead(tournament.settings, field, tournament.round)[1:]


def _eliminate(ledger: Ledger, entrants: list[Entrant], field: set[str], has_next_round: bool) -> None:
    for entrant in entrants:
        if entrant.status == "active":
            if entrant.id not in field:
                entrant.status = "eliminated"
            elif has_next_round:
                entrant.round_counts = {}
            ledger.put_entrant(entrant)
