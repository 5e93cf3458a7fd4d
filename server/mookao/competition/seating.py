"""A local search that swaps people between tables until as few as can be meet again."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from random import Random

from mookao.competition.designs import Tables
from mookao.competition.rounds import Round

Past = tuple[tuple[tuple[int, ...], ...], ...]
"""Rounds of tables of people, numbered from 0."""

_DENSE_UP_TO = 1200  # people; beyond this a full matrix of meetings takes too much memory
_CANDIDATES = 48  # about how many partners are weighed for one swap
_UPHILL = 0.02  # the chance of taking a swap that adds one repeat, to get out of a dead end
_TABU = 3  # steps for which someone just moved stays put, unless moving helps


def numbered(history: Sequence[Round], people: Sequence[str]) -> Past:
    """Returns the history with each entrant as its position in `people`, without those who have left."""
    number = {entrant: position for position, entrant in enumerate(people)}
    return tuple(
        tuple(sorted(tuple(sorted(number[e] for e in table if e in number)) for table in past.tables))
        for past in history
    )


class Seating:
    """Holds some rounds still to be played, which swaps change in place, on top of the past ones.

    `repeats` counts 1 for a pair's second meeting, 2 more for its third, and so on, which spreads out those
    that can't be avoided. `unevenness` counts turns at a smaller table in the same way, if `small` gives
    each person's turns so far.
    """

    def __init__(self, people: int, past: Past, small: Sequence[int] | None = None) -> None:
        self.met: list[list[int] | defaultdict[int, int]] = [
            [0] * people if people <= _DENSE_UP_TO else defaultdict(int) for _ in range(people)
        ]
        self.rounds: list[Tables] = []
        self.repeats = self.unevenness = 0
        self.small = list(small or ())
        self._table_of: list[dict[int, list[int]]] = []
        self._suspects: set[tuple[int, int]] = set()  # pairs that may be a repeat
        self._queue: list[tuple[int, int]] = []  # the same pairs, to draw from
        self._pairs_by_meetings = Counter({0: people * (people - 1) // 2})
        for tables in past:
            for table in tables:
                for a, b in combinations(table, 2):
                    self.met[a][b] = self.met[b][a] = count = self.met[a][b] + 1
                    self._pairs_by_meetings[count - 1] -= 1
                    self._pairs_by_meetings[count] += 1

    def cost_of(self, tables: Tables) -> int:
        """Counts the repeats that this round would add."""
        return sum(self.met[a][b] for table in tables for a, b in combinations(table, 2))

    def add(self, tables: Tables) -> None:
        """Plans one more round, whose larger tables come first."""
        self.rounds.append(tables)
        self._table_of.append({person: table for table in tables for person in table})
        for table in tables:
            for a, b in combinations(table, 2):
                self._meet(a, b)
            if self.small and len(table) < len(tables[0]):
                for person in table:
                    self.unevenness += self.small[person]
                    self.small[person] += 1

    def fewest_repeats(self) -> int:
        """Returns a bound that no seating can beat: that of meetings spread evenly over all pairs."""
        left = sum(len(table) * (len(table) - 1) // 2 for tables in self.rounds for table in tables)
        repeats = pairs = meetings = 0
        while left:
            pairs += self._pairs_by_meetings[meetings]
            repeats += min(left, pairs) * meetings
            left -= min(left, pairs)
            meetings += 1
        return repeats

    def swap(self, round_: int, a: int, b: int) -> None:
        table_of = self._table_of[round_]
        here, there = table_of[a], table_of[b]
        for table, leaves, comes in ((here, a, b), (there, b, a)):
            table.remove(leaves)
            for other in table:
                self.met[leaves][other] = self.met[other][leaves] = count = self.met[leaves][other] - 1
                self.repeats -= count
                self._meet(comes, other)
            table.append(comes)
            table_of[comes] = table
        if self.small and len(here) != len(there):
            relieved, burdened = (a, b) if len(here) < len(there) else (b, a)
            self.small[relieved] -= 1
            self.unevenness += self.small[burdened] - self.small[relieved]
            self.small[burdened] += 1

    def swap_costs(self, round_: int, a: int, tables: Tables) -> list[tuple[int, int]]:
        """Returns the cost of swapping `a` with each person at the other tables, and who that is."""
        met, small = self.met, self.small
        here = self._table_of[round_][a]
        met_a = met[a].__getitem__
        met_stayers = [met[person] for person in here if person != a]
        saved = sum(map(met_a, here))
        # One turn too many at a smaller table must outweigh the repeats that a swap can save.
        uneven_weight = 2 * len(here)
        costs = []
        for there in tables:
            if there is here:
                continue
            base = sum(map(met_a, there)) - saved + len(here) + len(there) - 2
            shrink = len(here) - len(there) if small else 0
            for b in there:
                met_b = met[b]
                cost = base - met_b[a]
                for row in met_stayers:
                    cost += row[b]
                for other in there:
                    cost -= met_b[other]
                if shrink:
                    cost += uneven_weight * (shrink * (small[a] - small[b]) + 1)
                costs.append((cost, b))
        return costs

    def improve(self, effort: int, evenest: int = 0) -> bool:
        """Searches for `effort` look-ups at most, and keeps the evenest seating with the fewest repeats.

        Returns whether it is sure to be the best there is, given that `evenest` is the least unevenness.
        """
        rng = Random(0)
        goal = (evenest, self.fewest_repeats())
        best = (self.unevenness, self.repeats)
        tables, size = len(self.rounds[0]), len(self.rounds[0][0])
        if tables == 1:
            return True
        sample = min(tables, max(3, _CANDIDATES // size))
        since_best: list[tuple[int, int, int]] = []
        moved: dict[tuple[int, int], int] = {}
        for step in range(effort // (sample * size * (size + 4))):
            if best <= goal:
                break
            uneven = self.unevenness > evenest and (not self.repeats or rng.random() < 0.3)
            round_, a = self._overburdened(rng) if uneven else self._repeater(rng)
            among = self.rounds[round_] if sample == tables else rng.sample(self.rounds[round_], sample)
            costs = sorted(self.swap_costs(round_, a, among))
            allowed = [(cost, b) for cost, b in costs[:12] if cost < 0 or moved.get((round_, b), 0) <= step]
            if not allowed:
                continue
            least = allowed[0][0]
            if least > 0 and rng.random() > _UPHILL / (least * least * least):
                continue
            b = rng.choice([b for cost, b in allowed if cost == least])
            self.swap(round_, a, b)
            moved[round_, a] = moved[round_, b] = step + _TABU
            since_best.append((round_, a, b))
            if (self.unevenness, self.repeats) < best:
                best, since_best = (self.unevenness, self.repeats), []
        for swap in reversed(since_best):
            self.swap(*swap)
        return best <= goal

    def _meet(self, a: int, b: int) -> None:
        count = self.met[a][b]
        self.met[a][b] = self.met[b][a] = count + 1
        self.repeats += count
        if count and (pair := (a, b) if a < b else (b, a)) not in self._suspects:
            self._suspects.add(pair)
            self._queue.append(pair)

    def _repeater(self, rng: Random) -> tuple[int, int]:
        """Picks a round, and someone in it who meets an opponent again. There must be one."""
        while True:
            index = rng.randrange(len(self._queue))
            a, b = pair = self._queue[index]
            if self.met[a][b] > 1:
                rounds = [round_ for round_, at in enumerate(self._table_of) if at[a] is at[b]]
                if rounds:
                    return rng.choice(rounds), rng.choice(pair)
            self._suspects.remove(pair)
            self._queue[index] = self._queue[-1]
            self._queue.pop()

    def _overburdened(self, rng: Random) -> tuple[int, int]:
        """Picks a round, and someone at a smaller table in it who is there often."""
        round_ = rng.randrange(len(self.rounds))
        tables = self.rounds[round_]
        people = [person for table in tables if len(table) < len(tables[0]) for person in table]
        return round_, max(people, key=lambda person: self.small[person] + 1.5 * rng.random())
