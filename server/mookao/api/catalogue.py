"""The games and house bots that there are."""

from dataclasses import asdict

from marshmallow import fields

from mookao.api.http.blueprint import Blueprint
from mookao.api.http.fields import Answer, about, one_of_so_far, page_of
from mookao.bots.house import HOUSE_BOTS
from mookao.json_values import Json
from mookao.rules.registry import RULESETS, choose_rules
from mookao.service.problems import not_found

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


class BotSchema(Answer):
    name = fields.String()
    description = fields.String()


@blueprint.get("/rulesets")
@blueprint.access("public")
@blueprint.answers(200, page_of(RulesetSchema))
def list_rulesets() -> Json:
    """List the games"""
    return {"items": [_describe(name) for name in RULESETS], "next_cursor": None}


@blueprint.get("/rulesets/<name>")
@blueprint.access("public")
@blueprint.answers(200, RulesetSchema())
def get_ruleset(name: str) -> Json:
    """Get a game's options and cards"""
    if name not in RULESETS:
        raise not_found("ruleset", name)
    return _describe(name)


@blueprint.get("/bots")
@blueprint.access("public")
@blueprint.answers(200, page_of(BotSchema))
def list_bots() -> Json:
    """List the house bots"""
    items = [{"name": bot.name, "description": bot.description} for bot in HOUSE_BOTS.values()]
    return {"items": items, "next_cursor": None}


def _describe(name: str) -> Json:
    rules = choose_rules(name, {}, RULESETS[name].min_seats)
    return {
        "name": name,
        "title": rules.title,
        "min_seats": rules.min_seats,
        "max_seats": rules.max_seats,
        "options": [asdict(option) for option in rules.known_options],
        "presets": rules.presets,
        "cards": rules.write_cards(rules.deck),
    }
