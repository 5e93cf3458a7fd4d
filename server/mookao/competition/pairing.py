"""Pairs a tournament's next round. The same arguments always give the same round, in any process."""

from collections.abc import Collection, Sequence

from mookao.competition.balanced import pair_balanced
from mookao.competition.knockout import going_on, pair_knockout
from mookao.competition.rounds import Round, Settings, by_lot
from mookao.competition.swiss import pair_swiss
from mookao.competition.tally import Tallies


def next_round(
    settings: Settings,
    entrants: Collection[str],
    history: Sequence[Round],
    tallies: Tallies,
    last_round: Tallies,
) -> Round | None:
    """The round after `history`, or None if the tournament is over. It may compute for a few seconds.

    `entrants` are the ids of those who have not withdrawn or been dropped, in any order. `tallies` covers
    all games so far, and `last_round` those of the last round in `history`, which only a knockout needs.
    In a knockout, whoever is not in the new round has been eliminated.
    """
    field = set(entrants)
    if settings.format == "knockout":
        if history:
            field = going_on(settings, field, history[-1], tallies, last_round)
    elif len(history) >= (settings.rounds or 0):
        return None
    if len(field) < 2:
        return None

    if settings.format == "balanced":
        groups = pair_balanced(settings, field, history)
    elif settings.format == "swiss":
        groups = pair_swiss(settings, field, history, tallies)
    else:
        groups = pair_knockout(settings, field, history, tallies)
    return Round(
        [by_lot(group, settings.seed, f"seats {len(history) + 1}") for group in groups if len(group) > 1],
        next((group[0] for group in groups if len(group) == 1), None),
    )
