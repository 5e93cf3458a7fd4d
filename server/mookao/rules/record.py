"""The record of a game that is over. `record_format` fixes its fields, and docs/records.md describes them."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import Any

from mookao.json_values import Json
from mookao.rules.deal import write_setup
from mookao.rules.game import Game, LoggedEvent, LoggedMove
from mookao.rules.record_format import EVENTS, FORMAT, GAME, MOVE, SETUP, format_of, only, recorded_rules
from mookao.rules.views import Names, show_events, show_game, show_moves

_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode
_AS_THEY_ARE = {str, int, bool, type(None)}  # most values, and a call for each is half of a digest's cost


def make_record(game: Game, moves: Sequence[LoggedMove], events: Sequence[LoggedEvent], names: Names) -> Json:
    record = record_head(game, names) | {
        "moves": list(map(recorded_move, show_moves(game, moves, 1))),
        "events": list(map(recorded_event, show_events(game, events, 1, range(len(game.seats)), names))),
    }
    return record | {"digest": digest_of(record)}


def record_head(game: Game, names: Names) -> Json:
    """Returns all of a record but its moves, its events and its digest."""
    shown, setup = show_game(game, names), game.settings.setup
    shown["rules"] = recorded_rules(shown["ruleset"], shown["rules"])
    if not game.settings.stand_in:
        del shown["stand_in"]
    for seat, shown_seat in zip(game.seats, shown["seats"], strict=True):
        shown_seat["moo_ms"] = seat.moo_ms
        if seat.ms_left is not None:
            shown_seat["game_seconds"] = game.settings.game_seconds
    return {
        "format": FORMAT,
        "format_version": format_of(game),
        "game_id": game.id,
        **only(GAME, shown),
        "seed": game.settings.seed,
        "setup": only(SETUP, write_setup(game.rules, setup)) if setup else None,
    }


def recorded_move(shown: Json) -> Json:
    recorded: Json = only(MOVE, shown)
    return recorded


def recorded_event(shown: Json) -> Json:
    recorded: Json = only(EVENTS[shown["type"]], shown)
    return recorded


def digest_of(document: Json) -> str:
    """The SHA-256 of a record or archive, less its own digest and every name, as canonical JSON.

    A field that is an iterator counts as a list, and only one of its items is in memory at a time.
    """
    digest = hashlib.sha256()
    fields = canonical({field: value for field, value in document.items() if field != "digest"})
    digest.update(b"{")
    for index, field in enumerate(sorted(fields)):
        digest.update(b"," * bool(index) + _text(field) + b":")
        if isinstance(fields[field], Iterator):
            digest.update(b"[")
            for number, item in enumerate(fields[field]):
                digest.update(b"," * bool(number) + _text(canonical(item)))
            digest.update(b"]")
        else:
            digest.update(_text(fields[field]))
    digest.update(b"}")
    return digest.hexdigest()


def _text(value: Any) -> bytes:
    return _encode(value).encode()


def canonical(value: Any) -> Any:
    """Drops names, which can be changed or erased, and writes 120.0 as 120, as other languages do."""
    if isinstance(value, dict):
        return {
            key: item if type(item) in _AS_THEY_ARE or key == "metadata" else canonical(item)
            for key, item in value.items()
            if key != "name"
        }
    if isinstance(value, list):
        return [item if type(item) in _AS_THEY_ARE else canonical(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
