"""Ladders whose members run their own bots."""

import csv
import math
import socket
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from mookao.service.ladders import rating, tables
from tests.support.clubs import Club
from tests.support.history import history_ids
from tests.support.ladders import Ladder, playing
from tests.support.processes import eventually


def live_games(member):
    return member.get("/v1/games", mine=True, status="playing")["items"]


def test_those_who_are_online_are_rated_and_then_the_ladder_goes_quiet(any_server, new_ladder):
    ladder = new_ladder(any_server, table_size=3, games_per_version=6, house_bots=["random", "greedy"])
    ala, olek, away = ladder.add("Ala"), ladder.add("=Olek"), ladder.add("Away")
    ladder.club.set(ala, external_id="0412")
    away.get(f"{ladder.path}/standings")  # which is not being online
    with playing(ala, olek):
        first = ladder.wait_for_ranks("Ala", "=Olek")
        assert ladder.enter(ala, "1", 200)["games"] >= 6
        second = ladder.enter(ala, "żółw 2")
        assert (second["number"], second["games"], second["rating"]) == (2, 0, None)
        rows = ladder.wait_for_ranks("Ala")
        records = ladder.settled_records()
    ladder.check_against(records)
    assert (first["random"]["rating"], rows["random"]["rating_interval"]) == (1500, [1500, 1500])
    assert [(row["games"], row["online"]) for row in map(rows.get, ("Ala", "Away"))] == [
        (6, True),
        (0, False),
    ]
    assert (list(rows)[-1], rows["Away"]["rank"]) == ("Away", None)
    ranked = [row["rating"] for row in rows.values() if row["rank"]]
    assert ranked == sorted(ranked, reverse=True)
    assert [(one["version"], one["current"]) for one in ladder.versions(ala)] == [
        ("1", False),
        ("żółw 2", True),
    ]
    assert len(records) <= 18
    own = sorted(
        (record["created_at"], record["events"][-1]["at"])
        for record in records
        if ala.id in (seat["player_id"] for seat in record["seats"])
    )
    assert all(ended <= began for (_, ended), (began, _) in pairwise(own))
    assert ladder.enter(ala, "1")["games"] == ladder.versions(ala)[0]["games"] >= 6

    def sheet(caller):
        text = caller.request("GET", f"{ladder.path}/standings?format=csv", expect=200).content
        return {row["name"]: row for row in csv.DictReader(text.decode("utf-8-sig").splitlines())}

    assert (sheet(ladder.admin)["Ala"]["external_id"], "external_id" in sheet(olek)["'=Olek"]) == (
        "0412",
        False,
    )
    rematch = olek.post(f"/v1/games/{history_ids(olek, ladder_id=ladder.id, player_id='me')[0]}/rematch")
    assert (rematch["ladder_id"], rematch["club_id"], rematch["metadata"]) == (None, ladder.club.id, {})

    ladder.admin.delete(ladder.path)
    olek.get(ladder.path, 404)
    eventually(lambda: not history_ids(olek, club_id=ladder.club.id), "its games to go")
    eventually(
        lambda: not any_server.backend.history.ladder_sums(ladder.id, [], 9).versions, "its sums to go"
    )
    assert [key for keys in any_server.backend.db.scan(f"*{ladder.id}*") for key in keys] == []


def test_max_games_holds_across_ladders_and_a_game_counts_for_the_version_that_began_it(new_ladder):
    ladder = new_ladder(games_per_version=50)
    other, ala = new_ladder(club=ladder.club, games_per_version=50), ladder.add("Ala")
    other.enter(ala)
    ala.patch("/v1/players/me", {"max_games": 3})
    eventually(lambda: len(ala.turns(wait=0.3)["turns"]) == 3, "three games")
    assert not any(tables.step(ladder.club.server.backend, one.id) for one in (ladder, other))
    begun = Counter(game["ladder_id"] for game in live_games(ala))
    assert begun.total() == 3
    for one in (ladder, other):
        one.set(status="paused")
        one.enter(ala, "2")
    for game in live_games(ala):
        ala.play_out(game["id"])
    for one in (ladder, other):
        one.settled_records()
        assert [version["games"] for version in one.versions(ala)] == [begun[one.id], 0]


def test_a_forfeit_loses_and_one_who_has_hung_up_is_not_seated_again(server, new_ladder):
    ladder = new_ladder(turn_seconds=0.1, rules={})
    ala = ladder.add("Ala")
    [hand] = eventually(lambda: ala.turns(wait=1)["turns"], "a game")
    assert ala.wait_for_end(hand["game_id"])["result"]["places"][hand["seat"]] == 2
    ladder.check_against(records := ladder.settled_records())
    row = ladder.standings()["Ala"]
    assert (records[-1]["game_id"], row["score"], row["timeouts"] > 0) == (hand["game_id"], 0, True)

    def stored():
        db = server.backend.db
        processes = db.call("ZRANGE", db.keys.web_processes, 0, -1)
        scores = [db.call("ZSCORE", db.keys.online_at(one.decode()), ala.id) for one in processes]
        return set(map(float, filter(None, scores)))

    ladder.set(status="paused")
    eventually(lambda: not ladder.standings()["Ala"]["online"])
    head = f"POST /v1/turns HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {ala.token}\r\n"
    head += "Content-Type: application/json"
    with socket.create_connection(("127.0.0.1", server.port)) as line:
        line.sendall(f'{head}\r\nContent-Length: 11\r\n\r\n{{"wait":25}}'.encode())
        eventually(lambda: ladder.standings()["Ala"]["online"] and stored() == {math.inf})
    eventually(lambda: stored() != {math.inf})
    assert stored() == set()  # and not a time of some seconds ago
    assert not ladder.standings()["Ala"]["online"]


def test_an_owner_plays_for_its_entrant_until_it_is_suspended(new_ladder):
    ladder = new_ladder()
    made = ladder.admin.post(f"{ladder.club.path}/members", {"name": "Kasia", "managed": True})
    ladder.enter(kasia := ladder.club.caller_for(made))
    [hand] = eventually(lambda: ladder.admin.turns(wait=1, managed=True)["turns"], "a game")
    assert (hand["ladder_id"], hand["player_id"]) == (ladder.id, kasia.id)
    ladder.club.set(kasia, suspended=True)
    assert kasia.game(hand["game_id"])["result"]["exits"][hand["seat"]] == "resigned"
    assert ladder.admin.turns(wait=1, managed=True, moves=[])["turns"] == []
    assert not ladder.standings()["Kasia"]["online"]
    assert ladder.enter(kasia, "2", 403)["code"] == "suspended"
    ladder.admin.delete(f"/v1/players/{kasia.id}")
    assert list(ladder.standings()) == ["greedy"]
    ladder.admin.get(f"{ladder.path}/entrants/{kasia.id}/versions", 404)


def test_versions_are_limited_and_a_finished_ladder_stays_as_it_is(new_ladder):
    ladder = new_ladder(versions_per_day=2)
    ala, path = ladder.add("Ala"), f"{ladder.path}/entrants"
    ladder.enter(ala, "2")
    refusal = ala.request("POST", path, {"version": "3"}, 429)
    assert (refusal.json()["code"], int(refusal.headers["Retry-After"]) > 86_000) == (
        "too_many_versions",
        True,
    )
    ala.delete(f"{path}/me")
    assert "Ala" not in ladder.standings()
    assert (ladder.enter(ala, "3", 429)["code"], ladder.enter(ala, "2")["number"]) == ("too_many_versions", 2)

    assert ladder.set(422, ends_at="2020-01-01")["detail"] == "ends_at: That time has passed."
    ladder.set(ends_at=(datetime.now(UTC) + timedelta(seconds=1.5)).isoformat())
    eventually(lambda: ladder.get()["status"] == "finished")
    refusals = (ladder.enter(ala, "1", 409), ala.delete(f"{path}/me", 409), ladder.set(409, status="running"))
    assert {refusal["code"] for refusal in refusals} == {"ladder_finished"}
    assert ladder.enter(ala, "2", 200)["current"]
    assert ladder.set(status="running", ends_at="")["status"] == "running"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"house_bots": ["greedy", "greedy"]}, "Name each one once"),
        ({"house_bots": ["nobody"]}, "no house bot 'nobody'"),
        ({"rules": {"jokers": 1}}, "jokers"),
        ({"table_size": 30}, "30"),
        ({"ends_at": 5}, "ends_at: Must be a date or a time"),
        ({"ends_at": "9999-12-31T23:59:59-23:00"}, "before the year 9000"),
    ],
)
def test_a_ladder_that_cannot_be_played_is_refused(server, settings, cause):
    club = Club(server)
    new = {"club_id": club.id, "name": "Zima", "ruleset": "mookao", "table_size": 2, **settings}
    assert cause in club.admin.post("/v1/ladders", new, 422)["detail"]
    assert club.admin.get("/v1/ladders", club_id=club.id)["items"] == []


def test_a_crash_at_any_point_loses_no_game_and_counts_none_twice(sqlite_site, monkeypatch):
    """There is no worker, so each of its steps is taken here, and some of them twice or by half."""
    backend, ladder = sqlite_site.backend, Ladder(sqlite_site, games_per_version=1)
    ala = ladder.add("Ala")

    def step_until(check):
        eventually(lambda: (ala.turns(), tables.step(backend, ladder.id), check())[-1], eager=True)

    with monkeypatch.context() as dying:
        dying.setattr(backend.games, "add", lambda drafts: None)
        step_until(lambda: ladder.get()["games_playing"])
    assert (tables.step(backend, ladder.id), live_games(ala)) == (False, [])
    with monkeypatch.context() as later:
        later.setattr(tables, "MADE_WITHIN_MS", -1)
        step_until(lambda: live_games(ala))
    [game] = live_games(ala)
    ala.play_out(game["id"])

    with monkeypatch.context() as dying:
        dying.setattr("mookao.store.games.ended._let_go", lambda db, written: None)
        backend.games.move_to_history([game["id"]])
    backend.games.move_to_history([game["id"]])
    for _ in range(2):
        assert tables.step(backend, ladder.id)
        eventually(lambda: rating.refresh(backend, ladder.id) is None)
    assert (ladder.get()["games_finished"], ladder.standings()["Ala"]["games"]) == (1, 1)
    ladder.check_against(ladder.settled_records())
