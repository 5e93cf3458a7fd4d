"""Simulated students, whose true scores are known, under the rule that `mookao grade` uses."""

import numpy as np

from mookao.competition.bands import BandRule, looks, score_interval

SEATS = 2


def scores_of(truth, deals, luck):
    """A third of its games go as the deal says, and the others by luck of its own."""
    rolls = np.where(luck.random(deals.shape) < 1 / 3, deals, luck.random(deals.shape))
    return (rolls < truth).mean(axis=1)


def sit(truth, marks, games, luck):
    """Returns its verdict, interval and games. The first mark is a bot's true score, and the rest numbers."""
    rounds = looks(games // SEATS, 4 * games // SEATS)
    deals = luck.random((rounds[-1], SEATS))
    by_round = [scores_of(marks[0], deals, luck), *marks[1:]]
    rule, scores = BandRule(by_round, rounds, SEATS), scores_of(truth, deals, luck)
    played = next(scores[:count] for count in rounds if rule.is_enough(scores[:count]))
    return rule.judge(played), score_interval(played, SEATS), len(played) * SEATS


def outcomes(truths, marks, games, seed):
    """Returns the shares with an interval that held, a wrong band called clear, and a borderline one."""
    luck, found = np.random.default_rng(seed), []
    for truth in truths:
        verdict, (low, high), _ = sit(truth, marks, games, luck)
        right = max((index for index, mark in enumerate(marks) if truth >= mark), default=None)
        found.append(
            (low <= truth <= high, verdict.band != right and not verdict.is_borderline, verdict.is_borderline)
        )
    return np.mean(found, axis=0)
