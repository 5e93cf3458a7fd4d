"""One member's own deadline, and an admin's handing in for a member."""

from dataclasses import replace

import msgspec
import pytest

from mookao.service.ladders import entrants
from mookao.service.submissions import handing_in
from mookao.store.clubs.state import Member, Submission
from mookao_sdk import Client
from tests.support.clubs import Club
from tests.support.ladders import Host, Ladder, hand_in, in_process
from tests.support.processes import eventually

pytestmark = pytest.mark.second_stage

PAST, FUTURE = "2020-01-31T20:00:00.000Z", "2999-01-31T20:00:00.000Z"


def close(club, at=PAST):
    club.admin.patch(club.path, {"submissions_close_at": at})


def hand_in_for(club, member, bot, expect=201, sender=None, **options):
    return hand_in(club, sender or club.admin, bot, expect, params={"player_id": member.id}, **options)


@pytest.mark.parametrize(("clubs", "own"), [(PAST, FUTURE), (FUTURE, PAST), ("", PAST)])
def test_a_members_own_deadline_holds_wherever_the_clubs_does(new_ladder, clubs, own):
    ladder = new_ladder()
    club, host = ladder.club, Host(ladder.club)

    def tries(member, submission_id):
        answers = [
            member.request("POST", f"{club.path}/submissions", data=b"another"),
            member.request("DELETE", f"{ladder.path}/entrants/me"),
            member.request("DELETE", f"{club.path}/submissions/{submission_id}"),
            member.request("POST", f"{ladder.path}/entrants", {"version": "own"}),
            member.request("DELETE", f"{club.path}/members/me"),
        ]
        return ["done" if answer.ok else answer.json()["code"] for answer in answers]

    ala, olek = club.add("Ala"), club.add("Olek")
    sent = {one: host.accept(one, one.id, ladder) for one in (ala, olek)}
    close(club, clubs), club.set(ala, submissions_close_at=own)
    for member, deadline in ((ala, own), (olek, clubs)):
        assert tries(member, sent[member]) == ["submissions_closed" if deadline == PAST else "done"] * 5


def test_a_self_run_bot_is_seated_until_its_own_deadline(new_ladder):
    ladder = new_ladder()
    club, ala, olek = ladder.club, ladder.club.add("Ala"), ladder.club.add("Olek")
    ladder.set(status="paused"), ladder.enter(ala), ladder.enter(olek)
    close(club), club.set(ala, submissions_close_at=FUTURE), ladder.set(status="running")

    def online():
        ala.turns(), olek.turns()
        return {name for name, row in ladder.standings().items() if row["online"] and row["player_id"]}

    assert eventually(online) == {"Ala"}
    eventually(lambda: online() and ala.get("/v1/games", mine="true")["items"], "a game")
    assert olek.get("/v1/games", mine="true")["items"] == []
    close(club, ""), club.set(ala, submissions_close_at=PAST)
    assert eventually(online) == {"Olek"}


def test_only_admins_give_one_and_only_they_and_the_member_see_it(server):
    club = Club(server)
    ala, olek = club.add("Ala"), club.add("Olek")
    admin, path = Client(server.url, club.admin.token), f"{club.path}/members/{ala.id}"
    ala.patch(path, {"submissions_close_at": FUTURE}, 403)
    club.set(ala, 422, submissions_close_at="soon")
    assert admin.update_member(club.id, ala.id, submissions_close_at=FUTURE)["submissions_close_at"] == FUTURE
    admin.update_member(club.id, ala.id, name="Alicja")
    for reader, seen in ((club.admin, FUTURE), (ala, FUTURE), (olek, "hidden")):
        listed = reader.get(f"{club.path}/members")["items"][1]
        assert [one.get("submissions_close_at", "hidden") for one in (reader.get(path), listed)] == [seen] * 2
    assert ala.get(club.path)["submissions_close_at"] is None
    assert admin.update_member(club.id, ala.id, submissions_close_at="")["submissions_close_at"] is None


def test_it_stays_with_one_who_comes_back_and_passes_to_no_managed_player(server):
    club, ala, olek = Club(server), server.register("Ala"), server.register("Olek")
    club.join(ala), club.join(olek), club.set(ala, submissions_close_at=PAST)
    ala.delete(f"{club.path}/members/me")
    assert club.join(ala)["submissions_close_at"] == PAST
    assert hand_in(club, ala, "1", 409)["detail"].startswith(f"Your submissions closed at {PAST}.")
    close(club), club.set(olek, submissions_close_at=FUTURE), club.join(puppet := olek.manage("Puppet"))
    assert hand_in(club, puppet, "1", 409)["code"] == "submissions_closed"
    hand_in_for(club, puppet, "1", 403, olek), hand_in_for(club, olek, "1", 403, puppet)
    assert club.admin.get(f"{club.path}/submissions")["items"] == []


def test_an_admin_hands_in_late_and_the_member_cannot_undo_that(new_ladder):
    ladder = new_ladder()
    club, ala, host = ladder.club, ladder.club.add("Ala"), Host(ladder.club)
    host.accept(ala, "own", ladder), close(club)
    sent = Client(club.server.url, club.admin.token).create_submission(club.id, b"late", player_id=ala.id)
    assert (sent["player_id"], sent["handed_in_by"], sent["late"]) == (ala.id, club.admin.id, True)
    host.report(sent), host.post(f"{ladder.path}/entrants", {"submission_id": sent["id"]})
    assert ladder.standings()["Ala"]["version"] == sent["version"]
    for path in (f"submissions/{sent['id']}", "members/me"):
        assert ala.request("DELETE", f"{club.path}/{path}").json()["code"] == "submissions_closed"

    def shown():
        return [(one["handed_in_by"], one["late"]) for one in ala.get(f"{club.path}/submissions")["items"]]

    assert shown() == [(club.admin.id, True), (None, True)]
    club.set(ala, submissions_close_at=FUTURE)
    assert shown() == [(club.admin.id, False), (None, False)]


def test_only_an_admin_hands_in_for_another_and_only_for_a_member(server):
    club, stranger = Club(server), server.register()
    ala, olek, helper = club.add("Ala"), club.add("Olek"), club.add("Helper")
    club.set(helper, role="admin", suspended=True)
    for sender in (olek, helper, stranger, Club(server).admin):
        hand_in_for(club, ala, "1", 403, sender)
    hand_in_for(club, stranger, "1", 404), hand_in(club, club.admin, "1", 404, params={"player_id": "nobody"})
    once = {"headers": {"Idempotency-Key": "once"}}
    assert hand_in_for(club, ala, "1", **once) == hand_in_for(club, ala, "1", **once)
    assert hand_in_for(club, olek, "1", 422, **once)["code"] == "idempotency_key_reused"
    assert hand_in_for(club, ala, "2", sender=ala)["handed_in_by"] is None
    close(club)
    assert hand_in_for(club, club.admin, "1", 409)["code"] == "submissions_closed"
    assert len(club.admin.get(f"{club.path}/submissions")["items"]) == 2


@pytest.mark.parametrize(
    ("module", "limit", "code"),
    [
        (handing_in, "SUBMISSIONS_PER_HOUR", "rate_limited"),
        (handing_in, "MAX_SUBMISSIONS", "submissions_full"),
        (entrants, "MAX_VERSIONS", "too_many_versions"),
        (None, "versions_per_day", "too_many_versions"),
    ],
)
def test_a_member_who_has_used_up_a_limit_is_not_in_an_admins_way(
    sqlite_site, monkeypatch, module, limit, code
):
    ladder, backend = Ladder(sqlite_site, **({} if module else {limit: 1})), sqlite_site.backend
    club, ala = ladder.club, ladder.club.add("Ala")
    monkeypatch.setattr(backend, "config", replace(backend.config, rate_limits=True))
    if module:
        monkeypatch.setattr(module, limit, 1)
    path = f"{club.path}/submissions"
    if code == "too_many_versions":
        ladder.enter(ala)
    else:
        assert in_process(sqlite_site, ala, path)["status"] == "checking"
    assert in_process(sqlite_site, ala, path)["code"] == code
    assert in_process(sqlite_site, club.admin, f"{path}?player_id={ala.id}")["status"] == "checking"


@pytest.mark.parametrize(
    ("limits", "code"),
    [
        ({(handing_in, "HAND_INS_PER_HOUR"): 1}, "rate_limited"),
        ({(handing_in, "MAX_SUBMISSIONS"): 1}, "submissions_full"),
        ({(entrants, "MAX_VERSIONS"): 0, (entrants, "SPARE_VERSIONS"): 1}, "too_many_versions"),
    ],
)
def test_an_admin_has_limits_of_its_own(sqlite_site, monkeypatch, limits, code):
    club, backend = Ladder(sqlite_site).club, sqlite_site.backend
    path = f"{club.path}/submissions?player_id={club.add('Ala').id}"
    monkeypatch.setattr(backend, "config", replace(backend.config, rate_limits=True))
    for where, most in limits.items():
        monkeypatch.setattr(*where, most)
    assert [in_process(sqlite_site, club.admin, path).get("code") for _ in range(2)] == [None, code]


def test_an_admin_is_told_when_the_bot_will_have_no_place_on_a_ladder(server, new_ladder):
    ladder, ala = new_ladder(), server.register("Ala")
    for number in range(entrants.MAX_ENTRANTS_EACH):
        ladder.club.join(puppet := ala.manage(f"Bot {number}")), ladder.enter(puppet)
    ladder.club.join(ala)
    assert [one["code"] for one in hand_in_for(ladder.club, ala, "1")["warnings"]] == ["too_many_entrants"]


def test_what_an_earlier_release_stored_was_sent_by_its_author_under_the_clubs_deadline():
    stored = {"id": "s_1", "player_id": "u_1", "version": "1", "size": 1, "created_at": 1, "status": "active"}
    assert msgspec.convert(stored, Submission).handed_in_by is None
    assert msgspec.convert({"player_id": "u_1", "name": "Ala"}, Member).submissions_close_at is None


def test_an_author_puts_its_bot_back_until_its_deadline_and_an_admin_after_it_too(new_ladder):
    ladder = new_ladder()
    club, host = ladder.club, Host(ladder.club)
    ala, olek = club.add("Ala"), club.add("Olek")
    sent = hand_in(club, ala, "def play(hand): ...", params={"file_name": "śmiały.py"})
    assert sent["file_name"] == "śmiały.py"
    host.report(sent)
    entrants, bot = f"{ladder.path}/entrants", {"submission_id": sent["id"]}
    olek.post(entrants, bot, 403)
    assert ala.post(entrants, bot)["number"] == 1
    ladder.admin.delete(f"{entrants}/{ala.id}")
    club.set(ala, submissions_close_at="2020-01-01T00:00:00Z")
    assert ala.post(entrants, bot, 409)["code"] == "submissions_closed"
    assert ladder.admin.post(entrants, bot)["number"] == 1
