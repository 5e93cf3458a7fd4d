"""A league's results so far: scores, ratings and the cross-table."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from mookao.competition.bradley_terry import Outcome, fit_ratings
from mookao.json_values import Json
from mookao.lab.league.league import GameResult, League


class Standings:
    def __init__(self, league: League) -> None:
        self.games = 0
        self._referee = league
        self._outcomes: Counter[Outcome] = Counter()
        self._games: Counter[int] = Counter()
        self._forfeits: Counter[int] = Counter()
        self._points: Counter[tuple[int, int]] = Counter()  # against another bot: 2 for a win, 1 for a tie

    def add(self, result: GameResult) -> None:
        outcome = tuple(sorted(zip(result.seating, result.places, strict=True)))
        self.games += 1
        self._outcomes[outcome] += 1
        self._games.update(result.seating)
        self._forfeits.update(result.absent)
        for (a, place), (b, other) in combinations(outcome, 2):
            points = 1 + (place < other) - (place > other)
            self._points[a, b] += points
            self._points[b, a] += 2 - points

    def rows(self) -> dict[int, Json]:
        """Returns a row for each bot, best first. With no game played, it has no rank, score or rating."""
        ratings, entrants = fit_ratings(self._outcomes), self._referee.entrants
        shown = {bot: round(rating.rating, 1) for bot, rating in ratings.items()}
        order = sorted(
            range(len(entrants)), key=lambda b: (b not in shown, -shown.get(b, 0), bool(entrants[b].error))
        )
        rows = {}
        for bot in order:
            rating = ratings.get(bot)
            rows[bot] = {
                "name": entrants[bot].name,
                "rank": rating and 1 + sum(other > shown[bot] for other in shown.values()),
                "games": self._games[bot],
                "score": self._against(bot, order)[0],
                "rating": shown.get(bot),
                "rating_interval": rating and [round(end, 1) for end in rating.interval],
                "faults": self._referee.logbooks[bot].faults,
                "forfeits": self._forfeits[bot],
                "path": entrants[bot].path,
                "site_id": entrants[bot].site_id,
                "late": entrants[bot].is_late,
            } | ({"error": entrants[bot].error} if entrants[bot].error else {})
        return rows

    def crosstable(self, bots: Sequence[int]) -> Json:
        """How often each row's bot met each column's, and its score against it."""
        cells = [[self._against(bot, [other]) for other in bots] for bot in bots]
        return {
            "names": [self._referee.entrants[bot].name for bot in bots],
            "scores": [[score for score, _ in row] for row in cells],
            "games": [[games for _, games in row] for row in cells],
        }

    def _against(self, bot: int, others: Sequence[int]) -> tuple[float | None, int]:
        won = sum(self._points[bot, other] for other in others)
        total = won + sum(self._points[other, bot] for other in others)
        return won / total if total else None, total // 2
