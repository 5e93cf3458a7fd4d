"""The games and house bots that there are."""

from contextlib import suppress

from marshmallow import fields

from mookao.api.http import context
from mookao.api.http.blueprint import Blueprint
from mookao.api.http.body import parse_json
from mookao.api.http.fields import Answer, Choice, Query, Text, about, one_of_so_far, page_of, query_id
from mookao.bots.house import HOUSE_BOTS
from mookao.json_values import Json
from mookao.rules.registry import RULESETS, choose_rules
from mookao.service.games.lookup import load_game
from mookao.service.guides import writing
from mookao.service.problems import Problem, invalid, not_found, refuse_several

blueprint = Blueprint("catalogue", "The games, their options and cards, and the house bots.")


class OptionSchema(Answer):
    name = fields.String()
    type = one_of_so_far(("boolean", "integer", "choice", "card_map"))
    default = fields.Raw(allow_none=True)
    description = fields.String()
    minimum = fields.Integer(allow_none=True)
    maximum = fields.Integer(allow_none=True)
    choices = fields.List(fields.String(), allow_none=True, metadata=about("For a `card_map`: its values."))


class RulesetSchema(Answer):
    name = fields.String()
    title = fields.String()
    min_seats = fields.Integer()
    max_seats = fields.Integer()
    options = fields.List(fields.Nested(OptionSchema))
    presets = fields.Dict(values=fields.Dict(), metadata=about("The options that each preset changes."))
    cards = fields.List(fields.String(), metadata=about("One deck, under the default options."))


class GuideQuery(Query):
    lang = Choice(writing.LANGUAGES, load_default="en")
    preset = Text(64, metadata=about("Under this preset's options."))
    rules = Text(4000, metadata=about("Under these options, as a JSON object."))
    game_id = query_id("Under this game's house rules and clock.")


class GuideSchema(Answer):
    markdown = fields.String(
        metadata=about("Whatever is in code font is a card. A block quote only explains their notation.")
    )


class BotSchema(Answer):
    name = fields.String()
    description = fields.String()


@blueprint.get("/rulesets")
@blueprint.access("public", or_play_token=True)
@blueprint.answers(200, page_of(RulesetSchema))
def list_rulesets() -> Json:
    """List the games"""
    return {"items": [_describe(name) for name in RULESETS], "next_cursor": None}


@blueprint.get("/rulesets/<name>")
@blueprint.access("public", or_play_token=True)
@blueprint.answers(200, RulesetSchema())
def get_ruleset(name: str) -> Json:
    """Get a game's options and cards"""
    return _describe(_known(name))


@blueprint.get("/rulesets/<name>/guide")
@blueprint.access("public", errors=(409,), or_play_token=True)
@blueprint.arguments(GuideQuery(), location="query")
@blueprint.answers(200, GuideSchema())
def get_guide(query: Json, name: str) -> Json:
    """Get how to play a game, as text

    It tells only of the rules that are in force: the defaults, a preset's, those given, or one game's.
    """
    name = _known(name)
    refuse_several([one for one in ("preset", "rules", "game_id") if one in query])
    if "game_id" not in query:
        options = (
            {"preset": query["preset"]} if "preset" in query else _read_options(query.get("rules", "{}"))
        )
        return {"markdown": writing.for_options(name, options, query["lang"])}
    context.check_game(query["game_id"])
    return {"markdown": writing.for_game(name, load_game(context.backend(), query["game_id"]), query["lang"])}


@blueprint.get("/bots")
@blueprint.access("public", or_play_token=True)
@blueprint.answers(200, page_of(BotSchema))
def list_bots() -> Json:
    """List the house bots"""
    items = [{"name": bot.name, "description": bot.description} for bot in HOUSE_BOTS.values()]
    return {"items": items, "next_cursor": None}


def _read_options(text: str) -> Json:
    with suppress(Problem):
        if isinstance(options := parse_json(text.encode()), dict):
            return options
    raise invalid('rules: Must be a JSON object, such as {"hand_size": 4}.')


def _known(name: str) -> str:
    if name not in RULESETS:
        raise not_found("ruleset", name)
    return name


def _describe(name: str) -> Json:
    rules = choose_rules(name, {}, RULESETS[name].min_seats)
    return {
        "name": name,
        "title": rules.title,
        "min_seats": rules.min_seats,
        "max_seats": rules.max_seats,
        "options": OptionSchema(many=True).dump(rules.known_options),
        "presets": rules.presets,
        "cards": rules.write_cards(rules.deck),
    }
