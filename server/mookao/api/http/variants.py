"""Documents an object whose fields depend on one of them, its tag, so that generated types narrow on that.

The object keeps all its fields, loosely typed, and the union stands beside them, inside an `allOf`.
openapi-typescript intersects the two. openapi-python-client keeps to the fields, and so its clients still
read a variant that a later release adds, on which a bare `oneOf` would make them fail. There is no
`discriminator`, since in an `allOf` it makes openapi-typescript drop the tag.
"""

from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

import marshmallow as ma
from apispec.ext.marshmallow import MarshmallowPlugin
from apispec.ext.marshmallow.common import resolve_schema_instance
from apispec.ext.marshmallow.openapi import OpenAPIConverter
from marshmallow import fields, validate

from mookao.api.http.derived import Fields
from mookao.api.http.fields import Answer, one_of_so_far
from mookao.json_values import Json


@dataclass(frozen=True)
class Variants:
    """This goes into a field's metadata, as `variants`. It pairs the tag's values with that field's schemas.

    On the tag itself, the schemas are those of the whole object.
    """

    tag: str
    schemas: Collection[tuple[str, type[ma.Schema]]]


def union_on_type(name: str, own_fields: Mapping[str, Fields], shared: Fields) -> type[ma.Schema]:
    """Returns the schema of an object that has the `shared` fields, and those of its `type`."""
    schemas = {
        kind: Answer.from_dict(
            {"type": exactly(kind), **shared, **own}, name=kind.title().replace("_", "") + name
        )
        for kind, own in own_fields.items()
    }
    tag = one_of_so_far(schemas)
    tag.metadata = {**tag.metadata, "variants": Variants("type", schemas.items())}
    return Answer.from_dict(fields_of_any(schemas.values()) | {"type": tag, **shared}, name=name)


def exactly(*values: str, **options: Any) -> fields.String:
    """Documents a closed enum. In a response, only a variant may have one."""
    return fields.String(validate=validate.OneOf(values), **options)


def fields_of_any(schemas: Iterable[type[ma.Schema]]) -> Fields:
    """Returns every field that any of these has, as an optional one with no closed enum."""
    merged: Fields = {}
    for schema in schemas:
        for name, field in schema().fields.items():
            loose = merged.setdefault(name, copy(field))
            loose.allow_none |= field.allow_none
            loose.metadata, loose.validators = {"optional": True}, []
    return merged


class _Converter(OpenAPIConverter):
    def schema2jsonschema(self, schema: Any) -> Json:
        described: Json = super().schema2jsonschema(schema)
        members = resolve_schema_instance(schema).fields
        for name, field in members.items():
            if variants := field.metadata.get("variants"):
                described.setdefault("allOf", []).append(self._union(name, variants, members))
        return described

    def dict2properties(self, field: fields.Field[Any], **known: Any) -> Json:
        """A map that names some `properties` isn't said to take any key, which would hide a misspelt one."""
        return {} if "properties" in field.metadata else super().dict2properties(field, **known)

    def _union(self, name: str, variants: Variants, members: Fields) -> Json:
        if name == variants.tag:
            return {"oneOf": [self.resolve_nested_schema(schema) for _, schema in variants.schemas]}
        tag, choices = members.get(variants.tag), []
        for value, schema in variants.schemas:
            narrowed: Fields = {variants.tag: exactly(value)} if tag else {}
            narrowed[name] = fields.Nested(schema)
            for key, field in narrowed.items():
                field.required, field.allow_none = members[key].required, members[key].allow_none
            choice = self.fields2jsonschema(narrowed)
            del choice["type"]  # It is only a part of the object.
            choices.append(choice)
        return {"oneOf" if tag and tag.required else "anyOf": choices}


class PluginWithVariants(MarshmallowPlugin):
    Converter = _Converter
