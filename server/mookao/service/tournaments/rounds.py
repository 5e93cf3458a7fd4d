"""Between two rounds, a tournament pairs the next, pauses for its organiser, or closes."""

from mookao.competition.knockout import drawing_lots
from mookao.competition.luck import close_calls
from mookao.competition.pairing import next_field, next_round, tables_ahead
from mookao.competition.tally import Tally, undealt_tallies
from mookao.service.backend import Backend
from mookao.service.tournaments.changes import tallies_of
from mookao.service.tournaments.organising import hold
from mookao.store.tournaments import queries
from mookao.store.tournaments.draft import TournamentDraft
from mookao.store.tournaments.state import Entrant, Stage, Tournament


def advance(backend: Backend, draft: TournamentDraft) -> None:
    """Takes the step between two rounds. Pairing may compute for some seconds."""
    tournament, settings = draft.tournament, draft.tournament.settings
    entrants = queries.all_entrants(backend.db, tournament.id)
    history = queries.rounds(backend.db, tournament.id, 1, tournament.round)
    present, tallies = [entrant.id for entrant in entrants if entrant.left is None], tallies_of(entrants)
    so_far = (settings, present, history, *tallies)
    field = next_field(*so_far)
    if len(field) > 1 and not (tournament.options.auto_advance or tournament.may_pair):
        hold(backend, draft)
        return
    paired = next_round(*so_far)
    if settings.format == "knockout":
        drawing = drawing_lots(settings, present, history[-1], *tallies) if history else set()
        close = close_calls(present, history[-1], field, tallies[1]) if history else set()
        _eliminate(draft, entrants, field, drawing, close, has_next_round=paired is not None)
    elif history:
        _count_undealt(draft, len(history[-1].tables))
    if paired is None:
        tournament.stage, tournament.ended_at, tournament.tables_ahead = Stage.CLOSED, draft.now, []
    else:
        _plan(tournament, len(field), len(paired.tables))
        draft.add_round(paired)


def _plan(tournament: Tournament, field: int, tables: int) -> None:
    tournament.may_pair = False
    tournament.games_unstarted = tables * tournament.options.games_per_table
    tournament.tables_ahead = tables_ahead(tournament.settings, field, tournament.round)[1:]


def _count_undealt(draft: TournamentDraft, table_count: int) -> None:
    """A game that a table was too empty to play is a win for whoever stayed, and a loss for the others."""
    tournament = draft.tournament
    table_ids = ((tournament.round, number) for number in range(1, table_count + 1))
    for table in queries.tables(draft.db, tournament.id, table_ids).values():
        entrants = draft.entrants(table.entrants if table.undealt else ())
        present = [one.id for one in entrants.values() if one.can_sit_in(tournament, tournament.round)]
        for entrant_id, tally in undealt_tallies(list(entrants), present, table.undealt).items():
            entrants[entrant_id].counts = dict((Tally(entrants[entrant_id].counts) + tally).counts)


def _eliminate(
    draft: TournamentDraft,
    entrants: list[Entrant],
    field: set[str],
    drawing: set[str],
    close: set[str],
    has_next_round: bool,
) -> None:
    for entrant in entrants:
        if entrant.status == "active":
            entrant.drew_lots |= entrant.id in drawing
            entrant.had_close_call |= entrant.id in close
            if entrant.id not in field:
                entrant.status = "eliminated"
            elif has_next_round:
                entrant.round_counts = {}
            draft.put_entrant(entrant)
