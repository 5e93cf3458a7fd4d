"""Access ends when it should, for every kind of token and every way of waiting."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clubs import Club
from tests.support.ladders import Host
from tests.support.processes import eventually
from tests.support.server import Caller, Server
from tests.support.tournaments import Event


@pytest.fixture(scope="module")
def quiet_server(redis_server, tmp_path_factory):
    """Nothing else waits on it, so a test can tell when its own request does."""
    with Server(
        redis_server.url, role="web", database=f"sqlite:///{tmp_path_factory.mktemp('db')}/db"
    ) as running:
        yield running
        assert running.faults() == []


def while_waiting(server, wait, end):
    """The answer to a long poll, during which `end` is called."""
    eventually(lambda: server.metric("mookao_waiters") == 0)
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(wait)
        eventually(lambda: server.metric("mookao_waiters") == 1, "the request to wait")
        end()
        return answer.result()


@pytest.mark.parametrize("route", ["turns", "hand", "events"])
@pytest.mark.parametrize("how", ["replaced", "banned", "owner's replaced", "owner banned"])
def test_a_long_poll_is_sent_nothing_once_its_token_has_ended(quiet_server, route, how):
    server, owner, olek = quiet_server, quiet_server.register(), quiet_server.register()
    ala = owner.manage("Ala") if how.startswith("owner") else owner
    game_id = olek.create(seats=["me", "open", "me"], first_seat=0)
    version = ala.join(game_id)["version"]
    request = {
        "turns": ("POST", "/v1/turns", {"wait": 25}),
        "hand": ("GET", f"/v1/games/{game_id}/hands/me?wait=25"),
        "events": ("GET", f"/v1/games/{game_id}/events?wait=25&after={version}"),
    }[route]

    def end():
        if how.endswith("banned"):
            server.operator.patch(f"/v1/players/{owner.id}", {"banned": True})
        else:
            server.operator.post(f"/v1/players/{owner.id}/token", None, 200)
            olek.move(olek.hand(game_id), {"type": "resign"})

    answer = while_waiting(server, lambda: ala.request(*request), end)
    assert answer.json()["code"] == ("banned" if how.endswith("banned") else "unauthorized")


def test_a_body_that_is_held_back_keeps_no_token_alive(quiet_server):
    ala = quiet_server.register()
    ala.create(seats=["me", "me"])

    def slowly():
        yield b"{"
        time.sleep(0.5)
        quiet_server.operator.post(f"/v1/players/{ala.id}/token", None, 200)
        yield b"}"

    ala.request("POST", "/v1/turns", None, 401, data=slowly(), headers={"Content-Type": "application/json"})


@pytest.mark.parametrize(
    "how", ["replaced", "banned", "owner's replaced", "demoted", "ended", "club deleted"]
)
def test_a_host_token_ends_with_its_makers_standing(quiet_server, how):
    server, club = quiet_server, Club(quiet_server)
    first_admin, owner = club.admin, server.register()
    club.join(maker := owner.manage("Asystent") if how.startswith("owner") else owner)
    club.set(maker, role="admin")
    host = Host(Club.existing(server, maker, club.id))
    file = f"{club.path}/submissions/{host.accept(club.add('Ala'))}/file"
    host.request("GET", file, expect=200)
    end = {
        "banned": lambda: server.operator.patch(f"/v1/players/{owner.id}", {"banned": True}),
        "demoted": lambda: club.set(maker, role="member"),
        "ended": lambda: first_admin.delete(f"{club.path}/host-token"),
        "club deleted": lambda: first_admin.delete(club.path),
    }.get(how, lambda: owner.post("/v1/players/me/token", None, 200))
    status = 403 if how == "banned" else 401
    assert (
        while_waiting(server, lambda: host.request("POST", "/v1/turns", {"wait": 25}), end).status_code
        == status
    )
    host.request("GET", file, expect=status)
    host.request("POST", "/v1/turns", {}, status)


def test_a_host_token_that_is_made_with_a_new_token_works(quiet_server):
    club = Club(quiet_server)
    club.admin = Caller(quiet_server.url, club.admin.post("/v1/players/me/token", None, 200)["token"])
    assert Host(club).check_in()["active"] == []


@pytest.mark.parametrize("maker", ["club", "club that it left", "tournament"])
def test_whoever_made_a_player_cant_become_it_in_another_club(quiet_server, maker):
    own, other = Club(quiet_server), Club(quiet_server)
    [ala] = Event(quiet_server, own.admin).invite("Ala") if maker == "tournament" else [own.add("Ala")]
    path = f"/v1/players/{ala.id}"
    ala = Caller(ala.url, own.admin.post(f"{path}/token", None, 200)["token"], ala.id)
    if maker == "club that it left":
        ala.delete(f"{own.path}/members/me")
        own.admin.post(f"{path}/token", None, 403)
    other.join(ala), other.set(ala, role="admin")
    if maker == "club that it left":
        own.admin.post(f"{own.path}/members", {"player_id": ala.id})
    (
        own.admin.post(f"{path}/token", None, 403),
        own.admin.patch(path, {"name": "?"}, 403),
        own.admin.delete(path, 403),
    )
    assert ala.get(other.path)["role"] == "admin"


def test_a_clubs_rematch_stays_in_the_club_and_says_that_it_isnt_rated(quiet_server):
    club = Club(quiet_server)
    ala, olek = club.add("Ala"), club.add("Olek")
    rematch = f"/v1/games/{club.duel(ala, olek)}/rematch"
    hand = ala.post(rematch)
    assert (hand["club_id"], [warning["code"] for warning in hand["warnings"]]) == (club.id, ["not_rated"])
    club.set(olek, suspended=True)
    assert ala.game(hand["game_id"])["status"] == "aborted"
    hand = ala.post(rematch)
    assert [seat["kept_for"] for seat in ala.game(hand["game_id"])["seats"]] == [ala.id, None]
    assert olek.post(rematch, None, 403)["code"] == olek.join(hand["game_id"], 403)["code"] == "suspended"
    [waiting] = club.admin.get("/v1/games", club_id=club.id, status="waiting")["items"]
    assert (waiting["id"], waiting["rated"]) == (hand["game_id"], False)
    club.admin.delete(f"/v1/games/{waiting['id']}")
