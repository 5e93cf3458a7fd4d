"""Ranks a tournament's entrants from their tallies."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from mookao.competition.intervals import mean_interval
from mookao.competition.knockout import drawing_lots, going_on, is_final, table_order
from mookao.competition.rounds import Round, Settings
from mookao.competition.tally import NO_GAMES, Merit, Tallies, Tally
from mookao.json_values import Json

_PLACES = 10_000  # an interval is widened to four decimal places, which every language writes alike


@dataclass(frozen=True)
class Standing:
    rank: int | None
    entrant_id: str
    tally: Tally
    ranking_score: Fraction | None = None
    few_games: bool = False
    by_lot: bool = False
    may_be_luck: bool = False


def standings(
    settings: Settings,
    entrants: Collection[str],
    tallies: Tallies,
    *,
    unranked: Collection[str] = (),
    latecomers: Collection[str] = (),
    history: Sequence[Round] = (),
    last_round: Tallies | None = None,
    drew_lots: Collection[str] = (),
) -> list[Standing]:
    """Ranks everyone, best first: by ranking score, then more wins, then fewer forfeits.

    To stay away from a game is to come last in it. So it never lifts anybody above anybody else, and never
    costs those who came a place.

    Those still level share a rank (1, 2, 2, 4) and are listed by id. The `unranked`, who withdrew or were
    dropped, come last with no rank.

    `latecomers` entered late, or were reinstated. One with no more than half as many games as the entrant
    with the most is ranked by the low end of its interval instead of its score, so a lucky game wins nothing.

    Only a knockout needs `history`, and `last_round`: the tallies of the last round in it, None until that
    round is over. There, how far one got comes first, and the final is ranked as any table of it is.
    `drew_lots` are those who did so in its earlier rounds.
    """
    ranked, everybody = set(entrants).difference(unranked), sorted({*entrants, *unranked})
    progress, by_lot = _progress(settings, ranked, tallies, history, last_round), set(drew_lots)
    if progress and last_round is not None:
        by_lot |= drawing_lots(settings, ranked, history[-1], tallies, last_round)
    few = _with_few_games(settings, latecomers, tallies)
    merits = {
        e: (progress.get(e, 0), _merit(settings, tallies.get(e, NO_GAMES), e in few)) for e in everybody
    }
    rows: list[Standing] = []
    for entrant in sorted(merits, key=lambda entrant: (entrant in ranked, merits[entrant]), reverse=True):
        level = rows and merits[rows[-1].entrant_id] == merits[entrant]
        rank = (rows[-1].rank if level else len(rows) + 1) if entrant in ranked else None
        tally = tallies.get(entrant, NO_GAMES)
        score = merits[entrant][1][0] if _scores(settings, tally) else None
        rows.append(Standing(rank, entrant, tally, score, entrant in few, entrant in by_lot))
    return rows


def _scores(settings: Settings, tally: Tally) -> Mapping[Fraction, int]:
    """Returns how often an entrant had each of the scores that rank it."""
    return tally.ranking_scores if settings.absent_are_last else tally.scores


def _with_few_games(settings: Settings, latecomers: Collection[str], tallies: Tallies) -> set[str]:
    def games(tally: Tally) -> int:
        return sum(_scores(settings, tally).values())

    def with_walkovers(tally: Tally) -> int:
        return games(tally) if settings.absent_are_last else tally.games + tally.walkovers

    most = max(map(with_walkovers, tallies.values()), default=0) if latecomers else 0
    return {entrant for entrant in latecomers if 2 * games(tallies.get(entrant, NO_GAMES)) <= most}


def _merit(settings: Settings, tally: Tally, has_few_games: bool) -> Merit:
    if has_few_games and (scores := _scores(settings, tally)):
        return Fraction(math.floor(mean_interval(scores)[0] * _PLACES), _PLACES), *settings.merit(tally)[1:]
    return settings.merit(tally)


def _progress(
    settings: Settings,
    ranked: set[str],
    tallies: Tallies,
    history: Sequence[Round],
    last_round: Tallies | None,
) -> dict[str, int]:
    """Returns how far each entrant of a knockout got; greater is further."""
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
        "by_lot": row.by_lot,
        "may_be_luck": row.may_be_luck,
        "ranking_score": None if row.ranking_score is None else float(row.ranking_score),
        "score": None if tally.score is None else float(tally.score),
        "interval": [math.floor(low * _PLACES) / _PLACES, math.ceil(high * _PLACES) / _PLACES],
    }
