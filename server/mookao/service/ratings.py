"""Rates games, each in its pool and exactly once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from mookao.clock import now_ms
from mookao.competition.ratings import Contender, Rating, rate_game
from mookao.json_values import Json
from mookao.pacing import paced_chunks
from mookao.rules.counting import counted_result
from mookao.rules.game import Game
from mookao.rules.registry import RULESETS
from mookao.service import pool_access
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.store import players, pool_seats, pools, ratings
from mookao.store.clubs import queries as clubs
from mookao.store.games.notices import topics_of
from mookao.store.keys import default_pool_id
from mookao.store.news import Notice, send_notices
from mookao.store.players import Player
from mookao.store.pools import Pool, pool_id_of
from mookao.store.redis.commit import Commit
from mookao.store.redis.retries import commit_with_retries

_LEAST_REMEMBERED_MS = 7 * 86_400_000
_GAMES_AT_ONCE = 50


class GameToRate(NamedTuple):
    """Holds a finished game's result, as `counted_result` gives it. Its lists go by seat."""

    game_id: str
    player_ids: list[str]
    places: list[int]
    forfeits: list[bool]
    put_last: Sequence[bool] = ()


def contender(backend: Backend, player: Player) -> Contender:
    """Returns a player with all who made or own it, since they may not meet it in a public rated game."""
    makers = [player.organiser_id]
    if player.club_id and (club := clubs.load(backend.db, player.club_id)):
        makers += (club.value.creator_id, *club.value.admin_ids)
    owners = [maker.owner_id for maker in players.load_many(backend.db, makers).values()]
    behind = (player.owner_id, player.club_id, *makers, *owners)
    return Contender(player.id, list(dict.fromkeys(filter(None, behind))))


def rate(backend: Backend, game: Game) -> None:
    """Rates a game, if it is rated and was finished. A club's tournament rates its own games later."""
    settings = game.settings
    if settings.rated and game.status == "finished" and not (settings.club_id and settings.tournament_id):
        seated = [seat.player_id or "" for seat in game.seats]
        rate_in(backend, pool_id_of(settings), [GameToRate(game.id, seated, *counted_result(game))])
        if settings.matchmade:
            pool_seats.release(backend.db, game)


def rate_in(backend: Backend, pool_id: str, results: Sequence[GameToRate]) -> None:
    """Rates games in order. It skips any that has been rated before, or had a player of the wrong kind."""
    db = backend.db
    for some in paced_chunks(results, _GAMES_AT_ONCE):
        if (stored := pool_access.find(backend, pool_id)) is None or stored.value.is_final:
            return
        pool, people = stored.value, players.load_many(db, (who for one in some for who in one.player_ids))
        unwelcome = {player.id for player in people.values() if not pool.admits(player.kind)}
        counted = [result for result in some if unwelcome.isdisjoint(result.player_ids)]
        rated = people.keys() & {who for result in counted for who in result.player_ids}
        former = rated - clubs.members(db, pool.club_id, rated).keys() if pool.club_id else set()
        attempt = partial(_rate, backend, pool_id, counted, rated, former)
        commit_with_retries(db, db.keys.leaderboard(pool_id), attempt)
        # A player may have been erased meanwhile, or the club deleted, and that can't have seen this commit.
        still_here = players.load_many(db, rated) if pool_access.find(backend, pool_id) else {}
        for gone in rated - still_here.keys():
            ratings.forget_player(db, [pool], gone)
        if still_here:
            send_notices(db, _notices(pool, counted[-1].game_id, list(still_here.values())))


def show(rating: Rating) -> Json:
    return {"rating": rating.conservative, "mu": rating.mu, "sigma": rating.sigma, "games": rating.games}


def ratings_of(backend: Backend, player_id: str) -> Json:
    """Returns a player's ratings in each ruleset's own public pool."""
    found = ratings.by_pool(backend.db, [default_pool_id(ruleset, None) for ruleset in RULESETS], player_id)
    return {ruleset: show(rating) for ruleset, rating in found.items()}


def changes_by(backend: Backend, viewer: Caller | None, game: Game) -> Json:
    """Lists how a game changed its players' ratings. Erased players are left out."""
    pool_access.check_may_read(backend, viewer, game.settings.club_id)
    changes = ratings.changes_by(backend.db, pool_id_of(game.settings), game.id)
    people = players.load_many(backend.db, (seat.player_id for seat in game.seats))
    items = [
        {"seat": number, "player_id": who, "before": before, "after": after}
        for number, (before, after) in enumerate(changes)
        if (who := game.seats[number].player_id) in people
    ]
    return {"items": items, "next_cursor": None}


def forget_player(backend: Backend, player_id: str) -> None:
    db = backend.db
    for club_id in (None, *clubs.ids_joined_by(db, player_id)):
        ratings.forget_player(db, pools.all_of(db, club_id, even_if_deleted=True), player_id)


def _rate(
    backend: Backend,
    pool_id: str,
    results: Sequence[GameToRate],
    kept: set[str],
    unlisted: set[str],
    commit: Commit,
) -> None:
    db, stored = backend.db, pools.load(backend.db, pool_id)
    fresh = ratings.not_yet_rated(db, pool_id, [result.game_id for result in results])
    if not (fresh and kept and stored) or stored.value.is_final:
        return
    before = ratings.of_players(db, pool_id, list(kept))
    latest = {player_id: one.value for player_id, one in before.items()}
    changes: dict[str, ratings.Changes] = {}
    steps: dict[str, list[Rating]] = defaultdict(list)
    for result in (result for result in results if result.game_id in fresh):
        old = [latest.get(player_id, Rating()) for player_id in result.player_ids]
        new = rate_game(old, result.places, result.forfeits, result.put_last)
        changes[result.game_id] = [(a.conservative, b.conservative) for a, b in zip(old, new, strict=True)]
        for player_id, was, now in zip(result.player_ids, old, new, strict=True):
            latest[player_id] = now
            if player_id in kept and now != was:
                steps[player_id].append(now)
    # By then the game can't come round again.
    until = now_ms() + max(backend.config.keep_ms, _LEAST_REMEMBERED_MS)
    pools.note_rating(db, commit, stored)
    ratings.put(db, commit, pool_id, changes, before, steps, unlisted, now_ms(), until)


def _notices(pool: Pool, game_id: str, rated: list[Player]) -> Iterator[Notice]:
    for player in rated:
        data = {"player_id": player.id, "ruleset": pool.ruleset, "club_id": pool.club_id, "pool_id": pool.id}
        topics = [*topics_of([(player.id, player.owner_id)]), *filter(None, [pool.club_id])]
        yield Notice("rating.changed", data, now_ms(), f"{game_id}:{player.id}", [*player.with_owner], topics)
    yield pools.notice_of("standings.changed", pool.id, pool.club_id)
