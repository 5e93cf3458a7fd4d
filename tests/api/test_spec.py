import json
import re
from pathlib import Path

import pytest
from jsonschema_rs import Draft202012Validator, ValidationError
from openapi_spec_validator import validate

import mookao_sdk
from mookao.api.games import examples
from mookao.rules.registry import RULESETS
from tests.support.spec import check_schema, operations, spec

COMMITTED = Path(__file__).parents[2] / "openapi" / "openapi.json"


def test_the_committed_spec_is_the_one_served(server):
    assert json.loads(COMMITTED.read_text()) == server.anybody.get("/openapi.json"), (
        "Run: ./run openapi > openapi/openapi.json"
    )


def test_the_spec_is_valid_openapi():
    validate(spec())
    assert spec()["openapi"] == "3.1.0"


def test_every_operation_has_a_name_a_summary_its_security_and_its_errors():
    names = [operation["operationId"] for *_, operation in operations()]
    assert len(set(names)) == len(names)
    for _, path, operation in operations():
        assert re.fullmatch(r"[a-z][A-Za-z]+", operation["operationId"])
        assert operation["summary"]
        if path.startswith("/v1/"):
            assert {"bearer": []} in operation["security"]
            assert {"401", "503"} <= operation["responses"].keys()


def test_every_json_request_has_an_example_and_every_example_fits_its_schema():
    for _, path, operation in operations():
        request = operation.get("requestBody", {})
        assert "example" in request.get("content", {}).get("application/json", {"example": None}), path
        for part in (request, *operation["responses"].values()):
            for content in part.get("content", {}).values():
                if "example" in content:
                    schema = content["schema"] | {"components": spec()["components"]}
                    Draft202012Validator(schema).validate(content["example"])


def test_a_body_of_text_is_described_as_a_string():
    """A generated client hands it over as one, and would crash if it expected an object."""
    answers = (answer for *_, operation in operations() for answer in operation["responses"].values())
    bodies = [body for answer in answers for body in answer.get("content", {}).items()]
    kinds = {
        (name, body["schema"].get("anyOf", [body["schema"]])[0].get("type"))
        for name, body in bodies
        if name.startswith("text/")
    }
    assert kinds == {("text/event-stream", "string"), ("text/csv", "string"), ("text/plain", "string")}


def test_the_server_the_sdk_and_the_spec_have_one_version(server):
    assert server.anybody.get("/healthz")["version"] == spec()["info"]["version"] == mookao_sdk.__version__


def test_the_docs_page_loads_nothing_from_elsewhere(server):
    page = server.anybody.request("GET", "/docs", expect=200)
    sources = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(sources) == 4
    for source in sources:
        server.anybody.request("GET", f"/{source}", expect=200)
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


def test_the_catalogue_has_both_games_with_their_options_and_cards(server):
    mookao, makao = server.anybody.get("/v1/rulesets")["items"]
    assert (mookao["max_seats"], len(mookao["cards"]), makao["max_seats"], len(makao["cards"])) == (
        6,
        80,
        32,
        54,
    )
    assert makao == server.anybody.get("/v1/rulesets/makao")
    assert {"random", "greedy"} <= {bot["name"] for bot in server.anybody.get("/v1/bots")["items"]}


def test_all_rules_are_typed_by_their_ruleset():
    """A plain `fields.Dict` would give a frontend `unknown`."""
    schemas = spec()["components"]["schemas"]
    with_rules = {name: one for name, one in schemas.items() if "rules" in one.get("properties", ())}
    assert {"Game", "Hand", "NewGame", "Tournament", "Pool"} <= with_rules.keys()
    for name, schema in with_rules.items():
        assert "allOf" in schema, f"{name} needs rules_wanted() or rules_in_force()."
        [choices] = schema["allOf"][0].values()
        for game, choice in zip(RULESETS.values(), choices, strict=True):
            typed = re.search(r"schemas/(\w+)", json.dumps(choice["properties"]["rules"]))[1]
            assert schemas[typed]["properties"].keys() == {option.name for option in game.known_options}


def test_an_event_fits_only_with_the_fields_of_its_type():
    played = next(event for event in examples.EVENTS if event["type"] == "played")
    check_schema("Event", played)
    for wrong in (played | {"type": "passed"}, played | {"count": 1}, played | {"type": "drew"}):
        with pytest.raises(ValidationError):
            check_schema("Event", wrong)
