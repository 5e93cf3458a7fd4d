"""The flags that the lab's commands share."""

import json
import math
import os
import secrets
from functools import partial
from typing import Any

import click

from mookao.json_values import Json, quote
from mookao.lab.pages.language import LANGUAGES
from mookao.lab.workers import usable_cores
from mookao.rules.registry import RULESETS
from mookao_sdk.bots.bot_process import LOAD_SECONDS

MAX_GAMES = 1_000_000_000
MAX_JOBS = 128
MAX_SEED_LENGTH = 200


class Number(click.FloatRange):
    """FloatRange lets NaN through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("nan is not a number.", param, ctx)
        return number


TURN_SECONDS = Number(0.1, 7 * 24 * 3600)


def _read_rules(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> Json:
    rules: Json = {}
    for text in given:
        name, equals, value = text.partition("=")
        if isinstance(whole := _json_or_text(text), dict):
            rules |= whole
        elif equals:
            rules[name.strip()] = _json_or_text(value.strip())
        else:
            raise click.BadParameter(f"{quote(text)} is neither NAME=VALUE nor a JSON object.")
    return rules


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except (ValueError, RecursionError):
        return text


def _read_seed(ctx: click.Context, param: click.Parameter, given: str | None, size: int = 4) -> str:
    if given is None:
        return secrets.token_hex(size)
    if not 1 <= len(given) <= MAX_SEED_LENGTH or not given.isprintable():
        raise click.BadParameter(f"A seed is 1 to {MAX_SEED_LENGTH} printable characters.")
    return given


ruleset_option = click.option(
    "--ruleset", type=click.Choice(list(RULESETS), case_sensitive=False), default="mookao", help="The game."
)
rules_option = click.option(
    "--rules",
    multiple=True,
    metavar="NAME=VALUE|JSON",
    callback=_read_rules,
    help="An option of the game, such as preset=popular, or a JSON object of them. May be repeated.",
)
_SEED_HELP = "The same seed gives the same games.  [default: a new one]"
seed_option = click.option("--seed", callback=_read_seed, help=_SEED_HELP)
# A bot could find a short one by trying them all against its own cards.
secret_seed_option = click.option("--seed", callback=partial(_read_seed, size=16), help=_SEED_HELP)
kept_seed_option = click.option(
    "--seed",
    callback=lambda ctx, param, given: given if given is None else _read_seed(ctx, param, given),
    help="The same seed gives the same deals.  [default: a new one, or that of the exam in --out]",
)
table_size_option = click.option(
    "--table-size", type=click.IntRange(2, 32), default=2, help="Seats in each game."
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    default=min(usable_cores(), MAX_JOBS),
    show_default="all cores",
    help="Games to play at once. It doesn't change the result.",
)
turn_seconds_option = click.option(
    "--turn-seconds",
    type=TURN_SECONDS,
    default=10,
    help="A bot that takes longer over one move is stopped.",
)
game_seconds_option = click.option(
    "--game-seconds",
    type=TURN_SECONDS,
    help="A bot's thinking time for a whole game.  [default: no limit]",
)
load_seconds_option = click.option(
    "--load-seconds",
    type=Number(1, 3600),
    default=LOAD_SECONDS,
    help="For a bot to load, and for its first move.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
language_option = click.option(
    "--lang",
    "--language",
    "language",
    type=click.Choice(LANGUAGES),
    default=lambda: "pl" if os.environ.get("LANG", "").startswith("pl") else "en",
    show_default="by your locale",
    help="Of the pages.",
)
encoding_option = click.option(
    "--encoding",
    type=click.Choice(["utf-8", "utf-16"], case_sensitive=False),
    default="utf-8",
    help="Of the file.",
)
