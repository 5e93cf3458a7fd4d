"""Ranks a tournament's entrants from their tallies."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from mookao.competition.knockout import going_on, is_final, table_order
from mookao.competition.rounds import Round, Settings
from mookao.competition.tally import NO_GAMES, Tallies, Tally
from mookao.json_values import Json

_PLACES = 10_000  # an interval is widened to four decimal places, which every language writes alike


@dataclass(frozen=True)
class Standing:
    rank: int | None
    entrant_id: str
    tally: Tally
    few_games: bool = False


def standings(
    settings: Settings,
    entrants: Collection[str],
    tallies: Tallies,
    *,
    unranked: Collection[str] = (),
    latecomers: Collection[str] = (),
    history: Sequence[Round] = (),
    last_round: Tallies | None = None,
) -> list[Standing]:
    """Everyone, best first: by score, then more wins, then fewer forfeits.

    Those still level share a rank (1, 2, 2, 4) and are listed by id. The `unranked`, who withdrew or were
    dropped, come last with no rank.

    `latecomers` entered late, or were reinstated. One with no more than half as many games as the entrant
    with the most is ranked by the low end of its interval instead of its score, so a lucky game wins nothing.

    Only a knockout needs `history`, and `last_round`: the tallies of the last round in it, None until that
    round is over. There, how far one got comes first, and the final is ranked as any table of it is.
    """
    ranked = set(entrants).difference(unranked)
    progress = _progress(settings, ranked, tallies, history, last_round)
    most = max((tally.games + tally.walkovers for tally in tallies.values()), default=0) if latecomers else 0
    few = {entrant for entrant in latecomers if 2 * tallies.get(entrant, NO_GAMES).games <= most}
    merits = {
        entrant: (progress.get(entrant, 0), _merit(tallies.get(entrant, NO_GAMES), entrant in few))
        for entrant in sorted({*entrants, *unranked})
    }
    rows: list[Standing] = []
    for entrant in sorted(merits, key=lambda entrant: (entrant in ranked, merits[entrant]), reverse=True):
        level = rows and merits[rows[-1].entrant_id] == merits[entrant]
        rank = rows[-1].rank if level else len(rows) + 1
        tally = tallies.get(entrant, NO_GAMES)
        rows.append(Standing(rank if entrant in ranked else None, entrant, tally, entrant in few))
    return rows


def _merit(tally: Tally, has_few_games: bool) -> tuple[Fraction, int, int]:
    if has_few_games and tally.games:
        return Fraction(math.floor(tally.interval[0] * _PLACES), _PLACES), *tally.merit[1:]
    return tally.merit


def _progress(
    settings: Settings,
    ranked: set[str],
    tallies: Tallies,
    history: Sequence[Round],
    last_round: Tallies | None,
) -> dict[str, int]:
    """How far each entrant of a knockout got; greater is further."""
    if settings.format != "knockout" or not history:
        return {}
    progress = {entrant: number for number, past in enumerate(history, 1) for entrant in past.entrants}
    if last_round is not None:
        if is_final(history[-1]):
            order = table_order(settings, history[-1].tables[0], tallies, last_round)
            progress.update({entrant: len(history) + beaten for beaten, entrant in enumerate(order[::-1])})
        else:
            for entrant in going_on(settings, ranked, history[-1], tallies, last_round):
                progress[entrant] += 1
    return progress


def show_standing(row: Standing) -> Json:
    tally = row.tally
    low, high = tally.interval
    return {
        "rank": row.rank,
        "entrant_id": row.entrant_id,
        "games": tally.games,
        "wins": tally.wins,
        "forfeits": tally.forfeits,
        "walkovers": tally.walkovers,
        "faults": tally.faults,
        "timeouts": tally.timeouts,
        "few_games": row.few_games,
        "score": None if tally.score is None else float(tally.score),
        "interval": [math.floor(low * _PLACES) / _PLACES, math.ceil(high * _PLACES) / _PLACES],
    }
