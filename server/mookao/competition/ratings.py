"""Skill ratings, and which games may change them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

_MU = 25.0
_SIGMA = _MU / 3
# A quarter of openskill's drift: one game of cards is mostly luck, and a bot plays thousands.
_DRIFT = 0.02


@dataclass(frozen=True)
class Rating:
    """`Rating()` is a newcomer's."""

    mu: float = _MU
    sigma: float = _SIGMA
    games: int = 0

    @property
    def conservative(self) -> float:
        """Returns a skill that the player almost surely has. Leaderboards sort by it, and it starts at 0."""
        return self.mu - 3 * self.sigma


@dataclass(frozen=True)
class Contender:
    """Says who holds a seat, and who else controls that player."""

    player_id: str | None  # None for a house bot
    behind: Collection[str | None] = ()  # its owner, the organiser who made it, and whoever is behind those


def may_be_rated(seats: Sequence[Contender], *, arranged: bool, fixed_deal: bool) -> bool:
    """Only a fair deal among independent players is rated, if matchmaking or a tournament `arranged` it."""
    if not arranged or fixed_deal or len(seats) < 2 or any(seat.player_id is None for seat in seats):
        return False
    parties = [party for seat in seats for party in {seat.player_id, *seat.behind} if party is not None]
    return len(parties) == len(set(parties))


def rate_game(
    ratings: Sequence[Rating],
    places: Sequence[int],
    forfeits: Sequence[bool] | None = None,
    put_last: Sequence[bool] = (),
) -> list[Rating]:
    """Returns each seat's rating after the game.

    Those who played are rated among themselves, so a no-show gives nobody anything. It loses to each of
    them all the same, or walking away from a bad hand would be free. A seat that is `put_last`, because of
    its stand-in, loses likewise, even to others that are, and its rating never rises.
    """
    seats = list(zip(ratings, places, forfeits or [False] * len(places), strict=True))
    played = [rating for rating, _, forfeit in seats if not forfeit]
    ranks = [place for _, place, forfeit in seats if not forfeit]
    among_played = iter(_rate(played, ranks))
    after = [
        _rate([rating, *played], [max(places) + 1, *ranks])[0] if forfeit else next(among_played)
        for rating, _, forfeit in seats
    ]
    for number in (number for number, is_last in enumerate(put_last) if is_last):
        others = [seat for n, seat in enumerate(seats) if n != number and not seat[2]]
        old, ahead = ratings[number], [rating for rating, _, _ in others]
        new = _rate([old, *ahead], [max(places) + 1, *(place for _, place, _ in others)])[0]
        # Even a loss makes a rating surer, which can lift it.
        after[number] = new if new.conservative <= old.conservative else replace(new, sigma=old.sigma)
    return after


def _rate(ratings: Sequence[Rating], ranks: Sequence[int]) -> list[Rating]:
    from openskill.models import BradleyTerryFull  # a web process only shows ratings

    if len(ratings) < 2:
        return list(ratings)
    # The model takes a table for independent duels, and one game of 32 would leave it all but certain.
    # A seat's duels all hang on one place: their sum varies (k + 1) / 3 times as much, so it weighs less.
    weight = 3 / (len(ratings) + 1)

    def gamma(c: float, _k: int, _mu: float, sigma_squared: float, *_: object) -> float:
        return float(weight * sigma_squared**0.5 / c)

    # Not the default PlackettLuce, which can rate third place above two joint winners.
    model = BradleyTerryFull(mu=_MU, sigma=_SIGMA, tau=_DRIFT, gamma=gamma)
    teams = model.rate([[model.rating(r.mu, r.sigma)] for r in ratings], ranks=[float(r) for r in ranks])
    return [
        Rating(old.mu + weight * (new.mu - old.mu), new.sigma, old.games + 1)
        for old, (new,) in zip(ratings, teams, strict=True)
    ]
