"""The games that there are."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from msgspec import UNSET

from mookao.json_values import Json, quote
from mookao.rules.errors import InvalidInput
from mookao.rules.makao.rules import Makao
from mookao.rules.mookao.rules import MooKao
from mookao.rules.ruleset import Rules

RULESETS: dict[str, type[Rules]] = {}
MAX_SEATS = 32  # in any game


def register(game: type[Rules]) -> None:
    """Call this before the API or a command is imported: they list the games when they load."""
    if game.name in RULESETS or game.max_seats > MAX_SEATS:
        raise ValueError(f"{game.title} needs a name of its own, and at most {MAX_SEATS} seats.")
    RULESETS[game.name] = game


register(MooKao)
register(Makao)


def pending_types(rulesets: Iterable[str]) -> list[str]:
    """Returns the pending types of all these games, each once."""
    return list(dict.fromkeys(kind for name in rulesets for kind in RULESETS[name].vocabulary.pending_types))


def choose_rules(ruleset: str, asked: Mapping[str, Any], seats: int) -> Rules:
    """The rules for a new game, or InvalidInput."""
    return rules_for(ruleset, settle_options(ruleset, asked, seats))


def settle_options(ruleset: str, asked: Mapping[str, Any], seats: int) -> str:
    """Every option's value, as the JSON text that a game stores."""
    game = _named(ruleset)
    if not game.min_seats <= seats <= game.max_seats:
        raise InvalidInput(f"{game.title} takes {game.min_seats} to {game.max_seats} seats, not {seats}.")
    return json.dumps(game.resolve_options(asked, seats), separators=(",", ":"))


def earlier_values(ruleset: str) -> Json:
    """The options that came after the first release, each with the value that games had until then."""
    known = _named(ruleset).known_options
    return {option.name: option.before for option in known if option.before is not UNSET}


def stored_options(ruleset: str, settled_options: str) -> Json:
    """Every option's value, even if a release that had fewer options settled them."""
    options: Json = json.loads(settled_options)
    return options | {name: value for name, value in earlier_values(ruleset).items() if name not in options}


@lru_cache(maxsize=512)
def rules_for(ruleset: str, settled_options: str) -> Rules:
    return RULESETS[ruleset](stored_options(ruleset, settled_options))


def _named(ruleset: str) -> type[Rules]:
    if ruleset not in RULESETS:
        raise InvalidInput(f"There is no ruleset {quote(ruleset)}. There are: {', '.join(RULESETS)}.")
    return RULESETS[ruleset]
