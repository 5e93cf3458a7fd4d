"""Where every card is, and whose turn it is.

A card is one byte and a pile is `bytes`, so a position is cheap to copy, store and search.
Positions are stored by field order: new fields go last, with a default.
"""

from msgspec import Struct
from msgspec.structs import replace

CARD = tuple(bytes((code,)) for code in range(256))


class Pending(Struct, frozen=True, array_like=True, omit_defaults=True):
    """What the seat to move has to answer."""

    type: str
    count: int = 0
    value: str = ""
    by: int | None = None


class Position(Struct, array_like=True):
    seed: str
    hands: list[bytes]
    draw_pile: bytes  # the next card to be drawn comes first
    pile: bytes  # the discards, oldest first, then the top card
    to_move: int
    waits: list[int]
    places: list[int]  # 0 until a seat is placed
    exits: list[str | None]  # None while a seat is active
    pending: Pending | None = None
    drawn: int | None = None  # the card that waits for an answer
    catchable: int | None = None
    turn_moves: int = 0
    reshuffles: int = 0
    end: str | None = None  # why the game is over
    idle_moves: bytes = b""  # by seat, towards a stalemate; empty until some seat has made one

    def copy(self) -> "Position":
        twin = replace(self)
        twin.hands = self.hands[:]
        twin.waits = self.waits[:]
        twin.places = self.places[:]
        twin.exits = self.exits[:]
        return twin

    def active_seats(self) -> list[int]:
        return [seat for seat, way_out in enumerate(self.exits) if way_out is None]

    def neighbour(self, seat: int, step: int = 1) -> int:
        """The next active seat, or with a step of -1 the previous one."""
        exits = self.exits
        seat = (seat + step) % len(exits)
        while exits[seat] is not None:
            seat = (seat + step) % len(exits)
        return seat


def alone_at(
    top: int, pending: Pending | None = None, hand: bytes = b"", drawn: int | None = None
) -> Position:
    """A position with one seat and no more cards than these, for asking the rules what they allow."""
    return Position("", [hand], b"", CARD[top], 0, [0], [0], [None], pending, drawn)


def without(hand: bytes, cards: bytes) -> bytes:
    """The hand less one copy of each of the cards, as far as it has them."""
    for card in cards:
        hand = hand.replace(CARD[card], b"", 1)
    return hand
