"""Rating games, and showing ratings."""

from mookao.clock import now_ms
from mookao.competition.ratings import Contender, Rating, rate_game
from mookao.json_values import Json
from mookao.pacing import paced
from mookao.rules.game import Game
from mookao.rules.registry import RULESETS
from mookao.service.backend import Backend
from mookao.service.paging import offset_of, page
from mookao.service.problems import not_found
from mookao.store import players, ratings
from mookao.store.players import Player
from mookao.store.redis.commit import Commit
from mookao.store.redis.retries import commit_with_retries

_LEAST_REMEMBERED_MS = 7 * 86_400_000


def contender(backend: Backend, player: Player) -> Contender:
    """The chain is short: an organiser's players make none of their own, and an owner has no owner."""
    organiser = players.load(backend.db, player.organiser_id) if player.organiser_id else None
    behind = (player.owner_id, player.organiser_id, organiser.owner_id if organiser else None)
    return Contender(player.id, [player_id for player_id in behind if player_id])


def rate(backend: Backend, game: Game) -> None:
    """Does nothing to a game that isn't rated, wasn't finished, or has been here before."""
    if not game.settings.rated or game.status != "finished" or game.position is None:
        return
    db, ruleset, places = backend.db, game.settings.ruleset, game.position.places
    seated = [seat.player_id or "" for seat in game.seats]
    still_here = players.load_many(db, seated)

    def attempt(commit: Commit) -> None:
        if ratings.is_rated(db, ruleset, game.id):
            return
        before = ratings.of_players(db, ruleset, seated)
        old = [before[player_id].value if player_id in before else Rating() for player_id in seated]
        new = rate_game(old, places, [seat.forfeited for seat in game.seats])
        after = {
            who: rating for who, rating in zip(seated, new, strict=True) if who in still_here and rating.games
        }
        # By then the game itself is gone, and can't come round again.
        until = now_ms() + max(backend.config.keep_ms, _LEAST_REMEMBERED_MS)
        ratings.put(db, commit, ruleset, game.id, before, after, until)

    commit_with_retries(db, db.keys.leaderboard(ruleset), attempt)
    for erased_meanwhile in still_here.keys() - players.load_many(db, seated).keys():
        forget_player(backend, erased_meanwhile)


def ratings_of(backend: Backend, player_id: str) -> Json:
    found = ratings.by_ruleset(backend.db, list(RULESETS), player_id)
    return {ruleset: _show(rating) for ruleset, rating in found.items()}


def leaderboard(backend: Backend, ruleset: str, cursor: str | None, limit: int) -> Json:
    if ruleset not in RULESETS:
        raise not_found("ruleset", ruleset)
    db, start = backend.db, offset_of(cursor)
    leaders = ratings.leaders(db, ruleset, start, limit + 1)
    people, rated = players.load_many(db, leaders), ratings.of_players(db, ruleset, leaders)
    items = [
        {"rank": rank, "player_id": who, "name": people[who].name, "kind": people[who].kind}
        | _show(rated[who].value)
        for rank, who in paced(enumerate(leaders[:limit], start + 1))
        if who in people and who in rated and not people[who].banned
    ]
    return page(items, start + limit, start + len(leaders))


def forget_player(backend: Backend, player_id: str) -> None:
    ratings.forget(backend.db, RULESETS, player_id)


def _show(rating: Rating) -> Json:
    return {"rating": rating.conservative, "mu": rating.mu, "sigma": rating.sigma, "games": rating.games}
