"""Requests made up from the spec, valid and not, get no 500 and no answer outside it."""

from contextlib import suppress
from types import SimpleNamespace

import hypothesis
import pytest
import schemathesis
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks

from tests.support.clubs import Club
from tests.support.ladders import Host, Ladder, hand_in
from tests.support.pools import Pool
from tests.support.processes import TIMEOUT
from tests.support.receiver import Receiver
from tests.support.server import Server
from tests.support.spec import operations, spec
from tests.support.tournaments import Event

pytestmark = pytest.mark.second_stage
FOR_A_HOST = ("/check-ins", "/check", "/logs")
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_dict(spec())


@pytest.fixture(scope="module")
def littered(redis_server, tmp_path_factory):
    """A server apart, since other tests would meet the made-up players at its tables and in its lists."""
    with Server(
        redis_server.url, database=f"sqlite:///{tmp_path_factory.mktemp('littered')}/history"
    ) as running:
        yield running
        assert running.faults() == []


@pytest.fixture(scope="module")
def no_worker(redis_server):
    """For webhooks: with no worker, nothing is ever sent to a made-up URL."""
    with Server(redis_server.url, role="web", MOOKAO_WEBHOOKS_ALLOW_PRIVATE="1") as running:
        yield running
        assert running.faults() == []


@pytest.fixture
def world(request, path):
    """A new player, and real things of its own for the path: made-up ids alone would only ever get 404."""
    server = request.getfixturevalue("no_worker" if "webhooks" in path else "littered")
    ala, real = server.register(), {"name": ["makao"], "ruleset": ["mookao"], "seat": ["me", "0", "1"]}
    if "{webhook_id}" in path:
        with Receiver() as receiver:
            real["webhook_id"] = [
                ala.post("/v1/webhooks", {"url": receiver.url, "events": ["game.finished"]})["id"]
            ]
    elif "{tournament_id}" in path:
        fresh, paused, over = (Event(server, ala, 2, rounds=n, auto_advance=False) for n in (1, 2, 1))
        paused.do("start")
        over.run()
        real["tournament_id"] = [fresh.id, paused.id, over.id]
        real |= {"entrant_id": [fresh.items("entrants")[0]["id"]], "game_id": paused.wait_for_games(1)}
    elif "{ladder_id}" in path or "{submission_id}" in path or path.endswith(FOR_A_HOST):
        ladder = Ladder(server, Club(server, ala))
        ladder.set(status="paused")
        host = Host(ladder.club)
        real |= {"club_id": [ladder.club.id], "ladder_id": [ladder.id], "player_id": ["me", ala.id]}
        real["submission_id"] = [host.accept(ala, ladder=ladder), hand_in(ladder.club, ala, "x")["id"]]
        ala = host if path.endswith(FOR_A_HOST) else ala
    elif "{pool_id}" in path:
        club = Club(server, ala)
        pool, olek = Pool.of(club), club.add("Olek")
        pool.duel(ala, olek)
        real |= {"pool_id": [pool.id, Pool.of(club).id, "makao"], "player_id": ["me", olek.id]}
    elif "{club_id}" in path:
        real["club_id"] = [ala.post("/v1/clubs", {"name": "3B"})["id"]]
        olek = ala.post(f"/v1/clubs/{real['club_id'][0]}/members", {"name": "Olek", "external_id": "1"})
        real["player_id"] = [olek["player_id"], "me"]
    elif "{game_id}" in path:
        real["game_id"] = [ala.create(rules={"max_moves": 4})]
        ala.play_out(real["game_id"][0])
        if not path.endswith("/stream"):  # a live game's would never end
            real["game_id"] += [ala.create(seats=["me", "me"]), ala.create("mookao", ["me", "open", "open"])]
    elif "{player_id}" in path:
        real["player_id"] = [ala.manage("Olek").id]
    return SimpleNamespace(url=server.url, token=ala.token, real=real)


def is_a_long_wait(value):
    with suppress(TypeError, ValueError, OverflowError):
        return 0 < float(value) <= 25


@pytest.mark.timeout(1800)
@pytest.mark.parametrize(("method", "path"), [(method, path) for method, path, _ in operations()])
def test_no_request_gets_a_500_or_an_answer_outside_the_spec(schema, world, effort, method, path):
    operation, statuses = schema[path][method], set()

    def call(case, data):
        for name in case.path_parameters or ():
            if data.draw(st.integers(0, 4)) < 4:
                case.path_parameters[name] = data.draw(st.sampled_from(world.real[name]))
        for fields in (case.query, case.body):
            if isinstance(fields, dict) and is_a_long_wait(fields.get("wait")):
                fields["wait"] = 0.01
        if data.draw(st.integers(0, 9)) < 9:
            case.headers.pop("Act-As", None)
        headers = {"Authorization": f"Bearer {world.token}"}
        response = case.call(world.url, headers=headers, timeout=TIMEOUT)
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    for mode in schemathesis.GenerationMode:
        settings = hypothesis.settings(
            max_examples=6 * effort,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        given = hypothesis.given(operation.as_strategy(generation_mode=mode), st.data())
        with suppress(hypothesis.errors.Unsatisfiable):  # an operation with no input has no invalid input
            hypothesis.seed(effort)(settings(given(call)))()
    assert statuses - {401, 403}, "No request got past the door."
