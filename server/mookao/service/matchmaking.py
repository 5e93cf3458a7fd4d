"""Seats a player at the oldest waiting table where the game would still be rated, or opens one.

A table is opened by a compare-and-set on its pool, so of two requests that both find none, one opens it and
the other joins. A seat is taken by a commit on the game, which checks who sits there by then.
"""

from collections.abc import Iterable
from typing import NamedTuple

from mookao.clock import now_ms
from mookao.competition.ratings import Contender, may_be_rated
from mookao.json_values import Json
from mookao.rules.draft import Draft
from mookao.rules.game import Game, new_game
from mookao.rules.registry import settle_options
from mookao.rules.views import show_hand
from mookao.service import limits, membership, ratings
from mookao.service.backend import Backend
from mookao.service.games.lifecycle import game_id_for, seat_for, secret_seed
from mookao.service.games.seats import first_open_seat
from mookao.service.players import presence
from mookao.service.problems import Problem, refusing_invalid_input
from mookao.store import players
from mookao.store.ids import new_dedup_id
from mookao.store.keys import board_of
from mookao.store.matchmaking import Pool
from mookao.store.players import Player
from mookao.store.redis.retries import attempts, one_at_a_time

MAX_WAITING_TABLES = 1000
_LOOKED_AT_ONCE = 50


class _Wanted(NamedTuple):
    ruleset: str
    table_size: int
    club_id: str | None
    while_present: bool


def find_game(
    backend: Backend,
    player: Player,
    dedup_id: str,
    ruleset: str,
    table_size: int,
    club_id: str | None = None,
    while_present: bool = False,
) -> Json:
    """Seats the player in one more game, and returns its Hand."""
    with refusing_invalid_input():
        settle_options(ruleset, {}, table_size)
    if club_id is not None:
        membership.check_may_play(backend, club_id, [player.id])
    limits.allow_new_game(backend, player)
    if while_present:
        presence.follow_closely(backend, player.id)
    search = _Search(backend, player, dedup_id, _Wanted(ruleset, table_size, club_id, while_present))
    with one_at_a_time(backend.db.keys.pool(*search.pool)):
        return next(filter(None, (search.try_once() for _ in attempts("the same seats"))))


class _Search:
    def __init__(self, backend: Backend, player: Player, dedup_id: str, wanted: _Wanted) -> None:
        self.pool = board_of(wanted.ruleset, wanted.club_id), wanted.table_size
        self._backend = backend
        self._player = player
        self._dedup_id = dedup_id
        self._wanted = wanted
        # In a club, members are rated whoever is behind them.
        self._contenders = {} if wanted.club_id else {player.id: ratings.contender(backend, player)}

    def try_once(self) -> Json | None:
        """Returns the player's Hand, or None if somebody else came first."""
        pool = Pool(self._backend.db, *self.pool, self._dedup_id)
        # The choice is stored before the seat is taken, so a repeat of this request finds that seat.
        if pool.chosen and (hand := self.sit_at(pool.chosen)):
            return hand
        game_id, gone = self.first_suitable(pool.game_ids)
        if game_id is None and len(pool.game_ids) - len(gone) >= MAX_WAITING_TABLES:
            detail = f"You wait at {MAX_WAITING_TABLES} tables of this kind already."
            raise Problem(429, "quota_exceeded", detail, retry_after=60)
        game_id = game_id or game_id_for(self._backend, new_dedup_id())
        return self.sit_at(game_id) if pool.choose(game_id, gone, now_ms()) else None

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

    def sit_at(self, game_id: str) -> Json | None:
        """Takes a seat in this game, and makes the game if nobody has yet."""
        hands = self._backend.games.change_many([game_id], self._sit_down)
        if hands:
            return hands[game_id]
        if self._backend.games.is_damaged(game_id):
            return None
        ruleset, table_size, club_id, _ = self._wanted
        game = new_game(
            game_id, ruleset, table_size, secret_seed(), now_ms(), rated=True, matchmade=True, club_id=club_id
        )
        draft = Draft.new(game)
        hand = self._sit_down(draft)
        if not self._backend.games.add([draft]):
            return hand
        is_expired = self._backend.games.in_history([game_id]) and not self._backend.games.load(game_id)
        return None if is_expired else self.sit_at(game_id)

    def _sit_down(self, draft: Draft) -> Json | None:
        game = draft.game
        number = next((n for n, seat in enumerate(game.seats) if seat.dedup_id == self._dedup_id), None)
        if number is None:
            if game.status == "waiting":  # in case the worker is late
                presence.unseat_the_absent(self._backend, draft)
            self._meet([game])
            if not self._suits(game):
                return None
            number, seat = first_open_seat(game), seat_for(self._player)
            seat.dedup_id = self._dedup_id
            seat.present_until = draft.now + presence.ABSENT_AFTER_MS if self._wanted.while_present else None
            game.expires_at = draft.now + self._backend.config.start_within_ms
            draft.seat(number, seat)
        return show_hand(game, number, draft.now)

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
