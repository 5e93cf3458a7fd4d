"""Games, and what is seen of them."""

from typing import Any, NotRequired, Required, TypedDict

from mookao_sdk.types.rosters import ApiWarning


class Move(TypedDict, total=False):
    type: Required[str]  # play, draw, pass, call, catch or resign
    cards: list[str]  # bottom first
    call: bool
    demand: str
    moo: bool
    target: int


class Result(TypedDict):
    places: list[int]  # by seat; 1 is the winner
    exits: list[str | None]
    reason: str  # went_out, resigned, move_limit or stalemate
    counted_places: NotRequired[list[int]]  # with a stand-in: the places in ratings, standings and stats
    put_last: NotRequired[list[bool]]  # by seat: its stand-in played too much, so it counts as last
    stand_in_moves: NotRequired[list[int]]


class Pending(TypedDict, total=False):
    type: Required[str]
    count: int
    value: str
    by: int


class Table(TypedDict):
    top: str
    discards: list[str]  # under the top, oldest first, since the last reshuffle
    draw_pile_size: int
    hand_sizes: list[int]
    active: list[bool]
    waits: list[int]
    to_move: int | None
    has_drawn: bool
    deadline: str | None
    clock_stopped: NotRequired[bool]  # no turn times out; not in a record
    catchable: int | None
    pending: Pending | None
    idle_moves: NotRequired[list[int]]  # by seat, with nothing to draw: 2 for every active one is a stalemate
    standing_in: NotRequired[list[bool]]  # by seat, in a game with a stand-in
    went_out: NotRequired[list[int]]  # while the others play on: the seats that have gone out, in order


# `with` can't be written in a class.
_With = TypedDict("_With", {"with": int}, total=False)


class Event(_With, total=False):
    seq: Required[int]
    type: Required[str]  # such as played, drew, turn, clock_stopped or clock_resumed
    at: Required[str]
    number: int
    seat: int
    name: str | None
    player_id: str | None
    bot: str | None
    top: str
    discards: list[str]
    draw_pile_size: int
    deadline: str
    pending: Pending | None
    waits: list[int]
    catchable: int | None
    has_drawn: bool
    cards: list[str]
    demand: str | None
    effect: str | None
    target: int | None
    count: int
    reason: str
    by: int
    place: int
    cheered: bool
    result: Result | None
    table: Table | None


class _OfAGame(TypedDict):
    ruleset: str
    rules: dict[str, Any]
    status: str  # waiting, playing, finished or aborted
    result: Result | None
    tournament_id: str | None
    metadata: dict[str, str]


class Hosting(TypedDict):
    submission_id: str
    turn_seconds: float
    game_seconds: float | None


class Hand(_OfAGame):
    """One seat's whole view, and all that a bot is given.

    `legal_moves` doesn't list every legal play. Of a group of five or more cards that can go down together,
    it has only the single cards and the whole. It also leaves out other orders under the same top card,
    plays of several cards with a joker among them, the same play with its `call` left out or added or with a
    `moo` or `target` that does nothing, and `resign`. You may send those too.
    `Client.make_move(…, dry_run=True)` says whether one is legal, without making it.
    """

    game_id: str
    version: int
    seat: int
    player_id: str | None
    club_id: str | None
    ladder_id: str | None
    cards: list[str]
    drawn: str | None
    table: Table | None  # None until the game starts
    turn_token: str | None  # None unless it is this seat's turn
    seconds_left: float | None
    legal_moves: list[Move]
    events: NotRequired[list[Event]]
    hosting: NotRequired[Hosting]  # for a club's host
    warnings: NotRequired[list[ApiWarning]]  # of a rematch


class Seat(TypedDict):
    seat: int
    name: str | None
    player_id: str | None
    bot: str | None
    kept_for: NotRequired[str | None]  # the only player who may sit here; not in a record
    hosted: NotRequired[bool]  # its club's host plays it; not in a record
    standing_in: NotRequired[bool]  # the game's stand-in moves for it now; not in a record
    kind: NotRequired[str | None]  # human or bot; not in a record
    online: NotRequired[bool]  # not once the game is over, nor in a notice


class _SetUp(_OfAGame):
    commitment: str | None
    fixed_deal: bool
    rated: bool
    turn_seconds: float
    max_timeouts: int
    first_seat: int | None
    created_at: str


class WhyVoid(TypedDict):
    reason: str
    replay: bool
    at: str


class Game(_SetUp):
    id: str
    seats: list[Seat]
    version: int
    table: Table | None
    creator_id: str | None
    club_id: str | None
    ladder_id: str | None
    pool_id: str | None
    stand_in: str | None
    declined_by: str | None
    void: NotRequired[WhyVoid]  # if its tournament's organiser has voided it
    game_seconds: float | None  # its ladder's time for all of a bot's turns
    pace_ms: int
    listed: bool
    needs_join_code: bool
    join_code: NotRequired[str]  # from `get_game`, for its creator, while it waits
    started_at: str | None
    ended_at: str | None
    expires_at: str | None
    next_game_id: str | None
    digest: str | None


class Setup(TypedDict, total=False):
    hands: Required[list[list[str]]]
    top: Required[str]
    draw_pile: list[str] | None
    discards: list[str] | None
    rest: str | None


class GameSettings(TypedDict, total=False):
    """The optional arguments of `create_game`."""

    rules: dict[str, Any] | None
    turn_seconds: float | None
    max_timeouts: int | None
    pace_ms: int | None
    listed: bool | None
    join_code: str | None
    metadata: dict[str, str] | None
    first_seat: int | None
    moo_ms: int | None
    seed: str | None
    setup: Setup | None
    club_id: str | None
    stand_in: str | None


class LoggedMove(TypedDict):
    number: int
    seat: int
    move: Move
    auto: str | None
    at: str


class RecordSeat(Seat):
    moo_ms: int
    game_seconds: NotRequired[float]  # if the server kept its time for the whole game


class Record(_SetUp):
    format: str
    format_version: int
    game_id: str
    seats: list[RecordSeat]
    stand_in: NotRequired[str]
    seed: str
    setup: dict[str, Any] | None
    moves: list[LoggedMove]
    events: list[Event]
    digest: str
