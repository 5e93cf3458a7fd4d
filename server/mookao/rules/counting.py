"""How a finished game counts in ratings, standings and stats. Nobody may gain from a stand-in's play."""

from typing import NamedTuple

from mookao.rules.game import Game, Seat

STAND_IN_MOVES_ALLOWED = 3


class Counted(NamedTuple):
    """Each list is by seat."""

    places: list[int]
    forfeits: list[bool]
    put_last: list[bool]  # because of its stand-in. Such a seat has won nothing, even if all of them are


def counted_result(game: Game) -> Counted:
    """Returns a finished game's places and forfeits as they count. With no stand-in, they are the table's.

    Seats that are put last share the lowest place, since their order is the stand-in's doing. The others
    move up, and keep their order.
    """
    position = game.position
    assert position is not None
    put_last = [
        _is_put_last(seat, is_left_alone=position.end == "resigned" and way_out is None)
        for seat, way_out in zip(game.seats, position.exits, strict=True)
    ]
    places = position.places[:]
    if any(put_last):
        kept = [place for place, is_last in zip(places, put_last, strict=True) if not is_last]
        places = [
            len(places) if is_last else 1 + sum(other < place for other in kept)
            for place, is_last in zip(places, put_last, strict=True)
        ]
    return Counted(places, [seat.forfeited for seat in game.seats], put_last)


def _is_put_last(seat: Seat, is_left_alone: bool) -> bool:
    if seat.stand_in_moves > STAND_IN_MOVES_ALLOWED:
        return True
    # If it could still have come back, an opponent must not win by resigning just after its stand-in's move.
    return seat.stand_in_moved_last and (seat.forfeited or not is_left_alone)
