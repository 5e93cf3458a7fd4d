"""Derives marshmallow fields from a struct whose own fields are described (see `mookao.shapes`)."""

from typing import Any

from marshmallow import fields, validate
from msgspec import Struct

from mookao.api.http.fields import Bounded, Choice, Flag, Whole, one_of_so_far
from mookao.rules.move import MAX_CARD_LENGTH, MAX_CARDS
from mookao.shapes import Described, described_fields

Fields = dict[str, fields.Field[Any]]


def request_fields(struct: type[Struct], defaults: bool = True) -> Fields:
    """Without `defaults`, a field that isn't sent stays out."""
    derived: Fields = {}
    for field in described_fields(struct):
        options: dict[str, Any] = {"required": field.required, "metadata": _metadata(field)}
        if defaults and field.default is not None:
            options["load_default"] = field.default
        if field.choices:
            derived[field.name] = Choice(field.choices, **options)
        elif field.kind is int:
            derived[field.name] = Whole(field.about.low, field.about.high, **options)
        elif field.kind is bytes:
            card = fields.String(validate=validate.Length(max=MAX_CARD_LENGTH))
            derived[field.name] = Bounded(card, MAX_CARDS, **options)
        else:
            derived[field.name] = Flag(**options) if field.kind is bool else _plain(field, **options)
    return derived


def answer_fields(struct: type[Struct], defaults: bool = True) -> Fields:
    """Without `defaults`, a field is shown only when it says something."""
    return {
        field.name: one_of_so_far(field.choices, field.about.description)
        if field.choices
        else _plain(
            field,
            allow_none=defaults and field.nullable,
            metadata=_metadata(field) | {"optional": not (defaults or field.required)},
        )
        for field in described_fields(struct)
    }


def _metadata(field: Described) -> dict[str, Any]:
    return {"description": field.about.description} if field.about.description else {}


def _plain(field: Described, **options: Any) -> fields.Field[Any]:
    if field.kind is bytes:  # cards
        return fields.List(fields.String(), **options)
    kinds: dict[type, type[fields.Field[Any]]] = {
        str: fields.String,
        int: fields.Integer,
        bool: fields.Boolean,
    }
    return kinds[field.kind](**options)
