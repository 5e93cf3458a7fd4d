"""The SDK keeps up with the OpenAPI document: its routes, their arguments and their types."""

import re
import typing
from collections import abc
from types import NoneType, UnionType

import pytest

from mookao_sdk import Client, Live, types
from tests.support.spec import operations, spec

# The SDK follows cursors, resumes streams and picks a format itself, and names a page's size otherwise.
OWN_BUSINESS = {"cursor", "limit", "Last-Event-ID", "format", "delimiter"}
# Types that are sent, not received, each with the schema that holds its fields.
ARGUMENTS = {"GameSettings": "NewGame", "TournamentOptions": "NewTournament"}
# These are checked as the arguments of their routes.
QUERIES = {"HistoryFilters", "StatsFilters", "LadderLimits", "PoolSettings", "RosterReading"}
SENT = {"BatchMove", "Setup"}
JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    dict: "object",
}


def schemas():
    return spec()["components"]["schemas"]


def of_hint(hint):
    """A type as a set of alternatives: JSON's names, a TypedDict's name, or a container with its items."""
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    if origin in (UnionType, typing.Union):
        return frozenset().union(*map(of_hint, args))
    if origin in (list, abc.Sequence, abc.Iterable, abc.Collection):
        return frozenset({("array", of_hint(args[0]))})
    if origin in (dict, abc.Mapping):
        return frozenset({"object" if args[1] is typing.Any else ("map", of_hint(args[1]))})
    if origin is typing.Literal:
        return frozenset(JSON_TYPES[type(value)] for value in args)
    return frozenset({"any" if hint is typing.Any else JSON_TYPES.get(hint) or hint.__name__})


def of_schema(schema):
    if "$ref" in schema:
        name = schema["$ref"].split("/")[-1]
        name = {"NewMove": "Move", "Warning": "ApiWarning"}.get(name, name)  # a listed move can be sent
        return frozenset({name if name in types.__all__ else "object"})
    if "anyOf" in schema:
        return frozenset().union(*map(of_schema, schema["anyOf"]))
    kinds = schema.get("type", "any")

    def one(kind):
        if kind == "array":
            return "array", of_schema(schema["items"])
        values = schema.get("additionalProperties")
        return ("map", of_schema(values)) if kind == "object" and values else kind

    return frozenset(map(one, kinds if isinstance(kinds, list) else [kinds]))


def arguments_of(method):
    hints = typing.get_type_hints(method)
    unpacked = [
        typing.get_args(hint)[0] for hint in hints.values() if typing.get_origin(hint) is typing.Unpack
    ]
    return hints | {name: hint for kind in unpacked for name, hint in typing.get_type_hints(kind).items()}


@pytest.mark.parametrize("operation", [op for *_, op in operations()], ids=lambda op: op["operationId"])
def test_every_route_has_a_method_that_takes_all_its_fields(operation):
    name = re.sub("[A-Z]", lambda big: f"_{big[0].lower()}", operation["operationId"])
    method = getattr(Client, {"open_live_connection": "live"}.get(name, name))
    fields = {each["name"]: each["schema"] for each in operation.get("parameters", ()) if "name" in each}
    if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
        fields |= schemas()[body["schema"]["$ref"].split("/")[-1]]["properties"]
    wanted, arguments = fields.keys() - OWN_BUSINESS, arguments_of(method)
    assert wanted <= arguments.keys()
    # Null leaves a field out, whichever side allows it.
    assert {name: of_hint(arguments[name]) - {"null"} for name in wanted} == {
        name: of_schema(fields[name]) - {"null"} for name in wanted
    }


@pytest.mark.parametrize("name", sorted(set(types.__all__) - ARGUMENTS.keys() - QUERIES - {"LiveMessage"}))
def test_every_type_has_the_fields_of_its_schema(name):
    kind, schema = getattr(types, name), schemas()[name.removeprefix("Api")]
    aside = {"null"} if name in SENT else set()
    assert {field: of_hint(hint) - aside for field, hint in typing.get_type_hints(kind).items()} == {
        field: of_schema(inner) - aside for field, inner in schema["properties"].items()
    }
    assert kind.__required_keys__ == set(schema.get("required", ()))


def test_every_live_message_is_given_to_the_reader_or_is_an_answer():
    answers = {"LiveReady", "LiveResults", "LivePong", "LiveProblem"}
    assert of_hint(types.LiveMessage) | answers == {
        one["$ref"].split("/")[-1] for one in schemas()["LiveMessage"]["oneOf"]
    }
    for kind in typing.get_args(types.LiveMessage):
        names = typing.get_args(kind.__annotations__["type"])
        assert list(names) == schemas()[kind.__name__]["properties"]["type"]["enum"]


@pytest.mark.parametrize(
    ("schema", "method"),
    [
        ("LiveHello", Client.live),
        ("LiveFollow", Live.follow),
        ("LiveUnfollow", Live.unfollow),
        ("LiveMoves", Live.make_moves),
    ],
)
def test_every_live_request_has_a_method_that_takes_all_its_fields(schema, method):
    fields = schemas()[schema]["properties"]
    assert {
        name: of_hint(hint) - {"null"} for name, hint in arguments_of(method).items() if name != "return"
    } == {
        name: of_schema(fields[name]) - {"null"} for name in fields.keys() - {"type", "id", "token", "act_as"}
    }


@pytest.mark.parametrize(("name", "schema"), ARGUMENTS.items())
def test_no_method_offers_a_field_that_its_route_would_refuse(name, schema):
    assert getattr(types, name).__annotations__.keys() <= schemas()[schema]["properties"].keys()
