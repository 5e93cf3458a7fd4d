"""Makes many Hands with their events, one at a time, so that the caller can stop when it has enough."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from mookao.clock import now_ms
from mookao.json_values import Json, encode_json
from mookao.pacing import paced
from mookao.rules.game import Game
from mookao.rules.views import show_hand
from mookao.service.backend import Backend
from mookao.service.games.records import AT_ONCE, events_of, read_events
from mookao.service.hosting import without_opponents
from mookao.store.errors import DamagedGame

MAX_BYTES = 1_000_000  # of an answer's `turns`, and again of its `finished`: no game is added past it

Seated = list[tuple[Game, int]]
_Span = tuple[Game, int, int, tuple[int]]  # a game, the first and last seq, and the seat that sees them


def first_hands(backend: Backend, seated: Seated, events: str) -> list[msgspec.Raw]:
    """Returns Hands in order, and stops once they are past the size of one answer."""
    hands, size = [], 0
    for hand in encoded_hands(backend, seated, events):
        hands.append(hand)
        if (size := size + len(hand)) >= MAX_BYTES:
            break
    return hands


def encoded_hands(backend: Backend, seated: Seated, events: str) -> Iterator[msgspec.Raw]:
    """Yields each Hand as JSON, so that its size is known. `events` is "none", "new" or "all"."""
    histories = None if events == "none" else _histories(backend, seated, events)
    for game, seat in paced(seated):
        history = histories and next(histories)
        hand = show_hand(game, seat, now_ms(), read_only=True)
        if histories:
            hand["events"] = history
        if submission_id := game.seats[seat].submission_id:
            hand = without_opponents(hand)
            hand["hosting"] = {
                "submission_id": submission_id,
                "turn_seconds": game.settings.turn_ms / 1000,
                "game_seconds": game.settings.game_seconds,
            }
        yield msgspec.Raw(encode_json(hand))


def _histories(backend: Backend, seated: Seated, events: str) -> Iterator[list[Json]]:
    """Yields each seat's events. Short lists are read in one round trip, and a long one in pieces."""
    together: list[_Span] = []
    count = 0
    for game, seat in seated:
        first = game.seats[seat].last_move_seq if events == "new" else 1
        length = game.version - first + 1
        if count + length > AT_ONCE:
            yield from events_of(backend, list(together))
            together, count = [], 0
        if length > AT_ONCE:
            yield _long_history(backend, game, first, seat)
        else:
            together.append((game, first, game.version, (seat,)))
            count += length
    yield from events_of(backend, list(together))


def _long_history(backend: Backend, game: Game, first: int, seat: int) -> list[Json]:
    with suppress(DamagedGame):  # play can go on without it
        return list(read_events(backend, game, first, game.version, (seat,)))
    return []
