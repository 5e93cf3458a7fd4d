"""Changing and copying a tournament's settings, checking in, and what a lobby token may do."""

import json

import pytest

from mookao.clock import now_ms
from mookao.lab.verify import verify
from mookao.rules.times import write_time
from tests.support.clubs import Club
from tests.support.processes import eventually
from tests.support.server import Caller
from tests.support.shifted import HOUR, MINUTE
from tests.support.tournaments import SHORT, Event

WEEKLY = {"every": "week", "time_zone": "Europe/Warsaw"}
OWN = ("id", "commitment", "created_at", "expires_at", "series_id")


def in_ms(ms):
    return write_time(now_ms() + ms)


def settings_of(tournament):
    return {name: value for name, value in tournament.items() if name not in OWN}


def lobby_token(player):
    return Caller(
        player.url, player.post("/v1/players/me/play-tokens", {"scope": "lobby"})["token"], player.id
    )


def test_what_is_refused_at_creation_is_refused_as_a_change_and_changes_nothing(server):
    event, soon = Event(server), in_ms(HOUR)
    before, usual = event.now(), {"name": "Cup", "ruleset": "makao", "table_size": 2, "rounds": 1}
    for wrong, cause in [
        ({"starts_at": in_ms(-MINUTE)}, "next 366 days"),
        ({"starts_at": in_ms(367 * 24 * HOUR)}, "next 366 days"),
        ({"starts_at": "tomorrow"}, "starts_at"),
        ({"check_in_minutes": 5}, "needs `starts_at`"),
        ({"starts_at": soon, "check_in_minutes": 1441}, "check_in_minutes"),
        ({"repeat": WEEKLY}, "needs `starts_at`"),
        ({"starts_at": soon, "repeat": {"every": "week"}}, "time_zone"),
        ({"starts_at": soon, "repeat": WEEKLY | {"every": "day"}}, "every"),
        ({"starts_at": soon, "repeat": WEEKLY | {"time_zone": "Warsaw"}}, "not a time zone"),
        ({"starts_at": soon, "repeat": "week"}, "repeat"),
        ({"format": "knockout", "late_entry": True}, "late_entry"),
        ({"advance": 2}, "advance"),
        ({"rules": {"hand_sise": 3}}, "hand_sise"),
        ({"rounds": 1000, "games_per_table": 101}, "at most 100,000 games"),
        ({"stand_in": "nobody"}, "stand_in"),
        ({"metadata": {"a": 1}}, "metadata"),
        ({"name": " "}, "name"),
    ]:
        assert cause in event.organiser.post("/v1/tournaments", usual | wrong, 422)["detail"]
        assert cause in event.change(422, **wrong)["detail"]
    assert event.now() == before
    missing = event.organiser.post("/v1/tournaments", {"rounds": 0}, 422)["errors"]
    assert {error["field"] for error in missing} == {"name", "ruleset", "table_size", "rounds"}
    event.organiser.delete(f"{event.path}?keep_repeating=true", 422)
    server.anybody.get("/v1/tournaments", 422, series_id=event.organiser.id)


def test_a_change_gives_what_creation_would_have_and_an_empty_value_removes(any_server):
    event = Event(any_server, rules={"preset": "popular"})
    plain = event.now()
    wanted = {
        "name": "Piątek",
        "table_size": 12,  # so its decks and its games for each table must follow
        "format": "swiss",
        "listed": True,
        "starts_at": in_ms(HOUR),
        "check_in_minutes": 5,
        "repeat": WEEKLY,
        "stand_in": "greedy",
        "pace_ms": 10,
        "metadata": {"room": "12"},
    }
    fresh = Event(any_server, event.organiser, rules={"preset": "popular"}, **wanted)
    assert settings_of(event.change(**wanted)) == settings_of(fresh.now())
    assert (event.now()["games_per_table"], event.now()["rules"] != plain["rules"]) == (12, True)
    assert event.id in str(any_server.anybody.get("/v1/tournaments"))
    removed = {"starts_at": "", "repeat": {}, "stand_in": "", "metadata": {}, "check_in_minutes": 0}
    back = {name: plain[name] for name in wanted.keys() - removed.keys()}
    assert settings_of(event.change(**back, **removed)) == settings_of(plain)
    assert event.id not in str(any_server.anybody.get("/v1/tournaments"))
    for other in (any_server.register(), any_server.operator):
        other.patch(event.path, {"rounds": 2}, 403)
    fresh.organiser.delete(f"{fresh.path}?keep_repeating=true")
    fresh.organiser.delete(fresh.next().path)


def test_its_games_get_its_settings_which_stay_from_the_start(server):
    event = Event(server, bots=1, games_per_table=1)
    event.invite("Ala")
    theirs = {"stand_in": "greedy", "pace_ms": 20, "metadata": {"room": "12"}, "turn_seconds": 600}
    event.change(**theirs)
    event.do("start")
    game = server.anybody.game(event.wait_for_games(1)[0])
    assert {name: game[name] for name in theirs} == theirs
    assert event.change(409, rounds=2)["code"] == "tournament_started"
    event.organiser.delete(event.path)
    assert event.check()["settings"]["stand_in"] == "greedy"


def test_a_copy_has_the_settings_and_if_asked_the_entrants_whom_its_organiser_may_enter(server):
    timed = {"starts_at": in_ms(HOUR), "check_in_minutes": 5, "repeat": WEEKLY}
    event, stranger = Event(server, bots=1, entry="open", metadata={"a": "b"}, **timed), server.register()
    ala, olek = event.invite("Ala", "Olek")
    event.withdraw(olek.entrant_id)
    stranger.post(f"{event.path}/entrants", {})
    event.organiser.delete(event.path)

    theirs = stranger.post("/v1/tournaments", {"copy_of": event.id, "rounds": 7})
    assert settings_of(theirs) == settings_of(
        Event(server, stranger, entry="open", metadata={"a": "b"}, rounds=7).now()
    )
    stranger.post("/v1/tournaments", {"copy_of": event.id, "copy_entrants": True}, 403)
    stranger.post("/v1/tournaments", {"copy_of": "t0_" + "a" * 20}, 404)

    asked = {"copy_of": event.id, "copy_entrants": True, "starts_at": in_ms(4 * MINUTE)}
    once = {"headers": {"Idempotency-Key": "copy"}}
    made, again = (event.organiser.post("/v1/tournaments", asked, **once) for _ in range(2))
    assert (made["id"], made["check_in_minutes"], made["repeat"]) == (again["id"], 5, None)
    copy = event.other(made["id"])
    assert copy.statuses() == {"random": "active", "Ala": "active"}
    assert copy.check_in(ala)["checked_in"]
    copy.organiser.delete(copy.path)


def test_who_may_check_in_whom_and_what_undoes_it(server):
    event = Event(server, bots=1, entry="open", starts_at=in_ms(20 * MINUTE), check_in_minutes=30)
    ala, olek, jan = event.invite("Ala", "Olek", "Jan")
    owner, ewa = server.register(), server.register("Ewa")
    user = owner.manage("User")
    assert event.checked_in() == {"random"}
    assert event.do("start", 409)["detail"].endswith("who have checked in, and this has 1.")
    event.check_in(ala, 403, olek.entrant_id)
    event.check_in(ewa, 404)
    event.check_in(ala)
    event.check_in(event.organiser, 200, olek.entrant_id)
    assert ewa.post(f"{event.path}/entrants", {})["checked_in"]
    event.check_in(owner, 200, user.post(f"{event.path}/entrants", {})["id"])
    event.withdraw(olek.entrant_id)
    event.reinstate(olek.entrant_id)
    there = {"random", "Ala", "Ewa", "User"}
    assert event.checked_in() == there

    assert event.change(starts_at=in_ms(HOUR))["check_in_open"] is False
    assert (event.checked_in(), event.check_in(jan, 409)["code"]) == (there, "check_in_not_open")
    event.change(starts_at=in_ms(24 * HOUR))
    assert event.checked_in() == {"random"}
    event.do("start")  # before anybody could check in
    assert set(event.statuses().values()) == {"active"}
    event.organiser.delete(event.path)


def test_one_that_starts_by_itself_takes_no_more_entrants_than_it_has_games_for(server):
    event = Event(server, bots=3, rounds=1000, games_per_table=100, starts_at=in_ms(HOUR))
    assert "at most 100,000 games" in event.add(422, bot="greedy")["detail"]
    event.organiser.delete(event.path)


def test_only_whoever_may_change_a_pool_has_a_tournament_rated_in_it(server):
    event = Event(server, rules={})
    event.change(403, pool_id="makao")
    event.change(404, pool_id="no-such-pool")
    assert server.operator.patch(event.path, {"pool_id": "makao"})["rated"] is True
    event.change(rounds=2)
    event.change(422, rules=SHORT)
    event.organiser.post("/v1/tournaments", {"copy_of": event.id}, 403)
    assert event.change(pool_id="")["rated"] is False


@pytest.mark.parametrize("is_in_club", [False, True])
def test_a_lobby_token_acts_for_its_player_alone(server, is_in_club):
    club = Club(server)
    timed = {"entry": "open", "starts_at": in_ms(20 * MINUTE), "check_in_minutes": 30}
    event = club.event(**timed) if is_in_club else Event(server, club.admin, **timed)
    token, user = lobby_token(club.admin), club.admin.manage("User")
    club.join(user)
    theirs = event.add(player_id=user.id)["id"]
    event.add(name="Ala", external_id="123")

    for body in ({"bot": "greedy"}, {"name": "Jan"}, {"player_id": user.id}, {"all_members": True}):
        token.post(f"{event.path}/entrants", body, 403)
    event.check_in(token, 403, theirs)
    token.delete(f"{event.path}/entrants/{theirs}", 403)
    assert all("external_id" not in row for row in token.get(f"{event.path}/standings")["items"])
    assert "external_id" not in token.request("GET", f"{event.path}/standings?format=csv").text

    assert [one["id"] for one in token.get("/v1/tournaments", mine=True)["items"]] == [event.id]
    token.post(f"{event.path}/entrants", {})
    event.check_in(token)
    token.delete(f"{event.path}/entrants/me")
    event.change(entry="invite")
    token.post(f"{event.path}/entrants", {}, 403)
    event.organiser.delete(event.path)
    assert token.get(f"{event.path}/archive")["digest"] == token.get(event.path)["digest"]


@pytest.mark.second_stage
def test_nobody_wins_a_knockout_by_a_stand_ins_play(server):
    rules = {"hand_size": 10, "decks": 2, "max_moves": 120}  # so the stand-in makes many moves
    event = Event(
        server, format="knockout", stand_in="greedy", turn_seconds=3, games_per_table=1, rules=rules
    )
    ala, olek = event.invite("Ala", "Olek")
    event.do("start")
    [game_id] = event.wait_for_games(1)
    has_moved = []

    def ala_moves_once_and_olek_only_draws():
        for player in (olek,) if has_moved else (ala, olek):
            if (hand := player.hand(game_id))["turn_token"]:
                player.move(hand, hand["legal_moves"][-1], expect=None)
                has_moved.extend([player] * (player is ala))
        return event.now()["status"] == "finished"

    eventually(ala_moves_once_and_olek_only_draws, eager=True)
    [game] = (archive := event.archive())["games"]
    seat = game["entrants"].index(ala.entrant_id)
    assert game["record"]["result"]["places"][seat] == 1
    rows = event.by_name()
    assert [(rows[name]["rank"], rows[name]["score"], rows[name]["wins"]) for name in ("Olek", "Ala")] == [
        (1, 1, 1),
        (2, 0, 0),
    ]
    assert verify(json.dumps(archive).encode()).digest == event.now()["digest"]
