"""A club's games, matchmaking, ratings and history."""

import pytest

from mookao.service import matchmaking
from mookao.store.errors import PlayerBarred
from mookao.store.players import load
from tests.support.clubs import Club
from tests.support.processes import eventually


def games_rated(club):
    return {leader["player_id"]: leader["games"] for leader in club.leaders()}


def test_an_owners_players_meet_and_are_rated_in_the_club_alone(any_server):
    club = Club(any_server)
    ala, olek = club.add("Ala", managed=True, external_id="a"), club.add("Olek", managed=True)
    outsider = Club(any_server)
    elsewhere = outsider.match(outsider.admin)["game_id"]
    game_id = club.duel(ala, olek)
    assert game_id != elsewhere
    eventually(lambda: len(club.leaders()) == 2)
    assert [(one["rank"], one["name"], one["external_id"]) for one in club.leaders()] == [
        (1, "Ala", "a"),
        (2, "Olek", None),
    ]
    assert "external_id" not in olek.get("/v1/leaderboards/makao", club_id=club.id)["items"][0]
    assert (ala.get("/v1/players/me")["ratings"], outsider.leaders()) == ({}, [])
    any_server.wait_for_history(game_id)
    [kept] = olek.get("/v1/history", club_id=club.id)["items"]
    assert (kept["id"], kept["club_id"], kept["rated"], kept["expires_at"]) == (game_id, club.id, True, None)
    assert olek.get("/v1/history", club_id=club.id, player_id=ala.id, won="true")["items"] == [kept]
    rematch = ala.game(ala.post(f"/v1/games/{game_id}/rematch", {})["game_id"])
    assert (rematch["club_id"], rematch["rated"]) == (club.id, False)


def test_a_members_history_in_a_club_has_none_of_its_other_games(server):
    club = Club(server)
    ala, olek = club.add("Ala"), club.add("Olek")
    private = ala.create()
    ala.delete(f"/v1/games/{private}")
    server.wait_for_history(private, game_id := club.duel(ala, olek))
    found = club.admin.get("/v1/history", club_id=club.id, player_id=ala.id)["items"]
    assert [game["id"] for game in found] == [game_id]
    club.admin.get("/v1/history", 403, player_id=ala.id)


def test_only_members_sit_in_a_clubs_game_and_any_admin_can_abort_it(server):
    club, stranger = Club(server), server.register()
    ala, olek = club.add("Ala"), club.add("Olek")
    stranger.post("/v1/games", {"ruleset": "makao", "seats": ["me", "open"], "club_id": club.id}, 403)
    ala.post(
        "/v1/games", {"ruleset": "makao", "seats": ["me", f"player:{stranger.id}"], "club_id": club.id}, 403
    )
    club.match(stranger, 403)
    game_id = ala.create(seats=["me", "open", "bot:greedy"], club_id=club.id)
    stranger.join(game_id, 403)
    assert olek.join(game_id)["club_id"] == club.id
    assert [game["id"] for game in olek.get("/v1/games", club_id=club.id)["items"]] == [game_id]
    olek.delete(f"/v1/games/{game_id}", 403)
    club.admin.delete(f"/v1/games/{game_id}")
    assert ala.game(game_id)["status"] == "aborted"


def test_a_suspended_member_is_taken_out_of_the_clubs_play_and_no_other(any_server):
    club = Club(any_server)
    ala, olek = club.add("Ala"), club.add("Olek")
    event, own = club.event(entry="open"), ala.create()
    entrant_id = ala.post(f"{event.path}/entrants", {})["id"]
    playing = ala.create(seats=["me", "open"], club_id=club.id)
    olek.join(playing)
    waiting = club.match(ala)["game_id"]
    club.set(ala, suspended=True)
    assert ala.game(playing)["result"]["exits"][0] == "resigned"
    assert (ala.game(waiting)["seats"][0]["player_id"], ala.game(own)["status"]) == (None, "playing")
    assert event.by_name()["Ala"]["status"] == "withdrawn"
    refusals = [
        club.match(ala, 403),
        ala.post(f"{event.path}/entrants", {}, 403),
        event.reinstate(entrant_id, 403),
    ]
    assert {refusal["code"] for refusal in refusals} == {"suspended"}
    assert [one["name"] for one in event.add(all_members=True)["items"]] == ["Olek"]
    ala.delete(f"{club.path}/members/me")
    assert club.join(ala)["suspended"] is True
    club.set(ala, suspended=False)
    assert (club.match(ala)["game_id"], event.reinstate(entrant_id)["status"]) == (waiting, "active")


@pytest.mark.parametrize("what", ["suspended", "deleted"])
def test_a_request_that_was_let_in_just_before_takes_no_seat(server, monkeypatch, what):
    club = Club(server)
    ala = club.add("Ala")

    def meanwhile(*_):
        club.set(ala, suspended=True) if what == "suspended" else club.admin.delete(club.path)

    player = load(server.backend.db, ala.id)
    monkeypatch.setattr(matchmaking.limits, "allow_new_game", meanwhile)
    with pytest.raises(PlayerBarred):
        matchmaking.find_game(
            server.backend, player, "request", ruleset="makao", table_size=2, club_id=club.id
        )


def test_leaving_and_coming_back_resets_no_rating(server):
    club, olek = Club(server), server.register("Olek")
    club.join(olek)
    ala = club.add("Ala")
    club.duel(olek, ala)
    before = eventually(lambda: len(leaders := club.leaders()) == 2 and leaders)
    olek.delete(f"{club.path}/members/me")
    assert [(one["rank"], one["name"]) for one in club.leaders()] == [(1, "Ala")]
    olek.get("/v1/leaderboards/makao", 403, club_id=club.id)
    club.join(olek)
    assert club.leaders() == before


def test_a_clubs_tournament_is_rated_at_its_end_without_its_void_games(any_server):
    club = Club(any_server)
    players = [club.add("Ala"), club.add("Olek")]
    event = club.event(rated=True, games_per_table=3)
    assert event.now()["warnings"] == []
    event.add(all_members=True)
    event.do("start")
    [first] = event.wait_for_games(1)
    event.finish_game(first, players)
    event.wait_for_games(2)
    assert (club.leaders(), event.void(first)["warnings"]) == ([], [])
    event.play(players)
    assert games_rated(club) == {player.id: 2 for player in players}
    assert [player.get("/v1/players/me")["ratings"] for player in players] == [{}, {}]
    event.check()
    assert (event.now()["expires_at"], players[0].game(first)["expires_at"]) == (None, None)
    assert [one["id"] for one in players[0].get("/v1/tournaments", club_id=club.id)["items"]] == [event.id]


def test_a_roster_for_a_clubs_tournament_enters_its_members_and_makes_only_the_new(server):
    club = Club(server)
    ala, olek, ela = club.add("Ala"), club.add("Olek"), club.add("Ela")
    club.set(ela, suspended=True)
    event = club.event()
    assert event.add(name="olek")["player_id"] == olek.id
    answer = event.roster(b"name\nNowy\nAla\nOlek\nEla\n").json()
    assert [(one["name"], bool(one["token"])) for one in answer["items"]] == [("Nowy", True), ("Ala", False)]
    assert answer["items"][1]["player_id"] == ala.id
    assert [one["reason"] for one in answer["left_out"]] == ["already_entered", "suspended"]
    assert [one["name"] for one in club.members()][1:] == ["Ala", "Olek", "Ela", "Nowy"]
    assert (event.add(409, name="Ala")["code"], event.add(403, name="Ela")["code"]) == (
        "name_taken",
        "suspended",
    )
    event.add(403, player_id=server.register().id)


def test_players_made_for_one_club_gain_nothing_in_public_from_each_other_or_its_admins(server):
    club = Club(server)
    wanted = {"ruleset": "mookao", "table_size": 5}
    callers = (club.add("Ala"), club.add("Olek"), club.admin)
    game_ids = [caller.post("/v1/matchmaking", wanted)["game_id"] for caller in callers]
    assert len(set(game_ids)) == 3
    for caller, game_id in zip(callers, game_ids, strict=True):
        caller.delete(f"/v1/games/{game_id}/seats/me")


def test_deleting_a_club_takes_its_games_tournaments_ratings_and_made_players(server, redis_server):
    club, other, guest = Club(server), Club(server), server.register("Gość")
    club.join(guest)
    ala, olek, ela = club.add("Ala"), club.add("Olek"), club.add("Ela")
    other.join(ela)
    finished, running = club.event(bots=2), club.event()
    finished.run()
    running.add(all_members=True)
    running.do("start")
    own = guest.create()
    games = [
        club.duel(ala, guest),
        *finished.game_ids(),
        *running.wait_for_games(2),
        club.match(olek)["game_id"],
    ]
    eventually(club.leaders)
    club.admin.delete(club.path)
    club.admin.get(club.path, 404)
    assert guest.get("/v1/clubs")["items"] == []

    def keys_left():
        keys = (key.decode() for id_ in (club.id, running.id) for key in redis_server.client.keys(f"*{id_}*"))
        return [key for key in keys if redis_server.client.pttl(key) == -1]

    eventually(lambda: not keys_left(), "the club's keys to go")
    for path in (finished.path, running.path, *(f"/v1/games/{game_id}" for game_id in games)):
        guest.get(path, 404)
    for erased in (ala, olek):
        erased.get("/v1/players/me", 401)
    assert (ela.get(other.path)["role"], guest.game(own)["status"]) == ("member", "playing")
    eventually(lambda: guest.get("/v1/players/me/stats")["items"] == [])
