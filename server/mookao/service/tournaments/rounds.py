"""Between two rounds: pair the next, pause for the organiser, or close the tournament."""

from mookao.competition.pairing import next_field, next_round, tables_ahead
from mookao.service.backend import Backend
from mookao.service.tournaments.changes import tallies_of
from mookao.service.tournaments.organising import hold
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Stage, Tournament


def advance(backend: Backend, draft: TournamentDraft) -> None:
    """It may compute for some seconds."""
    tournament, settings = draft.tournament, draft.tournament.settings
    entrants = queries.all_entrants(backend.db, tournament.id)
    history = queries.rounds(backend.db, tournament.id, 1, tournament.round)
    so_far = (settings, [e.id for e in entrants if e.left is None], history, *tallies_of(entrants))
    field = next_field(*so_far)
    if len(field) > 1 and not (tournament.options.auto_advance or tournament.may_pair):
        hold(backend, draft)
        return
    paired = next_round(*so_far)
    if settings.format == "knockout":
        _eliminate(draft, entrants, field, has_next_round=paired is not None)
    if paired is None:
        tournament.stage, tournament.ended_at, tournament.tables_ahead = Stage.CLOSED, draft.now, []
    else:
        _plan(tournament, len(field), len(paired.tables))
        draft.add_round(paired)


def _plan(tournament: Tournament, field: int, tables: int) -> None:
    tournament.may_pair = False
    tournament.games_unstarted = tables * tournament.options.games_per_table
    tournament.tables_ahead = tables_ahead(tournament.settings, field, tournament.round)[1:]


def _eliminate(
    draft: TournamentDraft, entrants: list[Entrant], field: set[str], has_next_round: bool
) -> None:
    for entrant in entrants:
        if entrant.status == "active":
            if entrant.id not in field:
                entrant.status = "eliminated"
            elif has_next_round:
                entrant.round_counts = {}
            draft.put_entrant(entrant)
