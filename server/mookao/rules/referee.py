"""Runs a game: seats its players, numbers its moves and events, and keeps its clock.

The server, the arena and the record checker all go through here, so their games agree.
"""

from mookao.rules import engine
from mookao.rules.deal import choose_first_seat, deal
from mookao.rules.errors import IllegalMove
from mookao.rules.events import (
    Aborted,
    ClockResumed,
    ClockStopped,
    Event,
    Joined,
    Left,
    StandInEnded,
    StandInStarted,
    TimedOut,
    Turn,
)
from mookao.rules.game import Game, LoggedEvent, LoggedMove, Seat
from mookao.rules.move import PASS, RESIGN, TURN_MOVES, Move
from mookao.rules.position import Position


class Referee:
    """Changes `game` in place at the time `now`, and collects what that adds to its two logs."""

    def __init__(self, game: Game, now: int) -> None:
        self.game = game
        self.now = now
        self.events: list[LoggedEvent] = []
        self.moves: list[LoggedMove] = []

    def seat(self, number: int, seat: Seat) -> None:
        """Fill an open seat. The last one starts the game."""
        self.game.seats[number] = seat
        self._log([Joined(number, seat.player_id, seat.bot, seat.label, seat.owner_id)])
        if not any(other.is_open for other in self.game.seats):
            self._start()

    def unseat(self, number: int) -> None:
        seat, self.game.seats[number] = self.game.seats[number], Seat()
        self._log([Left(number, seat.player_id, seat.bot, seat.label, seat.owner_id)])

    def move(self, number: int, move: Move, quoted_turn: int = 0, is_fallback: bool = False) -> None:
        """A seat's own move, or IllegalMove. A fallback is one that was made for a bot that failed."""
        game, position = self.game, self._position()
        ends_turn = move.type in TURN_MOVES or (move.type == "resign" and number == position.to_move)
        events = engine.advance(game.rules, position, number, move)
        seat = game.seats[number]
        if seat.standing_in:
            self.end_stand_in(number)
        seat.has_moved = True
        seat.faults += is_fallback
        if move.type in TURN_MOVES:
            seat.timeouts_in_a_row, seat.stand_in_moved_last = 0, False
            if not is_fallback:  # the bot may never have read its events, so it gets them again
                seat.last_move_seq = game.version + 1
        auto = "fallback" if is_fallback else None
        self._log_move(LoggedMove(self.now, number, move, quoted_turn, auto), events, ends_turn)

    def house_move(self, move: Move) -> None:
        """A house bot's move for the seat to move, which is its own or one that it stands in for."""
        game, position = self.game, self._position()
        number = position.to_move
        seat = game.seats[number]
        if not seat.standing_in:
            self.move(number, move)
            return
        events = engine.advance(game.rules, position, number, move)
        if ends_turn := move.type in TURN_MOVES:
            seat.stand_in_moves += 1
            seat.stand_in_moved_last = True
        self._log_move(LoggedMove(self.now, number, move, 0, "stand_in"), events, ends_turn)

    def end_stand_in(self, number: int) -> None:
        """The seat is its holder's again. No clock changes, so coming back gains no time."""
        self.game.seats[number].standing_in = False
        self._log([StandInEnded(number)])

    def time_out(self) -> None:
        """End the whole turn of the seat to move. Its last allowed time-out resigns it instead.

        In a game with a stand-in, the turn stays open, and is the stand-in's to make.
        """
        self.begin_time_out()
        self.finish_time_out()

    def begin_time_out(self) -> None:
        game, position = self.game, self._position()
        number = position.to_move
        seat = game.seats[number]
        game.turn_began_at = game.clock_started_at  # which would move, if this cuts the seat's turns
        seat.has_timed_out = True
        seat.timeouts_in_a_row += 1
        if game.settings.stand_in:
            seat.standing_in = True
            self._log([TimedOut(number), StandInStarted(number)])
            return
        if seat.timeouts_in_a_row >= game.settings.max_timeouts:
            move, events = RESIGN, engine.resign(game.rules, position, number, "timed_out")
        else:
            move = engine.mildest_move(game.rules, position)
            events = engine.advance(game.rules, position, number, move)
        self._log_move(LoggedMove(self.now, number, move, 0, "timeout"), [TimedOut(number), *events], True)

    def finish_time_out(self) -> bool:
        """A card that a time-out has drawn is passed, as a second move. Says whether there was one."""
        position = self.game.position
        if not (position and position.drawn is not None and self.moves and self.moves[-1].auto == "timeout"):
            return False
        number = position.to_move
        events = engine.advance(self.game.rules, position, number, PASS)
        self._log_move(LoggedMove(self.now, number, PASS, 0, "timeout"), events, True)
        return True

    def reset_clock(self, deadline: int) -> None:
        self.game.turn_began_at = self.game.clock_started_at
        self.game.deadline = deadline
        self._log([engine.turn_event(self._position())])

    def stop_clock(self) -> None:
        """Moves are still taken, and no turn times out."""
        self.game.clock_stopped_at, self.game.was_clock_stopped = self.now, True
        self._log([ClockStopped(self._position().to_move)])

    def resume_clock(self) -> None:
        """The seat to move has as long as it had when the clock stopped."""
        game, position = self.game, self._position()
        game.deadline = game.deadline_as_of(self.now)
        game.clock_stopped_at = game.turn_began_at = None
        self._log([ClockResumed(position.to_move), engine.turn_event(position)])

    def abort(self) -> None:
        if self.game.position:
            engine.stop(self.game.position, "aborted")
        self.game.status, self.game.ended_at = "aborted", self.now
        self._log([Aborted()])

    def _position(self) -> Position:
        if self.game.position is None or self.game.is_over:
            raise IllegalMove("game_over", "The game is not being played.")
        return self.game.position

    def _start(self) -> None:
        game, settings = self.game, self.game.settings
        first_seat = settings.first_seat
        if first_seat is None:
            moos = [seat.moo_ms for seat in game.seats]
            first_seat = 0 if settings.setup else choose_first_seat(game.rules, settings.seed, moos)
        game.position, events = deal(game.rules, settings.seed, len(game.seats), first_seat, settings.setup)
        game.status, game.started_at = "playing", self.now
        self._next_turn()
        self._log(events)

    def _next_turn(self) -> None:
        self.game.turn += 1
        self.game.turn_began_at = None
        self.game.deadline = self.now + self.game.turn_ms
        if self.game.clock_stopped_at:
            self.game.clock_stopped_at = self.now

    def _log_move(self, logged: LoggedMove, events: list[Event], ends_turn: bool) -> None:
        game = self.game
        game.moves += 1
        self.moves.append(logged)
        if game.position and game.position.end:
            game.status, game.ended_at = "finished", self.now
        elif ends_turn:
            if (seat := game.seats[logged.seat]).ms_left is not None:
                # It is charged by its deadline, which an outage or a stopped clock has put off.
                had = min(game.settings.turn_ms, seat.ms_left)
                seat.ms_left -= had - min(had, max(0, game.deadline_as_of(self.now) - self.now))
            self._next_turn()
        self._log(events, game.moves)

    def _log(self, events: list[Event], number: int | None = None) -> None:
        if isinstance(events[-1], Turn):
            events[-1].ms_left = self.game.deadline_as_of(self.now) - self.now
        self.game.version += len(events)
        self.events += [LoggedEvent(self.now, number, event) for event in events]
