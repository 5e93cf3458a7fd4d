"""Says what one game is worth to each seat."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache


def game_scores(places: Sequence[int], forfeits: Sequence[bool] | None = None) -> list[Fraction | None]:
    """Returns each seat's score, from 0 to 1. Both arguments go by seat.

    Among k seats a place is worth (k - place) / (k - 1), and tied seats share the mean of the places they
    cover. A seat that forfeited scores 0, and the others are scored among themselves. If only one is left
    it gets None: the game doesn't count in its mean.
    """
    if forfeits is None:
        forfeits = [False] * len(places)
    if len(forfeits) != len(places):
        raise ValueError(f"There are {len(places)} places but {len(forfeits)} forfeit flags.")
    played = [place for place, forfeit in zip(places, forfeits, strict=True) if not forfeit]
    opponents = len(played) - 1

    def score(place: int) -> Fraction | None:
        if not opponents:
            return None
        beaten = sum(other > place for other in played)
        tied = played.count(place) - 1
        return Fraction(2 * beaten + tied, 2 * opponents)

    return [Fraction(0) if forfeit else score(place) for place, forfeit in zip(places, forfeits, strict=True)]


@lru_cache(maxsize=1024)
def game_points(places: tuple[int, ...]) -> list[int]:
    """Scores as whole numbers, which are quick to add: 2 for each seat beaten, and 1 for each tied."""
    return [int((score or 0) * 2 * (len(places) - 1)) for score in game_scores(places)]


def ranking_scores(places: Sequence[int], forfeits: Sequence[bool], missing: int = 0) -> list[Fraction]:
    """Returns each seat's score, as if those who forfeited, and the `missing` with no seat, had come last."""
    last = max(places) + 1
    as_if = [last if forfeit else place for place, forfeit in zip(places, forfeits, strict=True)]
    scores = game_scores([*as_if, *[last] * missing])
    return [Fraction(0 if forfeit else score or 0) for score, forfeit in zip(scores, forfeits, strict=False)]
