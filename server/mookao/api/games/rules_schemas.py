"""Each game's options and pending demands, derived from its rules."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import marshmallow as ma
from marshmallow import fields, validate
from msgspec import UNSET

from mookao.api.http.derived import Fields
from mookao.api.http.fields import Answer, Request, about
from mookao.api.http.variants import Variants, exactly, union_on_type
from mookao.rules.options import Option
from mookao.rules.registry import RULESETS, pending_types
from mookao.rules.ruleset import Rules

_PENDING_FIELDS = {
    "count": (fields.Integer, "Cards to draw, or turns to wait."),
    "value": (fields.String, "What is demanded."),
    "by": (fields.Integer, "The seat whose jack made the demand."),
}


def rules_wanted() -> fields.Dict:
    """Returns the `rules` of a request. The game itself checks them, so its schema only documents."""
    shared = set.intersection(*({option.name for option in game.known_options} for game in RULESETS.values()))
    return fields.Dict(
        metadata=about(
            "Options, as `/v1/rulesets` lists them.",
            properties={name: {} for name in sorted(shared)},
            variants=Variants("ruleset", [(name, _wanted(game)) for name, game in RULESETS.items()]),
        )
    )


def rules_in_force(as_recorded: bool = False, for_any_table: bool = False) -> fields.Dict:
    """Returns the `rules` of a response. A record or an archive may lack the options that came later."""
    schemas = [(name, _in_force(game, as_recorded, for_any_table)) for name, game in RULESETS.items()]
    unsettled = " One that depends on the table's size may be null." if for_any_table else ""
    return fields.Dict(
        metadata=about(f"Every option, resolved.{unsettled}", variants=Variants("ruleset", schemas))
    )


@cache
def _wanted(game: type[Rules]) -> type[ma.Schema]:
    options = {
        option.name: _field_of(option, load_default=option.default, metadata=about(option.description))
        for option in game.known_options
    }
    return Request.from_dict(options, name=f"{game.__name__}Options")


@cache
def _in_force(game: type[Rules], as_recorded: bool, for_any_table: bool) -> type[ma.Schema]:
    defaults = game.resolve_options({}, game.min_seats)
    options = {
        option.name: _field_of(
            option,
            allow_none=(option.default if for_any_table else defaults[option.name]) is None,
            metadata=about(option.description, optional=as_recorded and option.before is not UNSET),
        )
        for option in game.known_options
    }
    prefix = "Recorded" if as_recorded else "Pool" if for_any_table else ""
    return Answer.from_dict(options, name=f"{prefix}{game.__name__}Rules")


def _field_of(option: Option, **settings: Any) -> fields.Field[Any]:
    match option.type:
        case "boolean":
            return fields.Boolean(**settings)
        case "integer":
            return fields.Integer(validate=validate.Range(option.minimum, option.maximum), **settings)
        case "choice":
            return exactly(*option.choices or (), **settings)
        case "card_map":
            return fields.Dict(values=exactly(*option.choices or ()), **settings)


def _fields_of_pending(kind: str) -> Fields:
    """Unless all the games that have this type declare the same fields for it, it may have any."""
    words = [game.vocabulary for game in RULESETS.values() if kind in game.vocabulary.pending_types]
    declared, *others = [one.pending_fields.get(kind) for one in words]
    if declared is None or any(other != declared for other in others):
        return {
            name: field(metadata=about(meaning, optional=True))
            for name, (field, meaning) in _PENDING_FIELDS.items()
        }
    return {name: _pending_field(name, values) for name, values in declared.items()}


def _pending_field(name: str, values: type[int] | Sequence[str]) -> fields.Field[Any]:
    metadata = about(_PENDING_FIELDS[name][1])
    return (
        exactly(*values, metadata=metadata)
        if isinstance(values, Sequence)
        else fields.Integer(metadata=metadata)
    )


PendingSchema = union_on_type(
    "Pending", {kind: _fields_of_pending(kind) for kind in pending_types(sorted(RULESETS))}, {}
)
