"""Checks real responses against the OpenAPI document."""

import json
import re
from functools import cache
from urllib.parse import urlsplit

from jsonschema_rs import Draft202012Validator

from mookao.api.app import create_app
from mookao.config import Config
from mookao.service.backend import Backend

METHODS = ("get", "post", "patch", "delete")


@cache
def spec():
    return create_app(Backend(Config())).test_client().get("/openapi.json").json


def operations():
    """Each operation as its method, path and description."""
    paths = spec()["paths"]
    return [
        (method.upper(), path, item[method])
        for path, item in paths.items()
        for method in METHODS
        if method in item
    ]


def check_response(response):
    method, path = response.request.method, urlsplit(response.request.url).path
    assert response.status_code != 500, f"{method} {path} failed"
    found = next((found for found in _routes() if found[0] == method and found[1].fullmatch(path)), None)
    if found is None:
        return
    status, media_type = str(response.status_code), response.headers.get("Content-Type", "").partition(";")[0]
    assert status in found[2]["responses"], f"{method} {path}: {status} is not in the spec. {response.text}"
    content = _resolved(found[2]["responses"][status]).get("content", {})
    if not content:
        assert not response.content
        return
    assert media_type in content, f"{method} {path}: {media_type} is not in the spec"
    if media_type.endswith("json"):
        lines = response.content.splitlines() if media_type.endswith("ndjson") else [response.content]
        for line in lines:
            _validator(found[2]["operationId"], status, media_type).validate(json.loads(line))


def check_schema(name, value):
    _validator_of(name).validate(value)


@cache
def _validator_of(name):
    return Draft202012Validator(_closed(spec()["components"]["schemas"][name]), validate_formats=True)


@cache
def _routes():
    return [(method, re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), op) for method, path, op in operations()]


@cache
def _validator(operation_id, status, media_type):
    [operation] = [operation for *_, operation in operations() if operation["operationId"] == operation_id]
    schema = _resolved(operation["responses"][status])["content"][media_type]["schema"]
    return Draft202012Validator(_closed(schema), validate_formats=True)


def _resolved(node):
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return spec()["components"][kind][name]


def _closed(node):
    """The spec leaves clients room for later fields. Here, a field that it doesn't list is a fault."""
    if isinstance(node, list):
        return [_closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    closed = {key: _closed(value) for key, value in _resolved(node).items() if key != "examples"}
    return closed | {"additionalProperties": False} if "properties" in closed and "type" in closed else closed
