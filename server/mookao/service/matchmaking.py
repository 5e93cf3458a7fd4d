"""Seats a player at a pool's oldest waiting table where the game would still be rated, or opens one.

A table is opened by a compare-and-set on its queue, so of two requests that both find none, one opens it and
the other joins. A seat is taken by a commit on the game, which checks who sits there by then.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from mookao.clock import now_ms
from mookao.competition.ratings import Contender, may_be_rated
from mookao.json_values import Json
from mookao.pacing import pause
from mookao.rules.draft import Draft
from mookao.rules.game import Game, new_game
from mookao.rules.registry import settle_options
from mookao.rules.views import show_hand
from mookao.service import limits, membership, pool_access, ratings
from mookao.service.backend import Backend
from mookao.service.games.lifecycle import game_id_for, seat_for, secret_seed
from mookao.service.games.seats import first_open_seat
from mookao.service.players import presence
from mookao.service.problems import Problem, invalid, refusing_invalid_input
from mookao.store import players
from mookao.store.errors import PlayerBarred
from mookao.store.games import lists
from mookao.store.ids import new_dedup_id
from mookao.store.matchmaking import TableQueue
from mookao.store.players import Player
from mookao.store.pools import Pool, default_pool, pool_id_of
from mookao.store.redis.retries import attempts, one_at_a_time

MAX_WAITING_TABLES = 1000
_LOOKED_AT_ONCE = 50
_USUAL_TABLE_SIZE = 2


class Seated(NamedTuple):
    hand: Json
    is_new: bool


class _Wanted(NamedTuple):
    pool: Pool
    table_size: int
    while_present: bool
    another: bool


def find_game(
    backend: Backend,
    player: Player,
    dedup_id: str,
    while_present: bool = False,
    another: bool | None = None,
    **asked: Any,
) -> Seated:
    """Seats the player in a pool. `asked` has those of `pool_id`, `ruleset`, `club_id`, `table_size` given.

    A request that names no pool takes one more seat by default, as it always has.
    """
    pool, table_size = _choose_pool(backend, player, asked)
    limits.allow_new_game(backend, player)
    if while_present:
        presence.follow_closely(backend, player.id)
    wanted = _Wanted(pool, table_size, while_present, "pool_id" not in asked if another is None else another)
    search = _Search(backend, player, dedup_id, wanted)
    try:
        with one_at_a_time(backend.db.keys.queue(pool.id, table_size)):
            return next(filter(None, (search.try_once() for _ in attempts("the same seats"))))
    except PlayerBarred:
        if not pool.is_built_in:  # the bar may be the pool's own
            pool_access.check_open(pool_access.load(backend, pool.id))
        raise


def _choose_pool(backend: Backend, player: Player, asked: Json) -> tuple[Pool, int]:
    """Returns the pool and the table size that a request means, if the player may queue for them."""
    if "pool_id" in asked:
        pool = pool_access.load(backend, asked["pool_id"])
    elif "ruleset" in asked and "table_size" in asked:
        pool = default_pool(asked["ruleset"], asked.get("club_id"))
    else:
        raise invalid("Give a pool_id, or else a ruleset and a table_size.")
    if pool.club_id:
        membership.check_may_play(backend, pool.club_id, [player.id])
    fixed = ("ruleset", "club_id", "table_size") if pool.table_size else ("ruleset", "club_id")
    pool_access.check_matches(pool, **{field: asked[field] for field in fixed if field in asked})
    table_size = asked.get("table_size", pool.table_size or _USUAL_TABLE_SIZE)
    with refusing_invalid_input():
        settle_options(pool.ruleset, pool_access.rules_of(pool), table_size)
    pool_access.check_kind(pool, player)
    pool_access.check_open(pool)
    return pool, table_size


class _Search:
    def __init__(self, backend: Backend, player: Player, dedup_id: str, wanted: _Wanted) -> None:
        self._backend = backend
        self._player = player
        self._dedup_id = dedup_id
        self._wanted = wanted
        # In a club, members are rated whoever is behind them.
        self._contenders = {} if wanted.pool.club_id else {player.id: ratings.contender(backend, player)}

    def try_once(self) -> Seated | None:
        """Returns the player's seat, or None if somebody else came first."""
        queue = TableQueue(self._backend.db, self._wanted.pool.id, self._wanted.table_size, self._dedup_id)
        # The choice is stored before the seat is taken, so a repeat of this request finds that seat.
        if queue.chosen and (seated := self.sit_at(queue.chosen)):
            return seated
        game_id, gone = self.first_suitable(queue.game_ids)
        # Its own games are read second, so that one which a double click has just filled is among them.
        if own := self.own_game():
            return self.sit_at(own)
        if game_id is None and len(queue.game_ids) - len(gone) >= MAX_WAITING_TABLES:
            detail = f"You wait at {MAX_WAITING_TABLES} tables of this kind already."
            raise Problem(429, "quota_exceeded", detail, retry_after=60)
        game_id = game_id or game_id_for(self._backend, new_dedup_id())
        return self.sit_at(game_id) if queue.choose(game_id, gone, now_ms()) else None

    def first_suitable(self, game_ids: list[str]) -> tuple[str | None, set[str]]:
        """Returns the first game that suits the player, and the games found to be waiting no more."""
        gone: set[str] = set()
        for start in range(0, len(game_ids), _LOOKED_AT_ONCE):
            some = game_ids[start : start + _LOOKED_AT_ONCE]
            found = self._backend.games.load_many(some, live_only=True)
            gone.update(self._backend.games.in_history(key for key in some if key not in found))
            gone |= {key for key, game in found.items() if game.status != "waiting"}
            gone |= {key for key in some if key not in found and self._backend.games.is_damaged(key)}
            self._meet(found.values())
            for game_id in some:
                if game_id not in gone and (game_id not in found or self._suits(found[game_id])):
                    return game_id, gone
        return None, gone

    def own_game(self) -> str | None:
        """Returns a game in which the player has the seat that it asks for already."""
        backend, before = self._backend, None
        while not self._wanted.another and (
            live := lists.live_games(backend.db, self._player.id, before, _LOOKED_AT_ONCE)
        ):
            for game in backend.games.load_many([game_id for _, game_id in live], live_only=True).values():
                if self._held_seat(game) is not None:
                    return game.id
            before = live[-1][0]
            pause()
        return None

    def sit_at(self, game_id: str) -> Seated | None:
        """Takes a seat in this game, and makes the game if nobody has yet."""
        found = self._backend.games.change_many([game_id], self._sit_down)
        if found:
            return found[game_id]
        if self._backend.games.is_damaged(game_id):
            return None
        pool = self._wanted.pool
        game = new_game(
            game_id,
            pool.ruleset,
            self._wanted.table_size,
            secret_seed(),
            now_ms(),
            rules=pool_access.rules_of(pool),
            rated=True,
            matchmade=True,
            club_id=pool.club_id,
        )
        draft = Draft.new(game)
        seated = self._sit_down(draft)
        if not self._backend.games.add([draft]):
            return seated
        is_expired = self._backend.games.in_history([game_id]) and not self._backend.games.load(game_id)
        return None if is_expired else self.sit_at(game_id)

    def _sit_down(self, draft: Draft) -> Seated | None:
        game = draft.game
        number = next((n for n, seat in enumerate(game.seats) if seat.dedup_id == self._dedup_id), None)
        if number is not None:
            return Seated(show_hand(game, number, draft.now), True)
        if game.status == "waiting":  # in case the worker is late
            presence.unseat_the_absent(self._backend, draft)
        present_until = draft.now + presence.ABSENT_AFTER_MS if self._wanted.while_present else None
        if (number := self._held_seat(game)) is not None:
            if game.status == "waiting":
                game.seats[number].present_until = present_until
                draft.touch()
            return Seated(show_hand(game, number, draft.now), False)
        self._meet([game])
        if not self._suits(game):
            return None
        self._follow_pool(draft)
        number, seat = first_open_seat(game), seat_for(self._player)
        seat.dedup_id, seat.present_until = self._dedup_id, present_until
        game.expires_at = draft.now + self._backend.config.start_within_ms
        draft.seat(number, seat)
        return Seated(show_hand(game, number, draft.now), True)

    def _follow_pool(self, draft: Draft) -> None:
        """Gives a table its pool's present settings, so that a game starts with those whenever it opened."""
        pool, settings = self._wanted.pool, draft.game.settings
        pool_access.check_open(pool)
        settings.pool_id, settings.turn_ms, settings.stand_in = pool.id, pool.turn_ms, pool.stand_in
        if not pool.is_built_in:
            settings.options = settle_options(pool.ruleset, pool_access.rules_of(pool), len(draft.game.seats))
            draft.rests_on = (pool.id,)

    def _held_seat(self, game: Game) -> int | None:
        """Returns the player's seat in a game of the wanted kind, if it waits or is still playing there."""
        wanted, position = self._wanted, game.position
        is_alike = pool_id_of(game.settings) == wanted.pool.id and len(game.seats) == wanted.table_size
        if wanted.another or game.is_over or not (game.settings.matchmade and is_alike):
            return None
        held = game.seats_of(self._player.id)
        return next((number for number in held if position is None or position.exits[number] is None), None)

    def _meet(self, tables: Iterable[Game]) -> None:
        seated = {seat.player_id for game in tables for seat in game.seats if not game.settings.club_id}
        for player in players.load_many(self._backend.db, seated - self._contenders.keys()).values():
            self._contenders[player.id] = ratings.contender(self._backend, player)

    def _suits(self, game: Game) -> bool:
        seated = [seat.player_id for seat in game.seats if seat.player_id]
        table = [self._contenders.get(who, Contender(who)) for who in (*seated, self._player.id)]
        return game.status == "waiting" and (
            not seated or may_be_rated(table, arranged=True, fixed_deal=False)
        )
