"""Checks a record by playing its game again from the seed."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from mookao.json_values import Json, quote
from mookao.rules.dice import commitment
from mookao.rules.errors import IllegalMove, InvalidInput
from mookao.rules.game import Game, Seat, new_game
from mookao.rules.move import Move, check_shape
from mookao.rules.record import canonical, make_record
from mookao.rules.record_format import FORMAT, FORMAT_VERSIONS
from mookao.rules.referee import Referee
from mookao.rules.registry import earlier_values
from mookao.rules.times import read_time

_Time = Annotated[str, Meta(pattern=r"^(19[7-9]\d|[2-8]\d{3})-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")]


class BrokenRecord(InvalidInput):
    """The first thing in a record that doesn't hold."""


class _Seat(Struct):
    moo_ms: int
    game_seconds: Annotated[float, Meta(ge=0.001, le=1e9)] | None = None

    @property
    def game_ms(self) -> int | None:
        return None if self.game_seconds is None else round(self.game_seconds * 1000)


class _Move(Struct):
    seat: int
    move: Json
    auto: str | None
    at: _Time


class _Event(Struct):
    type: str
    at: _Time
    seat: int = -1
    player_id: str | None = None
    bot: str | None = None
    deadline: _Time | None = None


class _Record(Struct):
    """What replaying reads. All the rest is compared with what replaying gives."""

    game_id: str
    ruleset: str
    rules: Json
    seats: list[_Seat]
    seed: str
    setup: Json | None
    fixed_deal: bool
    commitment: str | None
    rated: bool
    tournament_id: str | None
    metadata: dict[str, str]
    turn_seconds: Annotated[float, Meta(ge=0, le=1e9)]
    max_timeouts: int
    first_seat: int | None
    created_at: _Time
    moves: list[_Move]
    events: list[_Event]
    stand_in: str | None = None


def check_record(document: object) -> Game:
    """The game at its end, or BrokenRecord."""
    *_, referee = replay(document)
    rebuilt = make_record(referee.game, referee.moves, referee.events, {})
    assert isinstance(document, dict)
    # The moves and events go first: a difference there says the most.
    for field in dict.fromkeys(("moves", "events", *rebuilt, *document)):
        if field not in rebuilt:
            raise BrokenRecord(f"A record has no field {quote(field)}.")
        if difference := first_difference(field, document.get(field), rebuilt[field]):
            raise BrokenRecord(difference)
    return referee.game


def replay(document: object) -> Iterator[Referee]:
    """Yields the one referee before anybody sits down, then after each thing that happens at its table."""
    record = _read(document)
    try:
        referee = Referee(_empty_game(record), 0)
        yield referee
        while not referee.game.is_over:
            if referee.game.version >= len(record.events):
                raise BrokenRecord("The record stops before its game is over.")
            _step(referee, record, record.events[referee.game.version])
            yield referee
            if referee.finish_time_out():
                yield referee
    except ValueError as error:  # InvalidInput, an impossible date, text that isn't Unicode
        raise BrokenRecord(str(error)) from None


def positions(record: Json) -> Iterator[Referee]:
    """Yields the referee of a checked record just before each move, and then before any abort."""
    for referee in replay(record):
        game = referee.game
        coming = {} if game.is_over else record["events"][game.version]
        if game.position and (
            game.status == "finished" or "number" in coming or coming.get("type") == "aborted"
        ):
            yield referee


def names_in(record: Json) -> dict[str, str]:
    """Returns the names of a checked record's players, by id."""
    return {
        seat["player_id"]: seat["name"] for seat in record["seats"] if seat["player_id"] and seat.get("name")
    }


def first_difference(path: str, found: Any, wanted: Any) -> str | None:
    """Where a part of a file first differs from what was worked out, names aside."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        keys = [key for key in {**wanted, **found} if key != "name" or path.endswith("metadata")]
        for key in keys:
            if key not in found or key not in wanted:
                return f"{path} {'lacks' if key in wanted else 'has an unknown field'} {quote(key)}."
        parts = [(f"{path}.{key}", found[key], wanted[key]) for key in keys]
    elif isinstance(found, list) and isinstance(wanted, list):
        parts = [(f"{path}[{i}]", *pair) for i, pair in enumerate(zip(found, wanted, strict=False))]
        parts.append((f"The length of {path}", len(found), len(wanted)))
    elif canonical(wanted) == found and isinstance(found, bool) == isinstance(wanted, bool):
        return None
    else:
        return f"{path} is {quote(found)}, but should be {quote(wanted)}."
    return next(filter(None, (first_difference(*part) for part in parts)), None)


def _read(document: object) -> _Record:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BrokenRecord(f"This is not a game record: its format is not {FORMAT}.")
    if document.get("format_version") not in FORMAT_VERSIONS:
        version, latest = quote(document.get("format_version")), FORMAT_VERSIONS[-1]
        raise BrokenRecord(f"The record has format version {version}; this release reads up to {latest}.")
    try:
        return msgspec.convert(document, _Record)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause = re.sub("`str` matching regex '.*'", "a time such as 2026-03-01T10:00:00.000Z", str(error))
        raise BrokenRecord(f"The record is malformed: {cause}.") from None


def _empty_game(record: _Record) -> Game:
    if not record.fixed_deal and commitment(record.seed) != record.commitment:
        raise BrokenRecord("The seed doesn't match the commitment.")
    return new_game(
        record.game_id,
        record.ruleset,
        len(record.seats),
        record.seed,
        read_time(record.created_at),
        rules=earlier_values(record.ruleset) | record.rules,
        setup=record.setup,
        fixed_deal=record.fixed_deal,
        rated=record.rated,
        tournament_id=record.tournament_id,
        metadata=record.metadata,
        turn_ms=round(record.turn_seconds * 1000),
        game_ms=next((seat.game_ms for seat in record.seats if seat.game_ms), None),
        max_timeouts=record.max_timeouts,
        first_seat=record.first_seat,
        stand_in=record.stand_in,
    )


def _step(referee: Referee, record: _Record, event: _Event) -> None:
    game = referee.game
    referee.now = read_time(event.at)
    if event.type == "aborted":
        referee.abort()
    elif game.status == "waiting":
        is_seat = 0 <= event.seat < len(game.seats)
        if is_seat and event.type == "joined" and game.seats[event.seat].is_open:
            recorded = record.seats[event.seat]
            seat = Seat(event.player_id, bot=event.bot, moo_ms=recorded.moo_ms, ms_left=recorded.game_ms)
            referee.seat(event.seat, seat)
        elif is_seat and event.type == "left":
            referee.unseat(event.seat)
        else:
            raise BrokenRecord(f"Event {game.version + 1} can't happen before the start.")
    elif event.type == ("clock_resumed" if game.clock_stopped_at else "clock_stopped"):
        (referee.resume_clock if game.clock_stopped_at else referee.stop_clock)()
    elif event.type == "turn" and event.deadline:
        referee.reset_clock(read_time(event.deadline))
    elif event.type == "timed_out" and game.settings.stand_in:
        _start_stand_in(referee)
    elif event.type == "stand_in_ended":
        if not (0 <= event.seat < len(game.seats) and game.seats[event.seat].standing_in):
            raise BrokenRecord(f"Event {game.version + 1} ends a stand-in that had not started.")
        referee.end_stand_in(event.seat)
    elif game.moves < len(record.moves):
        _make_move(referee, record.moves[game.moves])
    else:
        raise BrokenRecord(f"The record stops after move {game.moves}, before its game is over.")


def _start_stand_in(referee: Referee) -> None:
    game = referee.game
    assert game.to_move is not None
    seat = game.seats[game.to_move]
    if game.clock_stopped_at or referee.now < game.deadline or seat.standing_in or seat.bot:
        raise BrokenRecord(f"Event {game.version + 1} starts a stand-in, but no player's clock had run out.")
    referee.begin_time_out()


def _make_move(referee: Referee, made: _Move) -> None:
    game = referee.game
    if made.auto not in (None, "fallback", "stand_in"):
        if game.clock_stopped_at:
            raise BrokenRecord(f"Move {game.moves + 1} is a time-out, but the clock was stopped.")
        if game.settings.stand_in:
            raise BrokenRecord(f"Move {game.moves + 1} is a time-out's, but the game has a stand-in.")
        referee.begin_time_out()
        return
    try:
        if not 0 <= made.seat < len(game.seats):
            raise InvalidInput(f"There is no seat {quote(made.seat)}.")
        move = game.rules.read_move(check_shape(made.move))
        if made.auto == "stand_in":
            _check_stand_in_may(game, made.seat, move)
            referee.house_move(move)
        else:
            referee.move(made.seat, move, is_fallback=made.auto == "fallback")
    except (IllegalMove, InvalidInput) as refusal:
        raise BrokenRecord(f"Move {game.moves + 1} is refused: {refusal}") from None


def _check_stand_in_may(game: Game, number: int, move: Move) -> None:
    if not game.seats[number].standing_in:
        raise InvalidInput(f"No stand-in was playing for seat {number}.")
    if number != game.to_move or game.clock_stopped_at or move.type == "resign":
        raise InvalidInput(
            "A stand-in moves only in its seat's turn while the clock runs, and never resigns."
        )
