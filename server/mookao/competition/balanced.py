"""The balanced format: as few repeated meetings as can be, and the smaller tables shared out evenly.

Pairing each round by itself forces repeats in the later ones, so several are planned together. No plan
is stored: it follows from the history up to its first round, and any later call makes the same one again.
Plans are made for numbered people and the seed only deals the numbers, so no seed is luckier than another.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from random import Random

from mookao.competition.designs import Tables, design
from mookao.competition.rounds import Round, Settings, by_lot, fill_tables, rounds_missed, table_sizes
from mookao.competition.seating import Past, Seating, numbered

_PLANNED_SEATS = 1200
_PLANNED_ROUNDS = 24
_EFFORT = 10_000_000
_EFFORT_PER_SEAT_SQUARED = 150  # small plans need far less


def pair_balanced(settings: Settings, field: Collection[str], history: Sequence[Round]) -> list[list[str]]:
    people = by_lot(field, settings.seed, "numbers")
    now = since = len(history)
    while since and history[since - 1].entrants == set(field):
        since -= 1
    span = max(1, min(_PLANNED_ROUNDS, _PLANNED_SEATS // len(people)))
    start = now - (now - since) % span
    plan = _plan_from(settings, people, history[:start], span)
    followed = zip(plan, history[start:], strict=False)
    if all(set(map(frozenset, tables)) == set(map(frozenset, past.groups)) for tables, past in followed):
        return plan[now - start]
    return _plan_from(settings, people, history, span)[0]  # paired some other way, as by an older version


def _plan_from(
    settings: Settings, people: Sequence[str], history: Sequence[Round], span: int
) -> list[list[list[str]]]:
    number = {entrant: position for position, entrant in enumerate(people)}
    opening = by_lot(history[0].entrants.union(people), settings.seed, "numbers") if history else people
    small = rounds_missed(people, history)  # so that a latecomer is not the next to sit out
    for past in history:
        full = max(map(len, past.tables))
        small.update(entrant for group in past.groups if len(group) < full for entrant in group)
    rounds = settings.rounds or 0
    plan = _plan(
        tuple(number.get(entrant) for entrant in opening),
        numbered(history, people),
        tuple(small[entrant] for entrant in people),
        settings.table_size,
        rounds,
        min(span, rounds - len(history)),
    )
    return [[[people[person] for person in table] for table in tables] for tables in plan]


@lru_cache(maxsize=16)
def _plan(
    opening: tuple[int | None, ...], past: Past, small: tuple[int, ...], size: int, rounds: int, count: int
) -> list[Tables]:
    """Plans the next `count` of `rounds` rounds. `opening` is the first round's field, None for one gone."""
    people = len(small)
    effort = min(_EFFORT, _EFFORT_PER_SEAT_SQUARED * (people * count) ** 2)

    drawn = Seating(people, past, small)
    rng = Random(0)
    for _ in range(count):  # whoever has had the fewest smaller tables comes last, and gets one
        drawn.add(fill_tables(sorted(range(people), key=lambda p: (-drawn.small[p], rng.random())), size))
    evenest = drawn.unevenness

    designed = Seating(people, past, small)
    known = design(len(table_sizes(len(opening), size)), size, rounds)
    unplayed = sorted((_without_absent(tables, opening) for tables in known), key=designed.cost_of)
    for index in range(count):
        designed.add(_resized(unplayed[index % len(unplayed)], table_sizes(people, size)))

    if not designed.improve(effort // 4, evenest):
        drawn.improve(effort, evenest)
    best = min(designed, drawn, key=lambda seating: (seating.unevenness, seating.repeats))
    return _in_playing_order(best.rounds, Seating(people, past, small))


def _without_absent(tables: Tables, opening: Sequence[int | None]) -> Tables:
    seats = ((opening[seat] for seat in table if seat < len(opening)) for table in tables)
    return [[person for person in table if person is not None] for table in seats]


def _resized(tables: Tables, sizes: Sequence[int]) -> Tables:
    """Returns a copy with tables of these sizes, moving as few people as it can."""
    tables = sorted(tables, key=len, reverse=True)
    spare = [person for table in tables[len(sizes) :] for person in table]
    spare += [person for table, size in zip(tables, sizes, strict=False) for person in table[size:]]
    return [
        table[:size] + [spare.pop() for _ in range(size - len(table))]
        for table, size in zip(tables, sizes, strict=False)
    ]


def _in_playing_order(rounds: list[Tables], played: Seating) -> list[Tables]:
    """Orders rounds so that sitting out and smaller tables go round, and repeats come as late as they can."""

    def cost(tables: Tables) -> tuple[int, int]:
        turns = sum(played.small[p] for table in tables if len(table) < len(tables[0]) for p in table)
        return turns, played.cost_of(tables)

    while rounds:
        played.add(rounds.pop(rounds.index(min(rounds, key=cost))))
    return played.rounds
