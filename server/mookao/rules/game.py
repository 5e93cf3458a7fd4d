"""A game at a table: its settings, seats, position, counters and clock.

Stored by field order: new fields go last, with a default. Times are milliseconds since 1970.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from mookao.json_values import Json
from mookao.rules.deal import Setup, read_setup
from mookao.rules.errors import InvalidInput
from mookao.rules.events import Event
from mookao.rules.move import Move
from mookao.rules.position import Position
from mookao.rules.registry import rules_for, settle_options
from mookao.rules.ruleset import Rules

DEFAULT_TURN_MS = 120_000
DEFAULT_MAX_TIMEOUTS = 3
_SHORTEST_CUT_TURN_MS = 5000


class Seat(Struct, array_like=True, omit_defaults=True):
    player_id: str | None = None
    last_move_seq: int = 1  # where `"events": "new"` starts
    has_moved: bool = False
    has_timed_out: bool = False
    timeouts_in_a_row: int = 0
    bot: str | None = None
    owner_id: str | None = None
    moo_ms: int = 0
    label: str | None = None  # a house bot's name at this table
    dedup_id: str | None = None  # of the request that filled it, which may be sent again
    faults: int = 0  # its fallback moves
    present_until: int | None = None  # if it is held only while its player is present: when to look again
    version: int | None = None  # on a ladder: the number of the version that plays here
    host_id: str | None = None  # the club's host, if it plays this seat
    submission_id: str | None = None  # and the bot that it plays it with
    ms_left: int | None = None  # of its game's `game_ms` when its turn begins, if the referee keeps that time
    standing_in: bool = False  # the game's stand-in moves for it now
    stand_in_moves: int = 0  # the turn moves that the stand-in has made for it
    stand_in_moved_last: bool = False  # its latest turn move was one of those
    is_managed_bot: bool = False  # known once it has been stood in for: its owner's asking brings it back

    @property
    def is_open(self) -> bool:
        return self.player_id is None and self.bot is None

    @property
    def forfeited(self) -> bool:
        return self.has_timed_out and not self.has_moved


class Settings(Struct, array_like=True, omit_defaults=True):
    ruleset: str
    options: str  # as JSON text, which is the key to the shared `Rules`
    seed: str
    fixed_deal: bool = False
    creator_id: str | None = None
    turn_ms: int = DEFAULT_TURN_MS
    max_timeouts: int = DEFAULT_MAX_TIMEOUTS
    pace_ms: int = 0
    listed: bool = False
    rated: bool = False
    tournament_id: str | None = None
    matchmade: bool = False
    first_seat: int | None = None
    join_code: str | None = None
    metadata: dict[str, str] = {}
    setup: Setup | None = None
    creator_owner_id: str | None = None
    club_id: str | None = None
    kept_seats: dict[int, str] = {}  # by seat, the only player who may take it
    ladder_id: str | None = None
    game_ms: int | None = None  # each player's thinking time, whether the referee or a host keeps it
    kept_seat_owners: dict[int, str] = {}  # by kept seat, the owner of its player
    pool_id: str | None = None  # where it is rated. A game from before pools names none
    stand_in: str | None = None  # the house bot that moves for a seat whose clock has run out
    released: list[tuple[str, str | None]] = []  # each player whose kept seat was released, and its owner

    @property
    def game_seconds(self) -> float | None:
        return self.game_ms and self.game_ms / 1000


class Game(Struct, array_like=True, omit_defaults=True):
    id: str
    settings: Settings
    seats: list[Seat]
    created_at: int
    status: str = "waiting"
    position: Position | None = None
    version: int = 0  # seq of the latest event
    moves: int = 0  # number of the latest move
    turn: int = 0  # number of the turn token that is good now
    deadline: int = 0
    started_at: int | None = None
    ended_at: int | None = None
    expires_at: int | None = None
    next_game_id: str | None = None
    digest: str | None = None
    turn_began_at: int | None = None  # only once this turn's deadline has been moved
    clock_stopped_at: int | None = None  # while it is stopped: the moment from which `deadline` counts
    was_clock_stopped: bool = False
    clock_order: int = 0  # the last of its tournament's orders to stop or resume that it has followed
    declined_by: str | None = None  # the challenged player whose refusal aborted it

    @property
    def rules(self) -> Rules:
        return rules_for(self.settings.ruleset, self.settings.options)

    @property
    def is_over(self) -> bool:
        return self.ended_at is not None

    @property
    def to_move(self) -> int | None:
        return self.position.to_move if self.position and self.ended_at is None else None

    @property
    def turn_ms(self) -> int:
        """The length of this turn.

        It is shorter when its seat's time for the game is running out. It is cut to a tenth for a seat that
        keeps coming back from its stand-in without moving, so that it can't hold the others up for long.
        """
        settings = self.settings
        if self.position is None:
            return settings.turn_ms
        seat = self.seats[self.position.to_move]
        if settings.stand_in and seat.timeouts_in_a_row >= settings.max_timeouts:
            return min(settings.turn_ms, max(settings.turn_ms // 10, _SHORTEST_CUT_TURN_MS))
        return settings.turn_ms if seat.ms_left is None else min(settings.turn_ms, seat.ms_left)

    @property
    def clock_started_at(self) -> int:
        return self.turn_began_at or self.deadline - self.turn_ms

    def deadline_as_of(self, now: int) -> int:
        """While the clock is stopped, the deadline keeps its distance."""
        return self.deadline + max(0, now - (self.clock_stopped_at or now))

    @property
    def is_sound(self) -> bool:
        """Whether it can be shown and played on. One that was damaged in storage may still decode."""
        try:
            cards, position = len(self.rules.card_names), self.position
        except (LookupError, ValueError, TypeError):
            return False
        if position is None:
            return self.status in ("waiting", "aborted")
        seats = len(self.seats)
        return (
            0 <= position.to_move < seats == len(position.hands)
            and seats == len(position.waits) == len(position.places) == len(position.exits)
            and bool(position.pile)
            and max(b"".join((position.pile, position.draw_pile, *position.hands))) < cards
        )

    @property
    def has_faults(self) -> bool:
        return any(seat.faults for seat in self.seats)

    @property
    def is_arranged(self) -> bool:
        return bool(self.settings.tournament_id or self.settings.ladder_id)

    def seats_of(self, player_id: str | None) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if player_id and seat.player_id == player_id]


class LoggedEvent(Struct, array_like=True, gc=False):
    """Its seq is its place in the game's events, from 1."""

    at: int
    number: int | None
    event: Event


class LoggedMove(Struct, array_like=True, omit_defaults=True, gc=False):
    """Its number is its place in the game's moves, from 1."""

    at: int
    seat: int
    move: Move
    turn: int  # of the token that came with it, or 0
    auto: str | None = None


def new_game(
    game_id: str,
    ruleset: str,
    seats: int,
    seed: str,
    now: int,
    *,
    rules: Mapping[str, Any] | None = None,
    setup: Json | None = None,
    **settings: Any,
) -> Game:
    """A game with every seat open, or InvalidInput. `settings` are further fields of `Settings`."""
    chosen = Settings(ruleset, settle_options(ruleset, rules or {}, seats), seed, **settings)
    if chosen.first_seat is not None and not 0 <= chosen.first_seat < seats:
        raise InvalidInput(f"first_seat must be from 0 to {seats - 1}, not {chosen.first_seat}.")
    game = Game(game_id, chosen, [Seat() for _ in range(seats)], now)
    if setup is not None:
        chosen.setup = read_setup(game.rules, seats, setup)
        chosen.fixed_deal = True
    return game
