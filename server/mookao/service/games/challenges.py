"""A challenge is a waiting game that keeps a seat for a player. It can be declined, and can't be a flood."""

from collections.abc import Iterable
from typing import NamedTuple

from mookao.clock import now_ms
from mookao.json_values import Json, quote
from mookao.rules.draft import Draft
from mookao.rules.game import Game
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.lookup import change_game, refuse_unless_waiting
from mookao.service.games.showing import show
from mookao.service.problems import Problem, forbidden
from mookao.store import players, rate_limits
from mookao.store.games import lists
from mookao.store.games.notices import Person, ids_of, people_of, places_of, topics_of
from mookao.store.keys import Audience, challenges_to
from mookao.store.news import Notice, send_notices
from mookao.store.players import Player
from mookao.store.redis import pubsub


class Limits(NamedTuple):
    unaccepted: int  # from one challenger in a day, since the player last accepted one of its
    waiting: int  # from everybody


LIMITS = {"human": Limits(10, 100), "bot": Limits(1000, 10_000)}  # by the challenged player's kind
_DAY_MS = 86_400_000
_RETRY_SECONDS = 60


def allow(backend: Backend, challenger: Player, challenged: Iterable[Player]) -> None:
    """Counts a challenge, or the offer of a rematch, to each of these players. Refuses one too many."""
    if not backend.config.rate_limits:
        return
    for player in {player.id: player for player in challenged}.values():
        most, name = LIMITS[player.kind], quote(player.name)
        if lists.count_live(backend.db, challenges_to(player.id)) >= most.waiting:
            detail = f"{name} has {most.waiting:,} challenges waiting already."
            raise Problem(429, "too_many_challenges", detail, retry_after=_RETRY_SECONDS)
        pair = _pair((challenger.id, challenger.owner_id), player)
        if wait_ms := rate_limits.spend(backend.db, "challenges", pair, 1, most.unaccepted, _DAY_MS):
            detail = f"{name} has accepted none of your last {most.unaccepted:,} challenges."
            raise Problem(429, "too_many_challenges", detail, retry_after=wait_ms / 1000)


def note_accepted(backend: Backend, game: Game, player: Player) -> None:
    if backend.config.rate_limits:
        rate_limits.forget(backend.db, "challenges", _pair(people_of(game)[0], player))


def decline(backend: Backend, caller: Caller, game_id: str) -> Json:
    def change(draft: Draft) -> Game:
        game, kept = draft.game, draft.game.settings.kept_seats
        found = players.load_many(backend.db, kept.values()).values()
        own = {one.id for one in found if caller.id == one.id or caller.has_rights_of(one.owner_id)}
        if not own:
            raise forbidden("Only a player for whom this game keeps a seat, or its owner, can decline it.")
        if game.declined_by in own:
            return game
        refuse_unless_waiting(game)
        awaited = [who for number, who in kept.items() if who in own and game.seats[number].is_open]
        if not awaited:
            raise Problem(
                409, "seat_taken", "This challenge was accepted. To decline it, leave the seat first."
            )
        game.declined_by = awaited[0]
        draft.abort()
        return game

    return show(backend, change_game(backend, game_id, change, allow_when_full=True))


def release(draft: Draft, number: int) -> Person:
    """Opens a kept seat to anybody, and returns whom it was kept for."""
    settings = draft.game.settings
    person = settings.kept_seats[number], settings.kept_seat_owners.get(number)
    settings.kept_seats = {seat: who for seat, who in settings.kept_seats.items() if seat != number}
    settings.released = [*settings.released, person]
    draft.relist()
    return person


def announce_release(backend: Backend, game: Game, number: int, person: Person) -> None:
    """A release is no event of the game, so its commit tells nobody."""
    pubsub.publish(backend.db, Audience.WEB, game.id)
    data, people = {"game_id": game.id, "seat": number, "player_id": person[0]}, [person, *people_of(game)]
    told = ids_of(people), [*topics_of(people), *places_of(game)]
    send_notices(backend.db, [Notice("seat.released", data, now_ms(), f"{game.id}:released:{number}", *told)])


def _pair(challenger: Person, player: Player) -> str:
    """An owner's players count as one challenger, except among themselves."""
    challenger_id, owner_id = challenger
    return f"{challenger_id if owner_id in (None, player.owner_id) else owner_id} {player.id}"
