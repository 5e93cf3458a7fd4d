"""Everybody who comes at once is served, by one web process or by two."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.support.processes import TIMEOUT, second_stage
from tests.support.server import Server
from tests.support.tournaments import Event

CROWD = 200


@pytest.fixture(
    scope="module", params=[second_stage("redis_server"), "redis_cluster"], ids=["redis", "cluster"]
)
def crowd(request):
    with Server(request.getfixturevalue(request.param).url) as server, server.another_web() as second:
        players = [server.register() for _ in range(CROWD)]
        yield server, [player.at(second.url) if n % 2 else player for n, player in enumerate(players)]
        assert server.faults() + second.faults() == []


def at_once(players, path, body):
    gate = Barrier(len(players))

    def send(player):
        gate.wait(TIMEOUT)
        return player.session.post(player.url + path, json=body, timeout=TIMEOUT)

    with ThreadPoolExecutor(len(players)) as pool:
        answers = list(pool.map(send, players))
    assert Counter(answer.status_code for answer in answers) == {201: len(players)}
    return [answer.json() for answer in answers]


def test_all_are_entered_in_one_tournament(crowd):
    server, players = crowd
    event = Event(server, entry="open")
    at_once(players, f"{event.path}/entrants", {})
    assert sorted(entrant["player_id"] for entrant in event.items("entrants")) == sorted(
        p.id for p in players
    )
    assert event.now()["entrant_count"] == CROWD


def test_all_are_seated_by_matchmaking_at_full_tables(crowd):
    hands = at_once(crowd[1], "/v1/matchmaking", {"ruleset": "makao", "table_size": 4})
    assert set(Counter(hand["game_id"] for hand in hands).values()) == {4}


def test_a_request_that_changes_nothing_saves_nothing(server):
    def revision():
        return server.backend.db.call("GETRANGE", server.backend.db.keys.tournament(event.id), 0, 31)

    event, ala, olek = Event(server, entry="open"), server.register(), server.register()
    for player in (ala, olek):
        player.post(f"{event.path}/entrants", {})
    olek.delete(f"{event.path}/entrants/me")
    before = revision()
    ala.post(f"{event.path}/entrants", {}, 200)
    olek.delete(f"{event.path}/entrants/me")
    assert revision() == before
    olek.post(f"{event.path}/entrants", {})
    assert (revision() != before, {entrant["status"] for entrant in event.items("entrants")}) == (
        True,
        {"active"},
    )


def test_the_shared_standings_of_a_large_field_are_never_out_of_date(server):
    event = Event(server, table_size=4, games_per_table=1)
    first = event.invite(*(f"Uczeń {number}" for number in range(250)))[0]

    def last_row():
        return server.anybody.get(f"{event.path}/standings", cursor="249")["items"][0]

    assert (last_row()["rank"], event.items("entrants")[0]["status"]) == (1, "active")
    event.withdraw(first.entrant_id)
    assert (last_row()["entrant_id"], last_row()["rank"]) == (first.entrant_id, None)
    assert event.items("entrants")[0]["status"] == "withdrawn"
    event.organiser.patch(f"/v1/players/{first.id}", {"name": "Żaneta"})
    assert last_row()["name"] == "Żaneta"
