"""The games that there are."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from mookao.rules.errors import InvalidInput, quote
from mookao.rules.makao.rules import Makao
from mookao.rules.mookao.rules import MooKao
from mookao.rules.ruleset import Rules

RULESETS: dict[str, type[Rules]] = {game.name: game for game in (MooKao, Makao)}


def choose_rules(ruleset: str, asked: Mapping[str, Any], seats: int) -> Rules:
    """The rules for a new game, or InvalidInput."""
    return rules_for(ruleset, settle_options(ruleset, asked, seats))


def settle_options(ruleset: str, asked: Mapping[str, Any], seats: int) -> str:
    """Every option's value, as the JSON text that a game stores."""
    if ruleset not in RULESETS:
        raise InvalidInput(f"There is no ruleset {quote(ruleset)}. There are: {', '.join(RULESETS)}.")
    game = RULESETS[ruleset]
    if not game.min_seats <= seats <= game.max_seats:
        raise InvalidInput(f"{game.title} takes {game.min_seats} to {game.max_seats} seats, not {seats}.")
    return json.dumps(game.resolve_options(asked, seats), separators=(",", ":"))


@lru_cache(maxsize=512)
def rules_for(ruleset: str, settled_options: str) -> Rules:
    return RULESETS[ruleset](json.loads(settled_options))
