"""Finds the caller's seat in a game, and waits for its turn."""

from mookao.clock import now_ms
from mookao.json_values import Json
from mookao.rules.game import Game, Seat
from mookao.rules.views import show_hand
from mookao.service.backend import Backend
from mookao.service.caller import Caller
from mookao.service.games.following import GameFollower
from mookao.service.listening import LongPoll, wait_for
from mookao.service.problems import forbidden, not_found


def holds(caller: Caller, seat: Seat, managed: bool = False) -> bool:
    """Says whether the seat is the caller's, or hosted by it, or with `managed` one of its players'."""
    return caller.id in (seat.player_id, seat.host_id) or (managed and seat.owner_id == caller.id)


def plays(caller: Caller, seat: Seat, managed: bool = False) -> bool:
    """Says whether the caller makes this seat's moves. If the club's host does, the member only looks."""
    return seat.host_id == caller.id if seat.host_id else holds(caller, seat, managed)


def seat_at(game: Game, number: int) -> Seat:
    if number >= len(game.seats):
        raise not_found("seat", number)
    return game.seats[number]


def own_seat(game: Game, caller: Caller, number: int | None = None, managed: bool = False) -> int:
    """Returns the seat asked for, if it is the caller's; or else its seat to move, or its first."""
    if number is not None:
        if not holds(caller, seat_at(game, number), managed):
            raise forbidden(f"Seat {number} is not yours.")
        return number
    held = [number for number, seat in enumerate(game.seats) if holds(caller, seat, managed)]
    if not held:
        raise forbidden("You have no seat in this game.")
    to_move = game.to_move
    return to_move if to_move is not None and to_move in held else held[0]


def get_hand(backend: Backend, caller: Caller, game_id: str, number: int | None, poll: LongPoll) -> Json:
    def take() -> tuple[tuple[Game, int], bool]:
        game = follower.game()
        seat = own_seat(game, caller, number)
        return (game, seat), game.is_over or game.to_move == seat

    with GameFollower(backend, game_id, poll.waiter.wake) as follower:
        return show_hand(*wait_for(backend, poll, follower, take), now_ms())
