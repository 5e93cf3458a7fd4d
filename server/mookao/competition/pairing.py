"""Pairs a tournament's next round. The same arguments always give the same round, in any process."""

from collections.abc import Collection, Sequence

from mookao.competition.balanced import pair_balanced
from mookao.competition.knockout import going_on, pair_knockout
from mookao.competition.rounds import Round, Settings, by_lot, table_sizes
from mookao.competition.swiss import pair_swiss
from mookao.competition.tally import Tallies


def next_round(
    settings: Settings,
    entrants: Collection[str],
    history: Sequence[Round],
    tallies: Tallies,
    last_round: Tallies,
) -> Round | None:
    """Returns the round after `history`, or None if the tournament is over. It may take a few seconds.

    `entrants` are the ids of those who have not withdrawn or been dropped, in any order. `tallies` covers
    all games so far, and `last_round` those of the last round in `history`, which only a knockout needs.
    In a knockout, whoever is not in the new round has been eliminated.
    """
    field = next_field(settings, entrants, history, tallies, last_round)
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


def next_field(
    settings: Settings,
    entrants: Collection[str],
    history: Sequence[Round],
    tallies: Tallies,
    last_round: Tallies,
) -> set[str]:
    """Returns who is in the round after `history`, quickly. With fewer than two, the tournament is over."""
    if settings.format == "knockout":
        return going_on(settings, entrants, history[-1], tallies, last_round) if history else set(entrants)
    return set(entrants) if len(history) < (settings.rounds or 0) else set()


def tables_ahead(settings: Settings, field: int, rounds_played: int) -> list[int]:
    """Returns how many tables each remaining round has, if the next has `field` entrants and none leaves."""
    ahead: list[int] = []
    while field > 1 and (
        settings.format == "knockout" or rounds_played + len(ahead) < (settings.rounds or 0)
    ):
        sizes = table_sizes(field, settings.table_size)
        ahead.append(len(sizes) - sizes.count(1))
        if settings.format == "knockout":
            field = 1 if len(sizes) == 1 else sum(max(1, min(settings.advance, size - 1)) for size in sizes)
    return ahead
