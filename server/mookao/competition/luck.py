"""Says when a tournament's winner may owe its place to luck.

An entrant is clearly ahead of another if its 95% interval lies wholly above the other's. Between two equals
who play each other, that happens at most about 5 times in 100, and less often in any larger field.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from mookao.competition.rounds import Round
from mookao.competition.standings import Standing
from mookao.competition.tally import NO_GAMES, Tallies, Tally


def with_luck(
    rows: Sequence[Standing], history: Sequence[Round], last_round: Tallies, had_close_calls: Collection[str]
) -> list[Standing]:
    """Returns a finished tournament's standings, with `may_be_luck` set on a winner who isn't clearly ahead.

    Only a knockout has a `history`. There the winner is judged table by table, since its score over all
    games says as much about its draw as about its final. `had_close_calls` are from its earlier rounds.
    """
    ranked = {row.entrant_id: row.tally for row in rows if row.rank is not None}
    winners = {row.entrant_id for row in rows if row.rank == 1 and not row.tally.never_came}
    if len(winners) > 1:
        lucky = winners
    elif history:
        drew_lots = (row.entrant_id for row in rows if row.by_lot)
        lucky = winners & {
            *had_close_calls,
            *drew_lots,
            *close_calls(ranked, history[-1], winners, last_round),
        }
    else:
        rivals = [tally for entrant, tally in ranked.items() if entrant not in winners]
        lucky = {entrant for entrant in winners if not _is_clearly_ahead(ranked[entrant], rivals)}
    return [replace(row, may_be_luck=True) if row.entrant_id in lucky else row for row in rows]


def close_calls(
    entrants: Collection[str], round_: Round, going_on: Collection[str], last_round: Tallies
) -> set[str]:
    """Returns those who go on from a knockout's table without being clearly ahead of all who go out there."""
    through = set(going_on)
    out = set(entrants) - through
    return {
        entrant
        for table in round_.tables
        for entrant in through.intersection(table)
        if not _is_clearly_ahead(
            last_round.get(entrant, NO_GAMES), (last_round.get(e, NO_GAMES) for e in table if e in out)
        )
    }


def _is_clearly_ahead(own: Tally, others: Iterable[Tally]) -> bool:
    """Whoever never came to a game is no rival: it wasn't luck that beat it."""
    rivals = (other for other in others if other.games + other.walkovers > other.forfeits)
    return all(rival.interval[1] < own.interval[0] for rival in rivals)
