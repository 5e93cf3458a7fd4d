"""Writes a game's rules as Markdown, true to the house rules in force."""

from collections import defaultdict
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mookao.json_values import Json
from mookao.rules.game import Game
from mookao.rules.registry import RULESETS, choose_rules
from mookao.rules.ruleset import Rules
from mookao.service.problems import invalid, refusing_invalid_input

LANGUAGES = ("en", "pl")

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)


def for_options(ruleset: str, options: Json, language: str) -> str:
    with refusing_invalid_input():
        rules = choose_rules(ruleset, options, RULESETS[ruleset].min_seats)
    return _write(rules, None, language)


def for_game(ruleset: str, game: Game, language: str) -> str:
    if game.settings.ruleset != ruleset:
        raise invalid(f"game_id: That is a game of {game.settings.ruleset}, not of {ruleset}.")
    return _write(game.rules, game, language)


def _write(rules: Rules, game: Game | None, language: str) -> str:
    """A game with no template of its own gets what all games share."""
    special = defaultdict(list)
    for card in rules.write_cards(rules.deck):
        special[card.partition(":")[2]].append(card)
    template = _templates.select_template([f"{language}/{rules.name}.md", f"{language}/shared.md"])
    return template.render(rules.options, rules=rules, game=game, special=dict(special)).strip() + "\n"
