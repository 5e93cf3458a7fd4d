"""Turns a game into the rows of each table."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from mookao.competition.scoring import game_scores
from mookao.history.questions import EVERYTHING
from mookao.rules.counting import counted_result
from mookao.rules.events import TimedOut
from mookao.rules.game import Game, LoggedEvent
from mookao.store.games.ended import WholeGame
from mookao.store.keys import GameLog, managed_by
from mookao.store.redis.commit import encode

Values = dict[str, Any]

FULL_SCORE = 10**9  # scores are whole numbers, so that sums stay exact when games are taken out again
PIECE = 500  # moves or events in a row of `logs`. Stored data depends on it.

_decode_game = msgspec.msgpack.Decoder(Game).decode
_decode_event = msgspec.msgpack.Decoder(LoggedEvent).decode
_decode_entries = msgspec.msgpack.Decoder(list[bytes]).decode
_UNREADABLE = (zlib.error, msgspec.DecodeError, UnicodeError)


class SeatResult(Struct, array_like=True):
    version: int
    place: int
    score: int
    faults: int
    timeouts: int
    has_resigned: bool = False


class LadderResult(Struct, array_like=True):
    ladder_id: str
    seats: list[SeatResult]


def pack(value: object) -> bytes:
    return zlib.compress(encode(value), 3)


def unpack_game(document: bytes, expires_at: int | None) -> Game | None:
    """Returns a row's game, or None if it is damaged."""
    with suppress(*_UNREADABLE):
        game = _decode_game(zlib.decompress(document))
        game.expires_at = expires_at
        return game if game.is_sound else None
    return None


def unpack_entries(packed: bytes) -> list[bytes]:
    """Returns the entries of one piece of a log, or none if it is damaged."""
    with suppress(*_UNREADABLE):
        return _decode_entries(zlib.decompress(packed))
    return []


def game_row(whole: WholeGame) -> Values:
    game = whole.game
    return {
        "id": game.id,
        "revision": 1,
        "tournament_id": game.settings.tournament_id,
        "ended_at": game.ended_at,
        "expires_at": game.expires_at,
        "document": pack(game),
        "ladder_result": _ladder_result(whole),
    }


def pieces_of(whole: WholeGame) -> Iterator[Values]:
    both: dict[GameLog, list[bytes]] = {"moves": whole.moves, "events": whole.events}
    for log, entries in both.items():
        for start in range(0, len(entries), PIECE):
            yield {"log": log, "piece": start // PIECE, "entries": pack(entries[start : start + PIECE])}


def entries_of(whole: WholeGame) -> Iterator[Values]:
    """A game is in the lists of its players, its creator, their owners, and all that it belongs to."""
    game, settings = whole.game, whole.game.settings
    seats_by_list: dict[str, list[int]] = defaultdict(list)
    for number, seat in enumerate(game.seats):
        for name in filter(None, (seat.player_id, seat.owner_id and managed_by(seat.owner_id))):
            seats_by_list[name].append(number)
    creators_owner = settings.creator_owner_id and managed_by(settings.creator_owner_id)
    events = (settings.tournament_id, settings.ladder_id, settings.club_id)
    others = filter(None, (EVERYTHING, *events, settings.creator_id, creators_owner))
    places, _, put_last = counted_result(game) if game.status == "finished" else ([], [], [])
    scores = [
        0 if last else float(score or 0) for score, last in zip(game_scores(places), put_last, strict=True)
    ]
    timeouts = _timeouts(whole)
    for name in dict.fromkeys([*seats_by_list, *others]):
        seats = seats_by_list.get(name, [])
        is_in_stats = bool(places and seats) and game.seats[seats[0]].player_id == name
        yield {
            "name": name,
            "ended_at": game.ended_at,
            "ruleset": settings.ruleset,
            "is_seated": bool(seats),
            "won": any(places[seat] == 1 for seat in seats) if places and seats else None,
            "score": round(FULL_SCORE * sum(scores[s] for s in seats) / len(seats)) if is_in_stats else None,
            "timeouts": sum(timeouts[seat] for seat in seats),
        }


def _ladder_result(whole: WholeGame) -> bytes | None:
    game = whole.game
    if not (game.settings.ladder_id and game.position and game.status == "finished"):
        return None
    places, exits, timeouts = game.position.places, game.position.exits, _timeouts(whole)
    scores = [round(FULL_SCORE * (score or 0)) for score in game_scores(places)]
    seats = [
        SeatResult(seat.version or 0, places[n], scores[n], seat.faults, timeouts[n], exits[n] == "resigned")
        for n, seat in enumerate(game.seats)
    ]
    return encode(LadderResult(game.settings.ladder_id, seats))


def _timeouts(whole: WholeGame) -> Counter[int]:
    """Counts each seat's time-outs."""
    counts: Counter[int] = Counter()
    for entry in whole.events if any(seat.has_timed_out for seat in whole.game.seats) else ():
        with suppress(*_UNREADABLE):
            if isinstance(event := _decode_event(entry).event, TimedOut):
                counts[event.seat] += 1
    return counts
