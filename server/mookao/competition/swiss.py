"""The Swiss format: like scores meet, unless they have met before."""

from collections.abc import Collection, Sequence

from mookao.competition.rounds import Round, Settings, by_lot, fill_tables, next_to_sit_out, table_sizes
from mookao.competition.seating import Seating, numbered
from mookao.competition.tally import NO_GAMES, Tallies

_LEVELS = 10_000  # scores are compared as whole numbers, so that no rounding can differ
_NEARBY = 24  # about how many people above and below someone may change places with
_EFFORT = 5_000_000


def pair_swiss(
    settings: Settings, field: Collection[str], history: Sequence[Round], tallies: Tallies
) -> list[list[str]]:
    """Fills tables from the top of the standings down. Someone with no score yet counts as average."""

    def level(entrant: str) -> int:
        score = tallies.get(entrant, NO_GAMES).score
        return _LEVELS // 2 if score is None else round(score * _LEVELS)

    people = sorted(by_lot(field, settings.seed, f"round {len(history) + 1}"), key=level, reverse=True)
    sitting_out = []
    if table_sizes(len(people), settings.table_size)[-1] == 1:
        sitting_out = [[next_to_sit_out(people[::-1], history)]]
        people.remove(sitting_out[0][0])
    levels = [level(entrant) for entrant in people]

    seating = Seating(len(people), numbered(history, people))
    seating.add(fill_tables(range(len(people)), settings.table_size))
    _settle(seating, levels)
    if seating.repeats:
        seating.improve(min(_EFFORT, 1000 * len(people) ** 2))
        _settle(seating, levels)
    tables = sorted(seating.rounds[0], key=min)
    return [[people[person] for person in table] for table in tables] + sitting_out


def _settle(seating: Seating, levels: Sequence[int]) -> None:
    """Swaps between nearby tables while that removes a repeat, or brings scores closer and adds none."""
    size = max(map(len, seating.rounds[0]))
    reach = max(1, _NEARBY // size)

    def widening(table: Sequence[int], leaves: int, comes: int) -> int:
        stay = [levels[person] for person in table if person != leaves]
        return (levels[comes] - levels[leaves]) * (
            len(stay) * (levels[comes] + levels[leaves]) - 2 * sum(stay)
        )

    for _ in range(max(2, _EFFORT // (len(levels) * (2 * reach + 1) * size * (size + 4)))):
        tables = sorted(seating.rounds[0], key=lambda table: sum(table) / len(table))
        swaps = 0
        for index, here in enumerate(tables):
            nearby = tables[max(0, index - reach) : index + reach + 1]
            for a in list(here):
                table_of = {person: table for table in nearby for person in table}
                options = [
                    (repeats, widening(here, a, b) + widening(table_of[b], b, a), b)
                    for repeats, b in seating.swap_costs(0, a, nearby)
                    if repeats <= 0
                ]
                if options and (best := min(options))[:2] < (0, 0):
                    seating.swap(0, a, best[2])
                    swaps += 1
        if not swaps:
            return
