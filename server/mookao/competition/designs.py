"""Algebra gives these schedules, with no repeated meeting, which a search would rarely find."""

from collections.abc import Iterator
from itertools import islice
from math import factorial, gcd
from random import Random

Tables = list[list[int]]

_PACKING_STEPS = 150_000


def design(tables: int, size: int, rounds: int) -> list[Tables]:
    """Returns 1 to `rounds` rounds for the people 0 to tables * size - 1, in which no two meet twice."""
    people = tables * size
    if size == 2:
        return list(islice(_round_robin(people), rounds))
    if tables < size:
        return [[list(range(table, people, tables)) for table in range(tables)]]
    # People stand in `size` rows. A table takes one from each row, and each round shifts the rows anew.
    schedule = [
        [[row * tables + column for row, column in enumerate(table)] for table in columns]
        for columns in islice(_shifted_columns(tables, size, rounds), rounds)
    ]
    if tables % size == 0 and len(schedule) < rounds:  # those in one row have yet to meet
        schedule += [
            [[row * tables + column for column in table] for row in range(size) for table in within]
            for within in design(tables // size, size, rounds - len(schedule))
        ]
    return schedule


def _round_robin(people: int) -> Iterator[Tables]:
    circle = people - 1
    for turn in range(circle):
        across = [[(turn + step) % circle, (turn - step) % circle] for step in range(1, people // 2)]
        yield [[turn, circle], *across]


def _shifted_columns(columns: int, rows: int, rounds: int) -> Iterator[Tables]:
    """Two rows are never shifted by the same difference twice, so no two people meet again."""
    prime = next(factor for factor in range(2, columns + 1) if columns % factor == 0)
    if gcd(columns, factorial(rows - 1)) == 1:
        base, shifts = columns, [[turn * row % columns for row in range(rows)] for turn in range(columns)]
    elif pow(prime, columns, columns) == 0:  # a power of a prime, so there is a field of this size
        powers = _field_powers(columns, prime)
        base, shifts = prime, [[0] * rows]
        shifts += [[0, *(powers * 2)[turn : turn + rows - 1]] for turn in range(min(rounds, columns - 1))]
    else:
        base, shifts = columns, _packed_shifts(columns, rows, rounds)
    for shift in shifts:
        yield [[_add(column, by, base) for by in shift] for column in range(columns)]


def _add(a: int, b: int, base: int) -> int:
    """Adds digit by digit with no carry, as a finite field does."""
    total, unit = 0, 1
    while a or b:
        total += (a + b) % base * unit
        a, b, unit = a // base, b // base, unit * base
    return total


def _field_powers(order: int, prime: int) -> list[int]:
    """Returns 1, x, x², … through a finite field's elements but 0. Digits are a polynomial's coefficients."""
    for overflow in range(1, order):  # what x to the degree reduces to; a primitive choice always exists
        powers = [1]
        for _ in range(order - 1):
            carry, power = divmod(powers[-1] * prime, order)
            for _ in range(carry):
                power = _add(power, overflow, prime)
            powers.append(power)
        if powers.pop() == 1 and len(set(powers)) == order - 1:
            return powers
    raise ValueError(f"{order} is not a power of {prime}.")


def _packed_shifts(columns: int, rows: int, rounds: int) -> list[list[int]]:
    """Returns as many rounds of shifts as a short search finds, where no formula gives them all."""
    rng = Random(0)
    steps = _PACKING_STEPS
    used: dict[tuple[int, int], set[int]] = {}

    def complete(shift: list[int]) -> list[int] | None:
        nonlocal steps
        row = len(shift)
        if row == rows:
            return shift
        for by in rng.sample(range(columns), columns):
            steps -= 1
            if steps < 0:
                break
            fits = all((by - other) % columns not in used[above, row] for above, other in enumerate(shift))
            if fits and (found := complete([*shift, by])):
                return found
        return None

    best = [[0] * rows]
    while steps > 0 and len(best) < rounds:
        used = {(above, row): set() for row in range(rows) for above in range(row)}
        shifts: list[list[int]] = []
        while len(shifts) < rounds and (shift := complete([0])):
            shifts.append(shift)
            for (above, row), differences in used.items():
                differences.add((shift[row] - shift[above]) % columns)
        best = max(best, shifts, key=len)
    return best
