"""The record of a game that is over. docs/records.md describes the format."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from mookao.rules.deal import write_setup
from mookao.rules.errors import Json
from mookao.rules.game import Game, LoggedEvent, LoggedMove
from mookao.rules.views import Names, show_events, show_game, show_moves

FORMAT = "mookao-record"
FORMAT_VERSION = 1

# Published digests cover exactly these, so a new field needs a new format version.
_FROM_GAME = (
    "ruleset",
    "rules",
    "status",
    "seats",
    "commitment",
    "fixed_deal",
    "rated",
    "tournament_id",
    "metadata",
    "turn_seconds",
    "max_timeouts",
    "first_seat",
    "created_at",
    "result",
)


def make_record(game: Game, moves: Sequence[LoggedMove], events: Sequence[LoggedEvent], names: Names) -> Json:
    shown, setup = show_game(game, names), game.settings.setup
    for seat, shown_seat in zip(game.seats, shown["seats"], strict=True):
        shown_seat["moo_ms"] = seat.moo_ms
    record = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "game_id": game.id,
        **{field: shown[field] for field in _FROM_GAME},
        "seed": game.settings.seed,
        "setup": write_setup(game.rules, setup) if setup else None,
        "moves": show_moves(game, moves, 1),
        "events": show_events(game, events, 1, range(len(game.seats)), names),
    }
    return record | {"digest": digest_of(record)}


def digest_of(document: Json) -> str:
    """The SHA-256 of a record or archive, less its own digest and every name, as canonical JSON."""
    content = canonical({field: value for field, value in document.items() if field != "digest"})
    text = json.dumps(content, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(text.encode()).hexdigest()


def canonical(value: Any) -> Any:
    """Without names, which can be changed or erased, and with 120.0 as 120, as other languages write it."""
    if isinstance(value, dict):
        return {
            key: item if key == "metadata" else canonical(item)
            for key, item in value.items()
            if key != "name"
        }
    if isinstance(value, list):
        return [canonical(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
