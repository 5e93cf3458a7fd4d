"""The knockout format: the best of each table go on, until one table is left."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import pairwise

from mookao.competition.rounds import Round, Settings, by_lot, next_to_sit_out, table_sizes
from mookao.competition.seating import Seating, numbered
from mookao.competition.tally import NO_GAMES, Merit, Tallies

_EFFORT = 200_000


def is_final(round_: Round) -> bool:
    return len(round_.groups) == 1


def table_order(settings: Settings, table: Sequence[str], tallies: Tallies, last_round: Tallies) -> list[str]:
    """Orders a table, best first: by the games at this table, then by all games so far, then by lot."""

    merit = partial(_merit_at_table, settings, tallies, last_round)
    return sorted(by_lot(table, settings.seed, "tie"), key=merit, reverse=True)


def going_on(
    settings: Settings, entrants: Collection[str], round_: Round, tallies: Tallies, last_round: Tallies
) -> set[str]:
    """Returns who is still in after a finished round, given its games alone in `last_round`.

    Someone who is no longer among `entrants` leaves their place to the next best. Every table puts at least
    one out, so the field always shrinks. After the final, only its winner is left.
    """
    present = set(entrants)
    through = {entrant for entrant in present if entrant == round_.sits_out}
    for table in round_.tables:
        able = [e for e in table if e in present and not last_round.get(e, NO_GAMES).never_came]
        through.update(table_order(settings, able, tallies, last_round)[: _places(settings, round_, table)])
    return through


def drawing_lots(
    settings: Settings, entrants: Collection[str], round_: Round, tallies: Tallies, last_round: Tallies
) -> set[str]:
    """Returns those whom only a lot separates, where that decides who goes on, or any place of the final."""
    present, merit = set(entrants), partial(_merit_at_table, settings, tallies, last_round)
    drawing: set[str] = set()
    for table in round_.tables:
        merits = {entrant: merit(entrant) for entrant in table if entrant in present}
        best_first, places = sorted(merits.values(), reverse=True), _places(settings, round_, table)
        for above, (one, other) in enumerate(pairwise(best_first), 1):
            has_come = one[0]
            if one == other and (is_final(round_) or (above == places and has_come)):
                drawing.update(entrant for entrant in merits if merits[entrant] == one)
    return drawing


def pair_knockout(
    settings: Settings, field: Collection[str], history: Sequence[Round], tallies: Tallies
) -> list[list[str]]:
    """Pairs a round so that the best so far are kept apart, and those who have met as well."""
    people = by_lot(field, settings.seed, f"round {len(history) + 1}")
    sizes = table_sizes(len(people), settings.table_size)
    sitting_out = []
    if sizes[-1] == 1:
        sitting_out = [[next_to_sit_out(people, history)]]
        people.remove(sitting_out[0][0])
        sizes.pop()
    people.sort(key=lambda entrant: settings.merit(tallies.get(entrant, NO_GAMES)), reverse=True)

    tables: list[list[int]] = [[] for _ in sizes]
    for person in range(len(people)):  # dealt there and back again
        lap, step = divmod(person, len(tables))
        tables[-1 - step if lap % 2 else step].append(person)
    seating = Seating(len(people), numbered(history, people))
    seating.add(sorted(tables, key=len, reverse=True))
    seating.improve(min(_EFFORT, 200 * len(people) ** 2))
    return [[people[person] for person in table] for table in seating.rounds[0]] + sitting_out


def _places(settings: Settings, round_: Round, table: Sequence[str]) -> int:
    """Returns how many of the table go on."""
    return 1 if is_final(round_) else min(settings.advance, len(table) - 1)


def _merit_at_table(
    settings: Settings, tallies: Tallies, last_round: Tallies, entrant: str
) -> tuple[bool, Merit, Merit]:
    here = last_round.get(entrant, NO_GAMES)
    return not here.never_came, settings.merit(here), settings.merit(tallies.get(entrant, NO_GAMES))
