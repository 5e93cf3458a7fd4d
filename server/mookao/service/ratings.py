"""Rates games, and shows ratings: the public ones, and each club's own."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from mookao.clock import now_ms
from mookao.competition.ratings import Contender, Rating, rate_game
from mookao.json_values import Json
from mookao.pacing import paced, paced_chunks
from mookao.rules.game import Game
from mookao.rules.registry import RULESETS
from mookao.service import membership
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.paging import offset_of, page
from mookao.service.problems import not_found, unauthorized
from mookao.store import players, ratings
from mookao.store.clubs import queries as clubs
from mookao.store.games.notices import topics_of
from mookao.store.keys import board_of
from mookao.store.news import Notice, send_notices
from mookao.store.players import Player
from mookao.store.redis.commit import Commit
from mookao.store.redis.retries import commit_with_retries

_LEAST_REMEMBERED_MS = 7 * 86_400_000
_GAMES_AT_ONCE = 50


class GameToRate(NamedTuple):
    """Holds a finished game's result. Its lists go by seat."""

    game_id: str
    player_ids: list[str]
    places: list[int]
    forfeits: list[bool]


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
    is_due = settings.rated and not (settings.club_id and settings.tournament_id)
    if is_due and game.status == "finished" and game.position:
        seated, forfeits = [s.player_id or "" for s in game.seats], [s.forfeited for s in game.seats]
        rate_all(
            backend,
            settings.ruleset,
            settings.club_id,
            [GameToRate(game.id, seated, game.position.places, forfeits)],
        )


def rate_all(backend: Backend, ruleset: str, club_id: str | None, results: Sequence[GameToRate]) -> None:
    """Rates games in order, and skips any that has been rated before."""
    db, board = backend.db, board_of(ruleset, club_id)
    for some in paced_chunks(results, _GAMES_AT_ONCE):
        seated = list({player_id for result in some for player_id in result.player_ids})
        still_here = _still_here(backend, club_id, seated)
        former = set(seated) - clubs.members(db, club_id, seated).keys() if club_id else set()
        commit_with_retries(
            db, db.keys.leaderboard(board), partial(_rate, backend, board, some, still_here, former)
        )
        ratings.forget(db, [board], list(still_here - _still_here(backend, club_id, seated)))
        send_notices(backend.db, _notices(backend, ruleset, club_id, some[-1].game_id, still_here))


def _notices(
    backend: Backend, ruleset: str, club_id: str | None, game_id: str, rated: set[str]
) -> Iterator[Notice]:
    for player in players.load_many(backend.db, rated).values():
        data = {"player_id": player.id, "ruleset": ruleset, "club_id": club_id}
        topics = [*topics_of([(player.id, player.owner_id)]), *filter(None, [club_id])]
        yield Notice("rating.changed", data, now_ms(), f"{game_id}:{player.id}", [*player.with_owner], topics)


def ratings_of(backend: Backend, player_id: str) -> Json:
    found = ratings.by_board(backend.db, boards_of(None), player_id)
    return {ruleset: _show(rating) for ruleset, rating in found.items()}


def changes_by(backend: Backend, viewer: Caller | None, game: Game) -> Json:
    """Lists how a game changed its players' ratings. Erased players are left out."""
    if club_id := game.settings.club_id:
        if viewer is None:
            raise unauthorized("A club's ratings are for its members: send a token.")
        membership.check_member(backend, club_id, viewer)
    changes = ratings.changes_by(backend.db, board_of(game.settings.ruleset, club_id), game.id)
    people = players.load_many(backend.db, (seat.player_id for seat in game.seats))
    items = [
        {"seat": number, "player_id": who, "before": before, "after": after}
        for number, (before, after) in enumerate(changes)
        if (who := game.seats[number].player_id) in people
    ]
    return {"items": items, "next_cursor": None}


def leaderboard(
    backend: Backend, ruleset: str, cursor: str | None, limit: int, club_id: str | None = None
) -> Json:
    if ruleset not in RULESETS:
        raise not_found("ruleset", ruleset)
    db, start, board = backend.db, offset_of(cursor), board_of(ruleset, club_id)
    leaders = ratings.leaders(db, board, start, limit + 1)
    people, rated = players.load_many(db, leaders), ratings.of_players(db, board, leaders)
    items = [
        {"rank": rank, "player_id": who, "name": people[who].name, "kind": people[who].kind}
        | _show(rated[who].value)
        for rank, who in paced(enumerate(leaders[:limit], start + 1))
        if who in people and who in rated and not people[who].banned
    ]
    return page(items, start + limit, start + len(leaders))


def club_leaderboard(
    backend: Backend, caller: Caller, club_id: str, ruleset: str, cursor: str | None, limit: int
) -> Json:
    is_admin = membership.may_manage(membership.check_member(backend, club_id, caller), caller)
    found = leaderboard(backend, ruleset, cursor, limit, club_id)
    members = clubs.members(backend.db, club_id, (item["player_id"] for item in found["items"]))
    items = [
        item | {"name": member.name} | ({"external_id": member.external_id} if is_admin else {})
        for item in paced(found["items"])
        if (member := members.get(item["player_id"]))
    ]
    return found | {"items": items}


def boards_of(club_id: str | None) -> list[str]:
    return [board_of(ruleset, club_id) for ruleset in RULESETS]


def forget_player(backend: Backend, player_id: str) -> None:
    for club_id in (None, *clubs.ids_joined_by(backend.db, player_id)):
        ratings.forget(backend.db, boards_of(club_id), [player_id])


def _still_here(backend: Backend, club_id: str | None, player_ids: list[str]) -> set[str]:
    """Returns the players who can still be rated: those not erased, and none if the club is deleted."""
    if club_id and clubs.load(backend.db, club_id) is None:
        return set()
    return set(players.load_many(backend.db, player_ids))


def _rate(
    backend: Backend,
    board: str,
    results: Sequence[GameToRate],
    kept: set[str],
    unlisted: set[str],
    commit: Commit,
) -> None:
    db = backend.db
    fresh = ratings.not_yet_rated(db, board, [result.game_id for result in results])
    if not (fresh and kept):
        return
    before = ratings.of_players(db, board, list(kept))
    now = {player_id: stored.value for player_id, stored in before.items()}
    changes: dict[str, ratings.Changes] = {}
    for result in (result for result in results if result.game_id in fresh):
        old = [now.get(player_id, Rating()) for player_id in result.player_ids]
        new = rate_game(old, result.places, result.forfeits)
        now.update(zip(result.player_ids, new, strict=True))
        changes[result.game_id] = [(a.conservative, b.conservative) for a, b in zip(old, new, strict=True)]
    after = {who: rating for who, rating in now.items() if who in kept and rating.games}
    # By then the game can't come round again.
    until = now_ms() + max(backend.config.keep_ms, _LEAST_REMEMBERED_MS)
    ratings.put(db, commit, board, changes, before, after, unlisted, until)


def _show(rating: Rating) -> Json:
    return {"rating": rating.conservative, "mu": rating.mu, "sigma": rating.sigma, "games": rating.games}
