"""A finished ladder doesn't change, and nobody escapes a loss or the deadline."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from mookao.clock import now_ms
from mookao.rules.times import write_time
from mookao.service.ladders import entrants, tables
from mookao.service.submissions import handing_in
from mookao.store.errors import HistoryUnavailable
from mookao.store.ladders import queries
from tests.support.clubs import Club
from tests.support.history import leave_redis
from tests.support.ladders import Host, Ladder, first_move, hand_in, in_process, playing
from tests.support.processes import eventually
from tests.support.tournaments import SHORT

pytestmark = pytest.mark.second_stage

PAST = "2026-01-31T20:00:00Z"


@pytest.fixture
def new_ladder(new_ladder):
    """With games in which every seat is sure to get a turn."""
    return partial(new_ladder, ruleset="makao", rules=SHORT)


def next_turn(member):
    return eventually(lambda: member.turns(wait=1)["turns"], "a turn", eager=True)[0]


def close(club):
    club.admin.patch(club.path, {"submissions_close_at": PAST})


def test_a_finished_ladder_keeps_every_row_whoever_leaves_returns_or_is_erased(server, new_ladder):
    ladder = new_ladder(games_per_version=3)
    club, ala, olek, ewa = ladder.club, server.register("Ala"), ladder.add("Olek"), ladder.add("Ewa")
    club.join(ala), ladder.enter(ala), club.set(ala, external_id="0417")
    with playing(ala, olek, ewa):
        ladder.wait_for_ranks("Ala", "Olek", "Ewa")
        ladder.finish()
    before = ladder.grades()
    ala.delete(f"{club.path}/members/me")
    club.admin.delete(f"{club.path}/members/{olek.id}")
    assert ladder.grades() == before
    ala.patch("/v1/players/me", {"name": "Ktoś inny"})
    club.join(ala), club.add("Nowy")
    assert ladder.set(409, games_per_version=1000)["code"] == "ladder_finished"
    assert ladder.grades() == before
    ewa.delete("/v1/players/me"), ala.delete("/v1/players/me")
    erased = {"name": "", "version": "", "external_id": ""}
    assert ladder.grades() == [row | erased if row["name"] in ("Ala", "Ewa") else row for row in before]


def test_finish_waits_for_the_games_under_way_and_the_standings_say_when_they_are_final(run, new_ladder):
    ladder = new_ladder(games_per_version=1, turn_seconds=600)
    ala = ladder.add("Ala")
    hand = next_turn(ala)

    def play_once_it_is_finished():
        eventually(lambda: ladder.get()["status"] == "finished")
        not_final = ladder.get()["final"], ladder.admin.get(f"{ladder.path}/standings")["final"]
        assert (*not_final, ladder.grades()[0]["final"]) == (False, False, "0")
        ala.move(hand, {"type": "resign"})

    with ThreadPoolExecutor(1) as pool:
        playing_on = pool.submit(play_once_it_is_finished)
        printed = run("ladder", "finish", ladder.id, "--url", ala.url, "--token", ladder.admin.token)
        playing_on.result()
    assert re.search(r"1 under way\. .* not final yet\.\n.* 1 games .* are final\.\n$", printed, re.S)
    assert {row["name"]: (row["games"], row["final"]) for row in ladder.grades()}["Ala"] == ("1", "1")
    assert ladder.set(status="running")["final"] is False


def test_a_ladder_whose_end_passes_becomes_final_by_itself(new_ladder):
    ladder = new_ladder()
    eventually(
        lambda: ladder.admin.request("PATCH", ladder.path, {"ends_at": write_time(now_ms() + 1000)}).ok
    )
    eventually(lambda: ladder.get()["final"], "the standings to be final")


@pytest.mark.parametrize("road", ["deleting", "replacing and deleting", "leaving"])
def test_an_author_who_walks_out_of_a_game_has_lost_it(server, new_ladder, road):
    ladder = new_ladder()
    club, ala, host = ladder.club, server.register("Ala"), Host(ladder.club)
    club.join(ala)
    first = host.accept(ala, "bad hand", ladder)
    hand = host.next_turn(first)
    if road == "replacing and deleting":
        host.accept(ala, "another", ladder)
    ala.delete(f"{club.path}/members/me" if road == "leaving" else f"{club.path}/submissions/{first}")
    assert ala.game(hand["game_id"])["result"]["exits"][hand["seat"]] == "resigned"
    club.join(ala, None)
    host.accept(ala, "bad hand", ladder)
    row = eventually(lambda: (row := ladder.standings()["Ala"])["games"] and row)
    assert (row["games"], row["score"], row["resignations"]) == (1, 0, 1)


@pytest.mark.parametrize("act", ["suspending", "removing", "deleting", "banning"])
def test_an_admins_act_costs_no_game(server, new_ladder, act):
    ladder = new_ladder()
    club, ala, host = ladder.club, ladder.club.add("Ala"), Host(ladder.club)
    hand = host.next_turn(submission := host.accept(ala, ladder=ladder))
    {
        "suspending": lambda: club.set(ala, suspended=True),
        "removing": lambda: club.admin.delete(f"{club.path}/members/{ala.id}"),
        "deleting": lambda: club.admin.delete(f"{club.path}/submissions/{submission}"),
        "banning": lambda: server.operator.patch(f"/v1/players/{ala.id}", {"banned": True}),
    }[act]()
    assert club.admin.game(hand["game_id"])["status"] == "aborted"
    assert eventually(lambda: not (now := ladder.get())["games_playing"] and now)["games_finished"] == 0


@pytest.mark.parametrize(("bind", "code"), [("deadline", "submissions_closed"), ("suspension", "suspended")])
def test_an_author_who_is_bound_takes_nothing_away_but_an_admin_can(new_ladder, bind, code):
    ladder = new_ladder()
    club, host = ladder.club, Host(ladder.club)
    ala, olek, ewa = club.add("Ala"), ladder.add("Olek"), club.add("Ewa")
    old, graded = host.accept(ala, "1", ladder), host.accept(ala, "2", ladder)
    close(club) if bind == "deadline" else [club.set(one, suspended=True) for one in (ala, olek, ewa)]
    refused = [
        *(ala.request("DELETE", f"{club.path}/submissions/{one}") for one in (old, graded)),
        *(one.request("DELETE", f"{ladder.path}/entrants/me") for one in (ala, olek)),
        *(one.request("DELETE", f"{club.path}/members/me") for one in (ala, olek)),
        *(one.request("POST", f"{ladder.path}/entrants", {"version": "late"}) for one in (olek, ewa)),
    ]
    assert [answer.json()["code"] for answer in refused] == [code] * 8
    assert ladder.standings().keys() == {"greedy", "Ala", "Olek"}
    assert ala.request("GET", f"{club.path}/submissions/{graded}/file", expect=200).content == b"2"
    ewa.delete(f"{club.path}/members/me")
    club.admin.delete(f"{ladder.path}/entrants/{olek.id}")
    ala.delete("/v1/players/me")
    assert (ladder.standings().keys(), club.admin.get(f"{club.path}/submissions")["items"]) == (
        {"greedy"},
        [],
    )


@pytest.mark.parametrize("rule", ["deadline", "hosted_only"])
def test_no_self_run_bot_is_seated_while_one_that_was_handed_in_is(new_ladder, rule):
    ladder = new_ladder()
    club, olek, host = ladder.club, ladder.add("Olek"), Host(ladder.club)
    sent = hand_in(club, club.add("Ala"), "in time")
    close(club) if rule == "deadline" else ladder.set(hosted_only=True)
    assert ladder.enter(olek, "2", 409)["code"] == rule.replace("deadline", "submissions_closed")
    host.report(sent)
    host.post(f"{ladder.path}/entrants", {"submission_id": sent["id"]})
    for _ in range(2):
        assert olek.turns(wait=1)["turns"] == []
        host.turns(moves=[first_move(host.next_turn(sent["id"])) | {"move": {"type": "resign"}}])
    assert (olek.get("/v1/games", mine="true")["items"], ladder.standings()["Olek"]["online"]) == ([], False)


def test_a_ladder_of_handed_in_bots_takes_one_back_from_its_author_and_nothing_else(new_ladder):
    ladder = new_ladder(hosted_only=True)
    ala = ladder.club.add("Ala")
    assert ladder.enter(ala, "own", 409)["code"] == "hosted_only"
    Host(ladder.club).accept(ala, ladder=ladder)
    [version] = ladder.versions(ala)
    ala.delete(f"{ladder.path}/entrants/me")
    assert ladder.enter(ala, "own", 409)["code"] == "hosted_only"
    assert ladder.enter(ala, version["version"])["hosted"]


def test_nothing_that_a_hosted_bot_is_sent_says_who_it_is_playing(new_ladder):
    ladder = new_ladder(table_size=3)
    host, members = Host(ladder.club), [ladder.club.add(name) for name in ("Alicja", "Bogdan")]
    submissions = {host.accept(one, one.id, ladder): one for one in members}
    cursor, rows = host.turns(finished_after="now")["finished_cursor"], ladder.standings()
    about = {row["player_id"]: (name, row["version"], row["player_id"]) for name, row in rows.items()}
    seen, finished = [], []
    while not finished:
        host.next_turn(*submissions)
        seen += (turns := host.turns(events="all")["turns"])
        finished = host.turns(moves=list(map(first_move, turns)), events="all", finished_after=cursor)[
            "finished"
        ]
    assert {hand["player_id"] for hand in seen + finished} == {one.id for one in members}
    for hand in seen + finished:
        others = [word for who, words in about.items() if who != hand["player_id"] for word in words if word]
        assert [word for word in others if word in json.dumps(hand)] == []
        assert sum(event["type"] == "joined" for event in hand["events"]) == 3


def test_the_grades_have_every_member_with_a_status_and_rank_no_house_bot(new_ladder):
    ladder = new_ladder(games_per_version=1)
    club, host, ala = ladder.club, Host(ladder.club), ladder.add("Ala")
    ala.move(next_turn(ala), {"type": "resign"})
    ladder.add("Olek"), club.add("Jan", external_id="7"), hand_in(club, club.add("Iza"), "1")
    ladder.add("Ewa").delete(f"{ladder.path}/entrants/me")
    host.report(hand_in(club, club.add("Piotr"), "2"), passed=False), host.accept(club.add("Zofia"))
    assert ladder.wait_for_ranks("Ala")["Ala"]["rank"] == 2
    assert [(row["name"], row["rank"], row["status"], row["external_id"]) for row in ladder.grades()] == [
        ("greedy", "", "house_bot", ""),
        ("Ala", "1", "ranked", ""),
        ("Olek", "", "too_few_games", ""),
        ("Jan", "", "no_bot", "7"),
        ("Iza", "", "checking", ""),
        ("Ewa", "", "withdrawn", ""),
        ("Piotr", "", "failed", ""),
        ("Zofia", "", "not_entered", ""),
    ]
    assert not {"failed", "checking", "no_bot"} & {row["status"] for row in ladder.grades(ala)}


def test_a_submission_is_in_play_only_on_a_running_ladder(run, new_ladder):
    ladder = new_ladder()
    club, host = ladder.club, Host(ladder.club)
    path = f"{club.path}/submissions/{host.accept(club.add('Ala'), ladder=ladder)}"
    assert club.admin.get(path)["ladder_ids"] == [ladder.id]
    ladder.set(status="paused")
    assert club.admin.get(path)["ladder_ids"] == []
    (
        hand_in(club, club.add("Iza"), "1"),
        host.report(hand_in(club, club.add("Jan"), "2"), False),
        club.add("Ewa"),
    )
    printed = run("club", "submissions", club.id, "--url", club.server.url, "--token", club.admin.token)
    assert re.search(
        r"Ala .* on no running ladder.*Iza .* checking.*Jan .* failed.*none \(1\): Ewa", printed, re.S
    )


def test_an_aborted_game_that_only_an_absent_database_has_is_not_counted(sqlite_site, monkeypatch):
    ladder, backend = (
        Ladder(sqlite_site, games_per_version=1, ruleset="makao", rules=SHORT),
        sqlite_site.backend,
    )
    host = Host(ladder.club)
    host.check_in([host.accept(ladder.club.add("Ala"), ladder=ladder)])
    tables.step(backend, ladder.id)
    [game_id] = queries.load(backend.db, ladder.id).value.tables
    ladder.admin.delete(f"/v1/games/{game_id}")
    leave_redis(sqlite_site, game_id)

    def fail(_):
        raise HistoryUnavailable

    with monkeypatch.context() as patch:
        patch.setattr(backend.history.games, "load", fail)
        tables.step(backend, ladder.id)
    tables.step(backend, ladder.id)
    assert (ladder.get()["games_finished"], queries.progress(backend.db, ladder.id, [2])[2].games) == (0, 0)
    assert game_id not in queries.load(backend.db, ladder.id).value.tables


def test_a_file_that_arrived_in_time_is_taken_however_long_the_server_needs(sqlite_site, monkeypatch):
    club = Club(sqlite_site)

    def read_past_the_deadline(_):
        club.admin.patch(club.path, {"submissions_close_at": write_time(closes_at := now_ms() + 1)})
        eventually(lambda: now_ms() > closes_at)

    monkeypatch.setattr(handing_in, "check_bot_files", read_past_the_deadline)
    assert in_process(sqlite_site, club.add("Ala"), f"{club.path}/submissions")["status"] == "checking"


class TestSharedLimits:
    @pytest.fixture
    def family(self, sqlite_site):
        """A ladder; a member with a dozen managed players who have joined; and the server's own app."""
        ladder, ala = Ladder(sqlite_site, versions_per_day=12), sqlite_site.register("Ala")
        family = [ala, *(ala.manage(f"Bot {number}") for number in range(12))]
        for one in family:
            ladder.club.join(one)
        return ladder, family

    def test_a_member_and_its_managed_players_have_ten_entrants_and_one_allowance_a_day(self, family):
        ladder, family = family
        for one in family[:10]:
            ladder.enter(one)
        family[9].delete(f"{ladder.path}/entrants/me")
        assert ladder.enter(family[10], expect=409)["code"] == "too_many_entrants"
        assert hand_in(ladder.club, family[10], "1", 409)["code"] == "too_many_entrants"
        ladder.enter(family[0], "2"), hand_in(ladder.club, family[1], "2")
        assert hand_in(ladder.club, family[2], "2", 429)["code"] == "too_many_versions"
        ladder.add("Olek")

    def test_handing_in_before_there_is_a_ladder_gets_no_more_places_on_it(self, sqlite_site, family):
        first, family = family
        first.set(status="finished")
        host = Host(first.club)
        submissions = [host.accept(one) for one in family]
        ladder = Ladder(sqlite_site, first.club)
        answers = [
            host.request("POST", f"{ladder.path}/entrants", {"submission_id": one}) for one in submissions
        ]
        assert [answer.status_code for answer in answers] == [201] * 10 + [409] * 3
        assert host.check_in()["to_enter"] == {}

    def test_an_admins_managed_players_each_have_their_own(self, sqlite_site):
        ladder = Ladder(sqlite_site, versions_per_day=1)
        for number in range(12):
            ladder.enter(ladder.club.add(f"User {number}", managed=True))

    def test_they_keep_one_quota_of_submissions(self, sqlite_site, family, monkeypatch):
        ladder, family = family
        monkeypatch.setattr(handing_in, "MAX_SUBMISSIONS", 2)
        codes = [
            in_process(sqlite_site, one, f"{ladder.club.path}/submissions").get("code") for one in family[:3]
        ]
        assert codes == [None, None, "submissions_full"]

    def test_a_full_ladder_refuses_no_submission_and_those_who_leave_make_room(
        self, sqlite_site, monkeypatch
    ):
        ladder = Ladder(sqlite_site)
        club, ala, host = ladder.club, ladder.add("Ala"), Host(ladder.club)
        monkeypatch.setattr(entrants, "MAX_ENTRANTS", 2)
        sent = in_process(sqlite_site, club.add("Olek"), f"{club.path}/submissions")
        assert [warning["code"] for warning in sent["warnings"]] == ["ladder_full"]
        host.report(sent)

        def to_enter():
            return in_process(sqlite_site, host, f"{club.path}/check-ins", {"run_id": "1", "max_games": 1})[
                "to_enter"
            ]

        assert to_enter() == {}
        ala.delete(f"{club.path}/members/me")
        assert to_enter() == {ladder.id: [sent["id"]]}
        assert in_process(sqlite_site, host, f"{ladder.path}/entrants", {"submission_id": sent["id"]})[
            "current"
        ]
