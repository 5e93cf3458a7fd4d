"""Tournaments that start by themselves, on a server whose clock the test moves."""

import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from mookao.lab.verify import verify
from mookao.rules.errors import InvalidInput
from mookao.rules.record import digest_of
from mookao.rules.times import read_time
from mookao.service import limits
from mookao.service.tournaments import changes, series
from mookao.service.tournaments.starting import LONGEST_GRACE_MS
from mookao.store.keys import Schedule
from mookao.store.tournaments.state import Stage
from tests.support.clubs import Club
from tests.support.live import Live
from tests.support.processes import TIMEOUT, eventually
from tests.support.shifted import HOUR, MINUTE, WEEK, ShiftedServer
from tests.support.tournaments import SHORT, Event

pytestmark = pytest.mark.second_stage

WEEKLY = {"every": "week", "time_zone": "UTC"}


@pytest.fixture(scope="module")
def site(redis_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shifted")
    with ShiftedServer(folder, redis_server.url, database=f"sqlite:///{folder}/db") as running:
        yield running
        assert running.faults() == []


def start_of(event):
    return read_time(event.now()["starts_at"])


def warnings_of(event):
    return {warning["code"]: warning["detail"] for warning in event.now()["warnings"]}


def with_check_in_open(site, **settings):
    """Returns a tournament that starts in 20 minutes, and its three players, of whom two have checked in."""
    event = Event(site, starts_at=site.in_ms(20 * MINUTE), check_in_minutes=30, **settings)
    players = event.invite("Ala", "Olek", "Jan")
    for player in players[:2]:
        event.check_in(player)
    return event, players


def test_a_weekly_one_starts_on_time_across_a_kill_and_keeps_its_hour_when_the_clocks_change(tmp_path):
    end_of_march = datetime(datetime.now(UTC).year + 1, 3, 31, 20, tzinfo=ZoneInfo("Europe/Warsaw"))
    friday = end_of_march - timedelta(days=end_of_march.isoweekday() % 7 + 2)  # before its last Sunday
    starts_at = round(friday.timestamp() * 1000)
    site = ShiftedServer(tmp_path, data_dir=tmp_path / "data")
    site.be_away_until(starts_at - 3 * HOUR)
    with site:
        weekly = {"every": "week", "time_zone": "Europe/Warsaw"}
        event = Event(site, starts_at=friday.isoformat(), check_in_minutes=30, repeat=weekly)
        ala, olek, _ = event.invite("Ala", "Olek", "Jan")
        assert event.check_in(ala, 409)["code"] == "check_in_not_open"
        with Live(ala) as connection:
            connection.follow("me")
            site.run_until(starts_at - 30 * MINUTE)
            assert read_time(connection.notice("tournament.check_in_opened")["starts_at"]) == starts_at
        event.check_in(ala)
        site.restart()
        event.check_in(olek)
        assert event.now()["status"] == "registering"

        site.run_until(starts_at)
        started = event.wait_for("running")
        assert read_time(started["starts_at"]) == starts_at
        assert 0 <= read_time(started["started_at"]) - starts_at < TIMEOUT * 1000
        site.restart()  # perhaps before the next is made, or the first round paired
        event.play([ala, olek])
        assert event.statuses() == {"Ala": "active", "Olek": "active", "Jan": "no_show"}
        assert (event.by_name()["Jan"]["rank"], event.by_name()["Jan"]["forfeits"]) == (None, 0)
        assert event.check()["settings"]["check_in_minutes"] == 30

        following = event.next()
        local = datetime.fromisoformat(following.now()["starts_at"]).astimezone(friday.tzinfo)
        assert (local.date(), local.hour) == (friday.date() + timedelta(days=7), 20)
        assert start_of(following) - starts_at == WEEK - HOUR
        in_series = site.anybody.get("/v1/tournaments", series_id=event.id)["items"]
        assert [(one["id"], one["previous_id"]) for one in in_series] == [
            (following.id, event.id),
            (event.id, None),
        ]
        assert following.statuses() == dict.fromkeys(["Ala", "Olek", "Jan"], "active")
        assert following.checked_in() == set()
        assert following.now()["commitment"] != started["commitment"]
        assert site.faults() == []


def test_too_few_cancel_it_and_the_series_goes_on_until_its_organiser_ends_it(site):
    event = Event(site, bots=1, entry="open", starts_at=site.in_ms(HOUR), check_in_minutes=10, repeat=WEEKLY)
    (ala := site.register("Ala")).post(f"{event.path}/entrants", {})
    first = start_of(event)
    with Live(ala) as connection:
        connection.follow("me")
        site.run_until(first - 10 * MINUTE)
        connection.notice("tournament.check_in_opened")
        site.run_until(first)
        assert connection.notice("tournament.cancelled")["cancel_reason"] == "too_few_entrants"
    assert read_time(event.now()["expires_at"]) > first + WEEK  # so that people can still read why
    event.check()

    second = event.next()
    assert (start_of(second), second.statuses()) == (first + WEEK, {"random": "active"})
    assert second.id in event.change(409, rounds=2)["detail"]
    for _ in range(2):
        second.organiser.delete(f"{second.path}?keep_repeating=true")
    third = second.next()
    assert (start_of(third), second.now()["cancel_reason"]) == (first + 2 * WEEK, "requested")
    third.organiser.delete(third.path)
    eventually(lambda: third.now()["digest"])
    assert third.now()["next_id"] is None
    third.organiser.delete(f"{third.path}?keep_repeating=true", 409)
    assert len(site.anybody.get("/v1/tournaments", series_id=event.id)["items"]) == 3


def test_after_an_outage_at_the_start_people_get_time_to_check_in_and_no_later_week_moves(site):
    event, (_, _, jan) = with_check_in_open(site, repeat=WEEKLY)
    all_there, (_, _, other_jan) = with_check_in_open(site)
    all_there.check_in(other_jan)
    planned = start_of(event)
    with Live(jan) as connection:
        connection.follow("me")
        site.be_away_until(planned + 10 * MINUTE)
        put_off = read_time(connection.notice("tournament.rescheduled")["starts_at"])
    assert 0 <= put_off - (planned + 10 * MINUTE + LONGEST_GRACE_MS) < TIMEOUT * 1000
    assert set(warnings_of(event)) == {"start_delayed"}
    all_there.wait_for("running")
    event.check_in(jan)
    event.change(rounds=2)
    site.run_until(put_off)
    event.wait_for("running")
    assert set(event.statuses().values()) == {"active"}
    assert (start_of(event.next()), warnings_of(event.next())) == (planned + WEEK, {})
    event.next().change(repeat={})


def test_a_check_in_that_the_server_slept_through_is_held_after_all(site):
    event = Event(site, starts_at=site.in_ms(HOUR), check_in_minutes=2)
    event.invite("Ala", "Olek")
    planned = start_of(event)
    site.be_away_until(planned + MINUTE)
    eventually(lambda: "start_delayed" in warnings_of(event))
    assert 0 <= start_of(event) - (planned + 3 * MINUTE) < TIMEOUT * 1000
    assert event.now()["check_in_open"]


def test_after_weeks_away_nobody_is_dropped_and_nothing_piles_up(site):
    weekly, _ = with_check_in_open(site, repeat=WEEKLY)
    once, (ala, *_) = with_check_in_open(site)
    planned = start_of(weekly)
    site.be_away_until(planned + 3 * WEEK + HOUR)
    for event in (weekly, once):
        eventually(lambda event=event: "start_missed" in warnings_of(event))
        assert (event.now()["status"], event.now()["check_in_open"]) == ("registering", False)
        assert (set(event.statuses().values()), event.checked_in()) == ({"active"}, set())
    assert start_of(weekly) == planned + 4 * WEEK
    assert len(site.anybody.get("/v1/tournaments", series_id=weekly.id)["items"]) == 1
    weekly.organiser.delete(weekly.path)

    assert once.now()["expires_at"]
    once.change(422, repeat=WEEKLY)
    again = once.change(starts_at=site.in_ms(MINUTE))
    assert (again["warnings"], again["expires_at"], once.check_in(ala)["checked_in"]) == ([], None, True)


def test_nothing_starts_while_only_the_worker_is_up(redis_server, tmp_path):
    with ShiftedServer(tmp_path, redis_server.url, role="web") as web, web.another_worker():
        event, _ = with_check_in_open(web)
        planned, db = start_of(event), web.backend.db
        web.kill()
        web.be_away_until(planned + MINUTE)
        schedule = db.keys.schedule(int(event.id[1:].partition("_")[0]), Schedule.TOURNAMENT_JOBS)
        eventually(lambda: float(db.call("ZSCORE", schedule, event.id)) > planned, "the worker to take it")
        web.start()
        eventually(lambda: "start_delayed" in warnings_of(event))
        assert set(event.statuses().values()) == {"active"}


def test_a_no_show_comes_late_on_a_latecomers_terms_and_verify_knows_one(site):
    event, (ala, olek, jan) = with_check_in_open(site, rounds=3, late_entry=True, auto_advance=False)
    ewa, _ = event.invite("Ewa", "Piotr")
    strict, (*_, shut_out) = with_check_in_open(site, rounds=2)
    for one in (event, strict):
        one.do("start")
        one.wait_for_games(1)
    assert strict.check_in(shut_out, 409)["code"] == "tournament_started"
    assert strict.reinstate(shut_out.entrant_id)["status"] == "active"
    strict.organiser.delete(strict.path)
    strict.check()

    event.withdraw(ewa.entrant_id)
    assert event.check_in(ewa, 409)["code"] == "not_entered"
    assert event.check_in(jan) == event.check_in(jan)
    for until in ("paused", "paused", "finished"):
        event.play([ala, olek, jan], until)
        if until == "paused":
            event.do("resume")
    archive = event.check()
    entrants = {one["name"]: one for one in archive["entrants"]}
    assert (entrants["Jan"]["joined"]["after_rounds"], entrants["Piotr"]["status"]) == (1, "no_show")

    del archive["settings"]["check_in_minutes"]
    archive["digest"] = digest_of(archive)
    with pytest.raises(InvalidInput, match="is no_show, but should be withdrawn"):
        verify(json.dumps(archive).encode())


def test_a_clubs_series_passes_to_another_admin_and_ends_with_the_club(site):
    club = Club(site)
    deputy, ala, olek, jan = (club.add(name) for name in ("Zastępca", "Ala", "Olek", "Jan"))
    event = club.event(starts_at=site.in_ms(HOUR), repeat=WEEKLY)
    club.set(deputy, role="admin")
    event.add(all_members=True)
    club.set(jan, suspended=True)
    deputy.patch(f"{club.path}/members/{club.admin.id}", {"role": "member"})
    site.run_until(start_of(event))
    following = event.next()
    assert (following.now()["organiser_id"], following.now()["club_id"]) == (deputy.id, club.id)
    assert [one["player_id"] for one in following.items("entrants")] == [ala.id, olek.id]
    deputy.delete(club.path)
    eventually(lambda: site.anybody.get("/v1/tournaments", series_id=event.id)["items"] == [])


def test_a_ban_ends_a_series_and_what_the_operator_unlisted_stays_so(site):
    event = Event(site, bots=2, listed=True, starts_at=site.in_ms(HOUR), repeat=WEEKLY)
    site.operator.patch(event.path, {"listed": False})
    following = event.other(event.do("start")["next_id"] or event.next().id)
    assert (following.now()["listed"], start_of(following)) == (False, start_of(event) + WEEK)
    following.change(422, listed=True)
    site.operator.patch(f"/v1/players/{event.organiser.id}", {"banned": True})
    eventually(lambda: following.now()["digest"])
    assert (following.now()["status"], following.now()["next_id"]) == ("cancelled", None)


def test_a_series_that_nobody_has_come_to_for_a_year_ends_and_says_so(site):
    event = Event(site, starts_at=site.in_ms(HOUR), repeat=WEEKLY)
    almost = series.MAX_WEEKS_UNHELD - 2
    changes.change(site.backend, event.id, lambda draft: setattr(draft.tournament, "weeks_unheld", almost))
    site.run_until(start_of(event))
    last = event.next()
    site.run_until(start_of(last))
    assert "52 times" in eventually(lambda: warnings_of(last).get("series_ended"))
    assert last.now()["next_id"] is None


def test_it_is_rated_in_its_season_and_goes_on_unrated_once_that_is_over(site):
    club = Club(site)
    ala, olek = club.add("Ala"), club.add("Olek")
    season = {"name": "Zima", "club_id": club.id, "ruleset": "makao", "rules": SHORT, "players": "humans"}
    pool_id = club.admin.post("/v1/pools", season | {"ends_at": site.in_ms(2 * HOUR)})["id"]
    event = club.event(pool_id=pool_id, starts_at=site.in_ms(HOUR), repeat=WEEKLY)
    assert event.add(403, player_id=club.add("Automat", kind="bot").id)["code"] == "wrong_kind"
    event.add(all_members=True)
    event.change(422, rules={})
    event.change(422, rated=False)
    assert event.change(409, starts_at=site.in_ms(3 * HOUR))["code"] == "pool_closed"
    site.run_until(start_of(event))
    event.play([ala, olek])
    assert {ala.game(game_id)["pool_id"] for game_id in event.game_ids()} == {pool_id}
    assert [row["games"] for row in ala.get(f"/v1/pools/{pool_id}/leaderboard")["items"]] == [2, 2]
    assert (club.leaders(), event.check()["settings"]["pool_id"]) == ([], pool_id)
    following = event.next()
    assert (following.now()["pool_id"], following.now()["rated"]) == (None, False)
    assert "Zima" in warnings_of(following)["not_rated"]
    following.organiser.delete(following.path)


def test_limits_put_a_start_off_and_end_a_series_that_is_used_to_get_round_them(redis_server, tmp_path):
    limited = {"MOOKAO_RATE_LIMITS": "on", "MOOKAO_MAX_LIVE_TOURNAMENTS": "2"}
    with ShiftedServer(tmp_path, redis_server.url, **limited) as site:
        event = Event(site, starts_at=site.in_ms(HOUR), repeat=WEEKLY)
        large = Event(site, event.organiser, bots=2, starts_at=site.in_ms(HOUR))
        for _ in range(4):
            event.organiser.delete(f"{event.path}?keep_repeating=true")
            event = event.next()
        event.organiser.delete(f"{event.path}?keep_repeating=true")
        assert "4 repeated tournaments" in eventually(lambda: warnings_of(event).get("series_ended"))

        limits.spend(
            site.backend, "tournament games", event.organiser.id, changes.MAX_GAMES, changes.MAX_GAMES
        )
        site.run_until(planned := start_of(large))
        assert "tournament games an hour" in eventually(lambda: warnings_of(large).get("start_delayed"))
        assert (large.now()["status"], start_of(large) > planned) == ("registering", True)


def test_an_invited_player_who_never_came_is_kept_while_a_later_week_has_it(site):
    event = Event(site, starts_at=site.in_ms(HOUR), repeat=WEEKLY)
    [ala] = event.invite("Ala")
    event.organiser.delete(f"{event.path}?keep_repeating=true")
    following = event.next()
    following.change(repeat={}, starts_at="")
    eventually(lambda: changes.load(site.backend, event.id).stage == Stage.ANNOUNCED)
    changes.change(site.backend, event.id, lambda draft: setattr(draft.tournament, "expires_at", 1))
    eventually(lambda: site.anybody.request("GET", event.path).status_code == 404)
    assert ala.get("/v1/players/me")["name"] == "Ala"
