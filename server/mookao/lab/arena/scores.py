"""Wins and scores so far. The games of one deal share their luck, so the deal is the unit of evidence."""

from collections import Counter
from fractions import Fraction

from mookao.competition.intervals import mean_interval
from mookao.competition.scoring import game_points
from mookao.json_values import Json
from mookao.lab.arena.results import Played


class ArenaScores:
    def __init__(self, bots: tuple[str, ...]) -> None:
        self.bots = bots
        self.deals = self.games = self.moves = 0
        # For each bot, in how many deals it took so many points, and so many wins.
        self._points: list[Counter[int]] = [Counter() for _ in bots]
        self._wins: list[Counter[int]] = [Counter() for _ in bots]

    def add(self, deal: Played) -> None:
        self.deals += 1
        self.games += len(deal.places)
        self.moves += deal.moves
        points = zip(*[game_points(tuple(places)) for places in deal.places], strict=True)
        for bot, (taken, places) in enumerate(zip(points, zip(*deal.places, strict=True), strict=True)):
            self._points[bot][sum(taken)] += 1
            self._wins[bot][places.count(1)] += 1

    def deal_scores(self, bot: int) -> dict[Fraction, int]:
        """How often each mean score over a deal came up."""
        most = 2 * (len(self.bots) - 1) * self.games // self.deals
        return {Fraction(points, most): count for points, count in self._points[bot].items()}

    def summary(self, bot: int) -> Json:
        scores = self.deal_scores(bot)
        wins = sum(won * count for won, count in self._wins[bot].items())
        win_rates = {Fraction(won * self.deals, self.games): count for won, count in self._wins[bot].items()}
        return {
            "name": self.bots[bot],
            "wins": wins,
            "score": float(sum(score * count for score, count in scores.items()) / self.deals),
            "interval": list(mean_interval(scores)),
            "win_rate": wins / self.games,
            "win_rate_interval": list(mean_interval(win_rates)),
        }


def mean_score(deal: Played, bot: int) -> float:
    most = 2 * (len(deal.places[0]) - 1) * len(deal.places)
    return sum(game_points(tuple(places))[bot] for places in deal.places) / most
