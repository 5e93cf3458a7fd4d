"""Joining a club, and what its admins can do to a member."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from mookao.service.clubs import rosters
from mookao.service.players import accounts
from mookao.service.players.auth import authenticate
from mookao.service.problems import Problem
from mookao.service.rosters import Upload
from tests.support.clubs import Club
from tests.support.processes import eventually
from tests.support.server import Caller, Server


def names(members):
    return [member["name"] for member in members]


def test_members_come_by_name_by_invitation_and_as_managed_players(any_server):
    club, guest = Club(any_server), any_server.register("Gość")
    ala, own = club.add("Ala", external_id="007"), club.admin.manage("Mój")
    managed = club.add("Użytkownik", managed=True)
    club.admin.post(f"{club.path}/members", {"player_id": own.id, "external_id": "u-1"})
    assert club.join(guest)["role"] == club.join(guest, 200)["role"] == "member"
    assert names(club.members()) == ["Prowadząca", "Ala", "Użytkownik", "Mój", "Gość"]
    assert (managed.get("/v1/players/me")["owner_id"], ala.get("/v1/players/me")["club_id"]) == (
        club.admin.id,
        club.id,
    )
    assert names(club.members(external_id="007")) == ["Ala"]
    assert club.members(external_id="7") == []
    first = guest.get(f"{club.path}/members", limit=3)
    assert names(guest.get(f"{club.path}/members", cursor=first["next_cursor"])["items"]) == ["Mój", "Gość"]
    assert not any("external_id" in member for member in first["items"])
    guest.get(f"{club.path}/members", 403, external_id="007")
    [seen] = guest.get("/v1/clubs")["items"]
    assert (seen["id"], seen["member_count"], "invite_code" in seen) == (club.id, 5, False)


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({}, 422, "name, player_id or invite_code"),
        ({"name": "Ela", "invite_code": "x"}, 422, "doesn't go with name"),
        ({"invite_code": "x", "external_id": "1"}, 422, "doesn't go with invite_code"),
        ({"name": "Ela", "external_id": "007"}, 409, "external_id"),
        ({"name": "Ela", "external_id": " "}, 422, "external_id"),
        ({"player_id": "u_nobody"}, 404, "no player"),
    ],
)
def test_a_refused_member_changes_nothing(server, redis_server, body, status, words):
    club = Club(server)
    club.add("Ala", external_id="007")

    def stored():
        return names(club.members()), len(redis_server.client.keys(f"{server.prefix}:*:player"))

    before = stored()
    assert words in club.admin.post(f"{club.path}/members", body, status)["detail"]
    assert stored() == before


def test_nobody_is_added_against_its_will_and_a_renewed_code_ends_the_old_one(server):
    club, stranger = Club(server), server.register()
    club.admin.post(f"{club.path}/members", {"player_id": stranger.id}, 403)
    renewed = club.admin.patch(club.path, {"renew_invite_code": True, "name": "Nowa"})
    assert club.join(stranger, 403)["code"] == "wrong_invite_code"
    assert renewed["invite_link"] == f"{server.url}/?club={club.id}#invite={renewed['invite_code']}"
    stranger.post(f"{club.path}/members", {"invite_code": f" {renewed['invite_code'].upper()} "})
    assert stranger.get(club.path)["name"] == "Nowa"


def test_a_club_always_has_an_admin(server):
    club = Club(server)
    first, second = club.admin, club.add("Asystent")
    for changes in ({"role": "member"}, {"suspended": True}):
        assert club.set(first, 409, **changes)["code"] == "last_admin"
    assert first.delete(f"{club.path}/members/me", 409)["code"] == "last_admin"
    assert first.delete("/v1/players/me", 409)["in_the_way"]["clubs"] == [club.id]
    event = club.event(bots=2)
    club.set(second, role="admin")
    first.delete(f"{club.path}/members/me")
    event.do("start", 403)
    event.organiser = second
    assert event.run()["organiser_id"] == first.id
    assert second.post(f"{club.path}/members", {"name": "Nowy"})["token"]


def test_only_a_clubs_admins_replace_a_token_that_was_made_for_it_and_the_member_sees_when(server):
    club, guest = Club(server), server.register()
    ala, assistant = club.add("Ala"), club.add("Asystent")
    club.join(guest)
    assistant.post(f"/v1/players/{ala.id}/token", None, 403)
    club.set(assistant, role="admin")
    assistant.post(f"/v1/players/{guest.id}/token", None, 403)
    assert ala.get("/v1/players/me")["token_replaced_at"] is None
    again = Caller(server.url, assistant.post(f"/v1/players/{ala.id}/token", None, 200)["token"])
    ala.get("/v1/players/me", 401)
    assert (
        again.get(f"{club.path}/members/me")["token_replaced_at"]
        == again.get("/v1/players/me")["token_replaced_at"]
    )
    assert again.get("/v1/players/me")["token_replaced_at"]
    club.set(assistant, suspended=True)
    assistant.post(f"/v1/players/{ala.id}/token", None, 403)


def test_a_player_that_was_made_for_a_club_makes_no_players_or_clubs_of_its_own(server):
    ala = Club(server).add("Ala")
    ala.post("/v1/clubs", {"name": "Mine"}, 403)
    ala.post("/v1/players", {"name": "Mine", "managed": True}, 403)
    cup = ala.post("/v1/tournaments", {"name": "Cup", "ruleset": "makao", "table_size": 2, "rounds": 1})
    ala.post(f"/v1/tournaments/{cup['id']}/entrants", {"name": "Mine"}, 403)


def test_a_name_holds_in_one_club_and_only_its_admins_change_it(server):
    club, other, ala = Club(server), Club(server), server.register("Ala")
    club.join(ala), other.join(ala)
    event = club.event()
    event.add(player_id=ala.id)
    game_id = ala.create(club_id=club.id)
    club.set(ala, name="Alicja Żak", external_id="412")
    ala.patch("/v1/players/me", {"name": "Zwycięzca"})
    assert (names(club.members())[1], names(other.members())[1]) == ("Alicja Żak", "Ala")
    [row] = club.admin.get(f"{event.path}/standings")["items"]
    assert (row["name"], row["external_id"]) == ("Alicja Żak", "412")
    assert ala.game(game_id)["seats"][0]["name"] == ala.events(game_id)[0]["name"] == "Alicja Żak"
    assert club.set(ala, external_id="")["external_id"] is None
    assert club.members(external_id="412") == []


def test_an_erased_member_leaves_no_name_id_or_rating(server, redis_server):
    club = Club(server)
    ala, olek = club.add("Wymazana", external_id="erased-4711"), club.add("Olek")
    event = club.event()
    event.add(all_members=True)
    event.do("start")
    event.play([ala, olek])
    club.duel(ala, olek)
    eventually(lambda: len(club.leaders()) == 2)
    club.admin.delete(f"/v1/players/{ala.id}")
    assert names(club.leaders()) == ["Olek"]
    assert club.admin.get(club.path)["member_count"] == 2
    redis = redis_server.client
    hashes = [key for id_ in (club.id, event.id) for key in redis.scan_iter(f"*{id_}:*", 10_000, "hash")]
    stored = b"".join(value for key in hashes for value in redis.hvals(key))
    assert (b"Olek" in stored, b"Wymazana" in stored, b"erased-4711" in stored) == (True, False, False)
    event.check()


def test_a_roster_matches_by_id_or_else_by_name_and_says_whom_it_passed_over(server):
    club = Club(server)
    club.roster("name\nAla Żak\nOlek Nowak\n")
    sheet = "name,album\nala żak,1\nJan Kowalski,2\nJan Kowalski,3\n"
    preview = club.roster(sheet, 200, dry_run="true", column="name", id_column="album")
    assert (names(preview["items"]), len(club.members())) == (["Jan Kowalski"] * 2, 3)
    added = club.roster(sheet, column="name", id_column="album")
    assert [(one["row"], one["reason"]) for one in added["left_out"]] == [(2, "already_member")]
    assert [one["external_id"] for one in club.members()] == [None, "1", None, "2", "3"]
    renamed = club.roster("name,album\nAla Nowak-Żak,1\nAla Żak,4\n", column="name", id_column="album")
    assert [one["external_id"] for one in renamed["items"]] == ["4"]
    for doubtful in ("name,album\nJan Kowalski,2\n", "name,album\nEwa,5\nEwa,6\n"):
        refusal = club.roster(doubtful, 422)
        assert (refusal["reason"], refusal["other_columns"]) == ("duplicate_name", {"B": "album"})


def test_a_roster_that_is_sent_twice_at_once_or_again_adds_each_once(any_server):
    club, sheet = Club(any_server), "name\n" + "\n".join(f"Uczeń {number}" for number in range(20))

    def upload(key):
        admin, headers = club.admin.at(any_server.url), {"Idempotency-Key": key}
        return admin.request(
            "POST", f"{club.path}/roster", None, 201, data=sheet.encode(), headers=headers
        ).json()

    with ThreadPoolExecutor() as pool:
        answers = dict(zip("ab", pool.map(upload, "ab"), strict=True))
    [first] = [key for key, answer in answers.items() if answer["items"]]
    assert [(one["token"], one["is_new_player"]) for one in upload(first)["items"]] == [(None, True)] * 20
    assert len(club.members()) == 21


def test_a_roster_that_another_process_takes_meanwhile_adds_nobody_twice(server, monkeypatch):
    club, make_players = Club(server), accounts.make_players

    def overtaken(*args, **more):
        club.roster("name\nAla\n")
        return make_players(*args, **more)

    monkeypatch.setattr(accounts, "make_players", overtaken)
    admin = authenticate(server.backend, club.admin.token)
    with pytest.raises(Problem, match="'Ala' became a member"):
        rosters.add_roster(server.backend, admin, club.id, club.id, Upload(b"name\nOlek\nAla\n"))
    assert names(club.members()) == ["Prowadząca", "Ala"]


def test_an_admin_is_told_who_was_made_for_the_club_and_who_is_in_the_way(server):
    club = Club(server)
    ala, guest = club.add("Ala", external_id="7"), server.register()
    assert club.join(guest)["is_new_player"] is False
    assert [member["made_for_club"] for member in club.members()] == [False, True, False]
    assert "'Ala'" in club.set(guest, 409, external_id="7")["detail"]
    club.set(ala, suspended=True)
    assert "'Ala'" in club.match(ala, 403)["detail"]


def test_clubs_have_quotas_and_need_a_database(redis_server, tmp_path):
    limits = {"MOOKAO_RATE_LIMITS": "on", "MOOKAO_MAX_CLUBS": "1", "MOOKAO_MAX_CLUB_MEMBERS": "3"}
    with Server(redis_server.url, role="web", database=f"sqlite:///{tmp_path}/db", **limits) as server:
        club, other = Club(server), Club(server)
        assert club.admin.post("/v1/clubs", {"name": "Second"}, 429)["code"] == "quota_exceeded"
        assert "1 clubs" in other.join(club.admin, 429)["detail"]
        assert "3 members" in club.roster("name\nAla\nOlek\nEla\n", 429)["detail"]
        assert len(club.roster("name\nAla\nOlek\n")["items"]) == 2
        club.join(server.register(), 429)
    with Server(redis_server.url, role="web") as server:
        ala, match = server.register(), {"ruleset": "makao", "table_size": 2, "club_id": club.id}
        refusals = [ala.post("/v1/clubs", {"name": "Club"}, 501), ala.post("/v1/matchmaking", match, 501)]
        refusals += [ala.get(path, 501) for path in ("/v1/clubs", club.path, f"{club.path}/members")]
        assert all("MOOKAO_DATABASE_URL" in refusal["detail"] for refusal in refusals)
