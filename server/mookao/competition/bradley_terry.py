"""Ratings for players who don't change: a Bradley–Terry fit to all their results, on the Elo scale."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mookao.competition.intervals import Z_95

MEAN_RATING = 1500.0
_ELO = 400 / math.log(10)
_PRIOR_GAMES = 0.5  # each player's imagined draw with an average one, which keeps every rating finite
_MOST_STEPS = 200

Outcome = tuple[tuple[int, int], ...]  # of one game: each of its players, with its place
Pair = tuple[int, int, int, float]  # two players, their games together, and the first one's wins
Floats = NDArray[np.float64]


class FittedRating(NamedTuple):
    rating: float
    interval: tuple[float, float]


def fit_ratings(outcomes: Mapping[Outcome, int]) -> dict[int, FittedRating]:
    """Fits ratings. `outcomes` counts the games that ended each way, all at tables of one size."""
    if not outcomes:
        return {}
    table = np.array(list(outcomes))
    counts = np.array(list(outcomes.values()), float)
    players, seated = np.unique(table[:, :, 0], return_inverse=True)
    seated, places = seated.reshape(len(table), -1), table[:, :, 1]
    wins = np.zeros((len(players), len(players)))
    for a, b in combinations(range(seated.shape[1]), 2):
        score = _score(places[:, a], places[:, b])
        np.add.at(wins, (seated[:, a], seated[:, b]), counts * score)
        np.add.at(wins, (seated[:, b], seated[:, a]), counts * (1 - score))

    strengths, information = _strengths(wins)
    group = _main_group(wins)
    influence, as_if_independent = _uncertainty(information, group)
    by_game = np.sum((influence @ _scatter(strengths, seated, places, counts)) * influence, axis=1)
    # One who always wins never surprises the fit, which would pass for certainty.
    return _on_elo_scale(players, strengths, group, np.maximum(by_game, as_if_independent))


def fit_pairs(pairs: Sequence[Pair], table_size: int, anchor: int | None) -> dict[int, FittedRating]:
    """Fits ratings to each pair's sums, which don't grow with the games. `anchor` is rated MEAN_RATING.

    Sums don't say which pairs shared a game, and so their luck. Where k equal players finish in any order,
    that multiplies a player's variance by (k + 1) / 3. With ties or unequal players it is less.
    """
    if not pairs:
        return {}
    table = np.array(pairs, float)
    named = np.append(table[:, :2].astype(np.int64), [] if anchor is None else [anchor]).astype(np.int64)
    players, places = np.unique(named, return_inverse=True)
    first, second = places[: 2 * len(table)].reshape(-1, 2).T
    wins = np.zeros((len(players), len(players)))
    wins[first, second], wins[second, first] = table[:, 3], table[:, 2] - table[:, 3]
    strengths, information = _strengths(wins)
    group = _main_group(wins) if anchor is None else players == anchor
    _, as_if_independent = _uncertainty(information, group)
    return _on_elo_scale(players, strengths, group, as_if_independent * (table_size + 1) / 3)


def _uncertainty(information: Floats, group: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Returns how results sway each player's distance from the group's mean, and its variance."""
    inverse = np.linalg.inv(information)
    influence = inverse - inverse[group].mean(axis=0)
    return influence, np.maximum(np.diag(influence) - influence[:, group].mean(axis=1), 0)


def _on_elo_scale(
    players: NDArray[np.int64], strengths: Floats, group: NDArray[np.bool_], variances: Floats
) -> dict[int, FittedRating]:
    margins = Z_95 * _ELO * np.sqrt(variances)
    ratings = MEAN_RATING + _ELO * (strengths - strengths[group].mean())
    return {
        player: FittedRating(rating, (rating - margin, rating + margin))
        for player, rating, margin in zip(players.tolist(), ratings.tolist(), margins.tolist(), strict=True)
    }


def _score(place: NDArray[np.int64], other: NDArray[np.int64]) -> Floats:
    return np.asarray((1 + np.sign(other - place)) / 2, float)


def _chance(lead: Floats) -> Floats:
    return np.asarray((1 + np.tanh(lead / 2)) / 2, float)


def _strengths(wins: Floats) -> tuple[Floats, Floats]:
    """Finds the likeliest strengths, by Newton's method, and the information matrix there."""
    games, strengths = wins + wins.T, np.zeros(len(wins))
    for _ in range(_MOST_STEPS):
        chances, prior = _chance(strengths[:, None] - strengths), _chance(strengths)
        slope = np.sum(wins - games * chances, axis=1) + _PRIOR_GAMES * (0.5 - prior)
        weights = games * chances * (1 - chances)
        information = np.diag(weights.sum(axis=1) + _PRIOR_GAMES * prior * (1 - prior) + 1e-6) - weights
        step = np.linalg.solve(information, slope)
        strengths = strengths + step / max(1.0, np.abs(step).max())  # a long step may overshoot
        if np.abs(step).max() < 1e-8:
            break
    return strengths, information


def _scatter(
    strengths: Floats, seated: NDArray[np.intp], places: NDArray[np.int64], counts: Floats
) -> Floats:
    """Returns the middle of the sandwich estimator, summed by game, as one game's pairs share their luck."""
    seats = range(seated.shape[1])
    surprises = np.zeros(seated.shape)
    for a, b in combinations(seats, 2):
        expected = _chance(strengths[seated[:, a]] - strengths[seated[:, b]])
        surprise = _score(places[:, a], places[:, b]) - expected
        surprises[:, a] += surprise
        surprises[:, b] -= surprise
    scatter = np.zeros((len(strengths), len(strengths)))
    for a in seats:
        np.add.at(scatter, (seated[:, [a]], seated), (counts * surprises[:, a])[:, None] * surprises)
    return scatter


def _main_group(wins: Floats) -> NDArray[np.bool_]:
    """Finds the largest group who have all, in a chain, scored against each other. It sets the mean.

    One who lost every game is an unknown way below the rest, and would widen everybody's interval.
    """
    reaches = (wins + np.eye(len(wins)) > 0).astype(np.float32)
    for _ in range(len(wins).bit_length()):
        reaches = np.minimum(reaches @ reaches, 1)
    together = reaches * reaches.T > 0
    largest: NDArray[np.bool_] = together[together.sum(axis=1).argmax()]
    return largest if largest.sum() > 1 else np.ones(len(wins), bool)
