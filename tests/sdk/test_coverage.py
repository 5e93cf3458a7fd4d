"""The SDK keeps up with the OpenAPI document: its routes, their arguments and their types."""

import inspect
import re
import typing

import pytest

from mookao_sdk import Client, types
from tests.support.spec import operations, spec

# The SDK follows cursors, resumes streams and picks a format itself, and names a page's size otherwise.
OWN_BUSINESS = {"cursor", "limit", "Last-Event-ID", "format", "delimiter"}
ARGUMENTS = {"GameSettings", "TournamentOptions"}


def arguments_of(method):
    hints, names = typing.get_type_hints(method), set(inspect.signature(method).parameters)
    unpacked = [
        typing.get_args(hint)[0] for hint in hints.values() if typing.get_origin(hint) is typing.Unpack
    ]
    return names.union(*(kind.__annotations__ for kind in unpacked))


@pytest.mark.parametrize("operation", [op for *_, op in operations()], ids=lambda op: op["operationId"])
def test_every_route_has_a_method_that_takes_all_its_fields(operation):
    method = getattr(Client, re.sub("[A-Z]", lambda big: f"_{big[0].lower()}", operation["operationId"]))
    fields = {parameter["name"] for parameter in operation.get("parameters", ()) if "name" in parameter}
    if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
        fields |= spec()["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]["properties"].keys()
    assert fields - OWN_BUSINESS <= arguments_of(method)


@pytest.mark.parametrize("name", sorted(set(types.__all__) - ARGUMENTS))
def test_every_type_has_the_fields_of_its_schema(name):
    assert (
        getattr(types, name).__annotations__.keys()
        == spec()["components"]["schemas"][name]["properties"].keys()
    )
