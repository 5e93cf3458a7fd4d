"""Runs ("schodki"): cards of one suit whose ranks all rise, or all fall, by one. They don't wrap."""

from collections.abc import Iterator

from mookao.rules.makao.cards import FACES, SUITS

# From a card's code to those of the next ranks in its suit: up, and then down.
STEPS = (len(SUITS), -len(SUITS))


def run_from(first: int, step: int) -> bytes:
    """The longest run that starts with this card."""
    return bytes(range(first, FACES if step > 0 else -1, step))


def is_run(cards: bytes) -> bool:
    """A joker counts as the card that it is played as."""
    faces = bytes(card % FACES for card in cards)
    return any(run_from(faces[0], step).startswith(faces) for step in STEPS)


def runs_in(hand: bytes, firsts: bytes) -> Iterator[bytes]:
    """Every run of two or more of the hand's cards, with no joker, that starts with one of `firsts`."""
    for first in dict.fromkeys(firsts):
        for step in STEPS:
            last = first + step
            while 0 <= last < FACES and last in hand:
                yield bytes(range(first, last + step, step))
                last += step
